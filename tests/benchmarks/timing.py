"""Wall-clock times of calls and of whole processes."""

import subprocess
import sys
import time


def seconds(function, *arguments, **named):
    start = time.perf_counter()
    value = function(*arguments, **named)
    return time.perf_counter() - start, value


def run_python(*arguments):
    """Seconds, and peak memory in GB. A process's peak starts at its parent's, so a small one stands between."""
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)"
    )
    return tuple(
        map(float, subprocess.check_output([sys.executable, "-c", measure, sys.executable, *arguments]).split())
    )
