"""Bound the cache in which oneDNN, torch's CPU backend, keeps a kernel for each shape."""

import os
from functools import cache

import torch

_SETTING = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"
# Windows come in every length, and the default of 1,024 kernels fragments the heap.
MAX_KERNELS = 32


@cache
def bound_kernel_cache() -> None:
    """Call this before a model first runs. The user's own setting wins, and the environment is left as it was.

    torch offers no call for it. oneDNN reads the environment once, as it makes its first kernel, so we make one here.
    """
    if _SETTING in os.environ or not torch.backends.mkldnn.is_available():
        return
    os.environ[_SETTING] = str(MAX_KERNELS)
    try:
        torch.ones(1, device="cpu").to_mkldnn().relu()
    finally:
        os.environ.pop(_SETTING, None)
