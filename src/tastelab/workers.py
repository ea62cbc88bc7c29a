"""A pool of processes that stops at once on Ctrl-C, and never outlives its parent."""

import contextlib
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import psutil
from threadpoolctl import threadpool_limits

from tastelab.scratch import scratch_folder


def n_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


@contextlib.contextmanager
def pool(size: int) -> Iterator[ProcessPoolExecutor]:
    # Forking shares the imports, which take longer than most tasks. Only Linux does it safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with (
        scratch_folder() as scratch,
        ProcessPoolExecutor(min(size, 61), context, _prepare, (scratch,)) as executor,
    ):
        os.chmod(scratch, 0o711)  # Confined children, as other users, have their folders in it.
        try:
            yield executor
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _prepare(scratch: str) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = scratch
    threadpool_limits(1)
    threading.Thread(target=follow_parent, daemon=True).start()
