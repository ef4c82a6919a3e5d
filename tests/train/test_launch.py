import joblib
import pytest
import torch

from train.launch import start
from train.recipe import Schedule


@pytest.mark.parametrize(
    ("given", "processes", "asked", "used"),
    [(1, 1, None, 8), (1, 2, None, 4), (1, 16, None, 1), (3, 1, None, 3), (3, 1, 1, 1)],
)
def test_processes_share_the_cores_unless_told_otherwise(monkeypatch, given, processes, asked, used):
    monkeypatch.setattr(joblib, "cpu_count", lambda only_physical_cores: 8)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", str(processes))
    before = torch.get_num_threads()
    try:
        torch.set_num_threads(given)
        start(Schedule(threads=asked))
        assert torch.get_num_threads() == used
    finally:
        torch.set_num_threads(before)
