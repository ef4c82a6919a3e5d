import pytest
import torch

from fsr import InputError
from fsr.cli.commands import main
from fsr.nn.devices import choose_device


def test_the_argument_wins_over_the_variable(monkeypatch):
    monkeypatch.setenv("FSR_DEVICE", "gpu")
    assert choose_device("cpu") == torch.device("cpu")
    with pytest.raises(InputError, match='"gpu" cannot be used'):
        choose_device(None)


def test_a_gpu_that_runs_no_kernels_is_passed_over(monkeypatch, caplog):
    ones = torch.ones

    def on_an_old_gpu(*size, device):
        if device == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available for execution on the device")
        return ones(*size, device=device)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", on_an_old_gpu)
    assert (choose_device(None), "no kernel image" in caplog.text) == (torch.device("cpu"), True)
    with pytest.raises(InputError, match="no kernel image"):
        choose_device("cuda")


@pytest.mark.parametrize("command", [["serve"], ["parse", "Mo ran."], ["ask", "story.txt", "Who ran?"]])
def test_commands_take_a_device(monkeypatch, tmp_path, capsys, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text("Mo ran.")
    assert main([*command, "--model", "base", "--device", "cuda:99"]) == 2
    assert '"cuda:99" cannot be used' in capsys.readouterr().err
