"""Starts and stops the children that run student code, one at a time."""

import contextlib
import multiprocessing
import os
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing import reduction
from multiprocessing.connection import Connection
from pathlib import Path

import numpy
import psutil

from tastelab.autograder import child
from tastelab.errors import UserError
from tastelab.scratch import empty, scratch_folder

PACKAGE = Path(__file__).parents[1]
BOOT = """
import sys
sys.path[:] = sys.argv[2:]
from tastelab.autograder.zygote import main
del sys.path[0]
try:
    main(int(sys.argv[1]))
except (EOFError, ConnectionError):
    pass
"""
# Imported before a student's clock starts, if the code names them. The warm process does it once.
WARM = {
    "pandas": ["pandas"],
    "scipy": ["scipy.linalg", "scipy.sparse", "scipy.spatial.distance"],
    "sklearn": ["sklearn.linear_model", "sklearn.metrics.pairwise", "sklearn.neighbors"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "IPython": ["IPython.core.interactiveshell", "IPython.core.debugger"],
    "_set_up": ["tempfile", "zipfile"],
}
Line = tuple[Connection, psutil.Process]


def _to_warm(source: str) -> list[str]:
    return [module for name, modules in WARM.items() if name in source for module in modules]


def _environment(scratch: str) -> dict[str, str]:
    """Return the child's environment. Of ours, it gets only what Python and NumPy need."""
    passed = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT")
    return {
        **{name: os.environ[name] for name in passed if name in os.environ},
        **dict.fromkeys(("HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"), scratch),
        "MPLCONFIGDIR": os.path.join(scratch, ".matplotlib"),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "1",  # Or each thread would reserve 64 MB of the memory limit.
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


class Unconfined:
    """Starts a new interpreter for each child. This works on every system, and hides nothing."""

    def __init__(self) -> None:
        self._stack = contextlib.ExitStack()
        # Listing a machine's fonts can take many seconds, so the children share Matplotlib's list.
        self._shared = {"MPLCONFIGDIR": self._stack.enter_context(scratch_folder())}

    @contextlib.contextmanager
    def start(self, source: str) -> Iterator[Line]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with scratch_folder() as scratch, ours:
            args = theirs, scratch, _environment(scratch) | self._shared, _to_warm(source)
            process = context.Process(target=child.serve_unconfined, args=args)
            process.start()
            theirs.close()
            watched = psutil.Process(process.pid)
            try:
                yield ours, watched
            finally:
                with contextlib.suppress(psutil.Error):
                    for descendant in watched.children(recursive=True):
                        descendant.kill()
                process.kill()
                process.join()

    def close(self) -> None:
        self._stack.close()


class Confined:
    """Forks each child from a warm, confined process. This works only on Linux."""

    def __init__(self, secrets: list[Path], memory_mb: int) -> None:
        self.secrets = [path.resolve() for path in (*secrets, PACKAGE)]
        self.memory_mb = memory_mb
        self._open()

    def _open(self) -> None:
        if sys.platform != "linux":
            raise _refusal("only Linux can do that")
        self._stack = contextlib.ExitStack()
        self._scratch = self._stack.enter_context(scratch_folder())
        homes = (
            Path(sys.prefix, "lib"),
            Path(sys.base_prefix, "lib"),
            Path(numpy.__file__).parents[1],
        )
        libraries = [
            entry
            for entry in sys.path
            if entry.endswith("-packages") or any(map(Path(entry).is_relative_to, homes))
        ]
        self._carrier, theirs = socket.socketpair()
        with theirs:
            command = ["-Bsc", BOOT, str(theirs.fileno()), str(PACKAGE.parent), *libraries]
            zygote = subprocess.Popen(
                [sys.executable, *command],
                cwd=self._scratch,
                env=_environment(self._scratch),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._stack.enter_context(zygote)
        self._stack.enter_context(self._carrier)
        self._control = self._stack.enter_context(Connection(os.dup(self._carrier.fileno())))
        self._control.send((self.secrets, self.memory_mb))
        if problem := self._control.recv():
            self.close()
            raise _refusal(problem)

    @contextlib.contextmanager
    def start(self, source: str) -> Iterator[Line]:
        """`source` is the code that will be run, which tells what is worth importing first."""
        ours, theirs = socket.socketpair()
        # A child that sends half a message, or stops reading, must not hold us up for ever.
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            ours.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", 10, 0))
        with theirs:
            self._control.send(_to_warm(source))
            reduction.sendfds(self._carrier, [theirs.fileno()])
        process = psutil.Process(self._control.recv())
        with Connection(ours.detach()) as connection:
            try:
                yield connection, process
            finally:
                self._control.send("stop")
                self._control.recv()
                try:
                    empty(self._scratch)
                except OSError:  # The next child must find nothing, so it gets a new folder.
                    self.close()
                    self._open()

    def close(self) -> None:
        self._stack.close()


Sandbox = Confined | Unconfined


def can_confine(secrets: list[Path]) -> bool:
    """Whether this machine can run student code with these folders hidden from it."""
    try:
        Confined(secrets, memory_mb=0).close()
    except UserError:
        return False
    return True


def _refusal(reason: str) -> UserError:
    return UserError(
        "grade on Gradescope, or on a Linux machine with Landlock. Student code cannot be confined "
        f"here: {reason}. If you trust every submission, --unconfined runs it anyway, and lets it "
        "read and change whatever you can"
    )
