"""A ZeroGPU Space, around the real `spaces` package. Run this file to start an app as one would.

`spaces` feigns a GPU while the models load, and the weights on it are unreadable until a forked worker moves them to
the real one. Here that move leads back to the CPU.
"""

import errno
import os
import runpy
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tests.hub_stand_in import JsonHandler

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class SchedulerHandler(JsonHandler):
    """The service that hands out GPUs. Subclass it with your own `bookings`, which lists the seconds asked for."""

    bookings: list
    seconds_left = 120
    has_started = False

    def do_POST(self):
        route = urlsplit(self.path)
        if route.path == "/startup-report":
            type(self).has_started = True
        if route.path != "/schedule":
            return self.reply({})
        self.bookings.append(int(dict(parse_qsl(route.query))["durationSeconds"]))
        if self.bookings[-1] > self.seconds_left:
            return self.reply({"left": self.seconds_left, "wait": 3_600}, 429)
        return self.reply({"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "none", "allowToken": "allowed"})


def refuse_writes_under(folder):
    """As a read-only file system does. Permissions would not stop root."""

    def audit(event, arguments):
        if event == "open" and arguments[2] & _WRITING:
            paths = arguments[:1]
        elif event in ("os.mkdir", "os.remove", "os.rename", "os.symlink"):
            paths = arguments[:2]
        else:
            return
        if any(isinstance(path, str | Path) and Path(path).is_relative_to(folder) for path in paths):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    sys.addaudithook(audit)


def move_to_cpu(callback):
    from spaces.zero.torch.patching import cuda_aliases

    for feigned, real in cuda_aliases.items():
        feigned.data = real


if __name__ == "__main__":
    import torch

    if torch.version.cuda is None:  # what `spaces` expects of PyTorch, and its CPU build lacks
        torch.version.cuda, torch._C._cuda_init, torch.cuda._is_in_bad_fork = "13.0", None, bool
    import spaces.zero.torch as gpu

    gpu.pack, gpu.init, gpu.move = lambda: 0, lambda uuid: None, move_to_cpu
    refuse_writes_under(os.environ["HF_HUB_CACHE"])
    runpy.run_path(sys.argv[1], run_name="__main__")
