"""The faults of the model thread that only a new process can mend."""

import logging
import os
import re
import sys
import threading
import time
import traceback
from typing import NoReturn

EXIT_STATUS = 70
STUCK_SECONDS = 300
# By their words, because this module also serves the processes that have no torch.
BROKEN_GPU = re.compile(r"CUDA error|CUDA driver error|cuDNN error")
FULL_GPU = re.compile(r"CUDA out of memory")

log = logging.getLogger(__name__)


def end_if_gpu_is_broken(error: Exception) -> None:
    """After such an error, every later CUDA call of the process fails too."""
    if isinstance(error, RuntimeError) and BROKEN_GPU.match(str(error)):
        _end(f"the GPU's state is broken ({str(error).splitlines()[0]})")


def is_gpu_full(error: Exception) -> bool:
    return isinstance(error, RuntimeError) and bool(FULL_GPU.match(str(error)))


class Watchdog:
    """Ends the process if one step of a model never ends. A thread cannot be stopped, and health would not notice."""

    def __init__(self) -> None:
        self._thread_id: int | None = None
        self._seconds = 0
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def step_begins(self) -> None:
        self._seconds, self._thread_id = 0, threading.get_ident()

    def rest(self) -> None:
        self._thread_id = None

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            self._seconds += 1  # counted, not read from a clock, so that a suspended process wakes up unharmed
            if (thread_id := self._thread_id) and self._seconds > STUCK_SECONDS:
                stack = "".join(traceback.format_stack(sys._current_frames()[thread_id]))
                _end(f"a model has been stuck for {STUCK_SECONDS} seconds\n{stack}")


def _end(reason: str) -> NoReturn:
    log.critical("ending the process: %s", reason)
    os._exit(EXIT_STATUS)  # an orderly exit would wait for the model thread
