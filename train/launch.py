"""Join the processes that `accelerate launch` has started."""

import os
from datetime import timedelta
from typing import Any

import joblib
import torch
from accelerate import Accelerator, InitProcessGroupKwargs

from fsr.cli import terminal
from train.recipe import Schedule

# The other processes wait while the first downloads and annotates, which can take hours. NCCL's default is 10 minutes.
LONGEST_WAIT = timedelta(hours=24)


def start(schedule: Schedule, **settings: Any) -> Accelerator:
    """`settings` are the Accelerator's."""
    accelerator = Accelerator(kwargs_handlers=[InitProcessGroupKwargs(timeout=LONGEST_WAIT)], **settings)
    if accelerator.is_main_process:
        terminal.show_progress_messages()
    if schedule.threads or torch.get_num_threads() == 1:  # one is the launcher's default, even on a CPU alone
        share = joblib.cpu_count(only_physical_cores=True) // local_processes()
        torch.set_num_threads(schedule.threads or max(1, share))
    return accelerator


def local_processes() -> int:
    """How many run on this machine."""
    return int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
