"""Where the model runs, and in which precision."""

import logging
import os
from typing import Literal, cast, get_args

import torch

from fsr.errors import InputError, first_line

Precision = Literal["int8", "bfloat16", "float32"]

logger = logging.getLogger(__name__)


def default_device() -> torch.device:
    return choose_device(None)


def choose_device(asked: str | torch.device | None) -> torch.device:
    """The device asked for, else FSR_DEVICE, else a CUDA GPU if one works, else the CPU."""
    if asked is not None:
        return _tried(asked)
    if named := os.environ.get("FSR_DEVICE"):
        return _tried(named)
    if torch.cuda.is_available():
        try:
            return _tried("cuda")
        except InputError as error:
            logger.warning(
                "Using the CPU, as PyTorch cannot run on this GPU (%s).", first_line(error.__cause__ or error)
            )
    return torch.device("cpu")


def _tried(device: str | torch.device) -> torch.device:
    """Run a sum on it. PyTorch also reports as available an old GPU for which it has no kernels."""
    try:
        probe = torch.ones(1, device=device)
        (probe + probe).item()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:  # each backend has its own way to refuse
        remedy = f'Choose "cpu". ({first_line(error)[:200]})'
        if not torch.cuda.is_available():
            remedy = 'Choose "cpu": PyTorch finds no "cuda" GPU here.'
        raise InputError(f'The device "{device}" cannot be used. {remedy}') from error
    return probe.device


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
    if has_int8 and device.type == "cpu" and _has_int8_kernels():
        return "int8"
    return "bfloat16" if has_bfloat16(device) else "float32"


def _has_int8_kernels() -> bool:
    from fsr.nn.encoders import int8  # here, since the encoders import this module

    features = torch.cpu.get_capabilities()
    return torch.backends.mkldnn.is_available() and bool(
        features.get("avx2") or (features.get("neon") and int8.has_fast_kernels())
    )
