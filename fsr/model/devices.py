"""Where the model runs, and in which precision."""

import torch


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def encoder_dtype(device: torch.device, *, frozen: bool) -> torch.dtype:
    """bf16 for a frozen encoder, where the processor has it. Emulated, it is several times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = device.type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if frozen and native else torch.float32
