"""Where the model runs, and in which precision."""

import os
from typing import Literal, cast, get_args

import torch

from fsr.errors import InputError

Precision = Literal["int8", "bfloat16", "float32"]


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def choose_device(asked: str | torch.device | None) -> torch.device:
    """The device asked for, once it has been found to work, or else the default."""
    if asked is None:
        return default_device()
    try:
        return torch.empty(0, device=asked).device
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:  # each backend has its own way to refuse
        remedy = '"cuda" or "cpu"' if torch.cuda.is_available() else '"cpu": PyTorch finds no "cuda" GPU here'
        raise InputError(f'The device "{asked}" cannot be used. Give device={remedy}.') from error


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device has native bfloat16. Emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def choose_precision(device: torch.device, asked: str | None = None, *, has_int8: bool = True) -> Precision:
    """For a frozen encoder: the one asked for, else FSR_PRECISION, else the fastest that the device has kernels for."""
    asked = asked or os.environ.get("FSR_PRECISION") or "int8"
    if asked not in get_args(Precision):
        raise InputError(f"The precision must be one of {', '.join(get_args(Precision))}, not {asked}.")
    if asked != "int8":
        return cast(Precision, asked)
    has_kernels = torch.cpu.get_capabilities().get("avx2") and torch.backends.mkldnn.is_available()
    if has_int8 and has_kernels and device.type == "cpu":
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"
