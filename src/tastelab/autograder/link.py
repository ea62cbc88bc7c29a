"""The supervisor's end of the connection to a child. Nothing that the child says is trusted."""

import contextlib
import pickle
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
import psutil

from tastelab.autograder import relay
from tastelab.autograder.sandbox import Sandbox

POLL = 0.05
GRACE = 0.5  # The child stops itself first, if it can, since it knows the line.
STACK_MB = 300  # Room for the scientific stack, in the memory check that all systems get.
MAX_REPLY_BYTES, SMALL = 2_000_000, 4000
HELPER_SECONDS = 5
_FAULTS = (OSError, EOFError, psutil.Error, ValueError, TypeError, KeyError, RecursionError)
T = TypeVar("T")


class Lost(Exception):
    """The child ran out of time ("timeout"), or stopped answering sensibly ("died")."""


class Link:
    def __init__(self, sandbox: Sandbox, source: str, memory_mb: int, deadline: float) -> None:
        """Start a child for this source. `deadline` is on the clock of time.monotonic()."""
        self.memory_mb, self.deadline = memory_mb, deadline
        self.cpu = self.slept = 0.0  # How long the latest request took.
        self.is_open = True
        self._stack = contextlib.ExitStack()
        self._connection, self._process = self._stack.enter_context(sandbox.start(source))

    def close(self) -> None:
        self.is_open = False
        self._stack.close()

    def ask(
        self,
        reply: type[T],
        *request: Any,
        seconds: float,
        helpers: Mapping[str, Callable] = {},
        max_bytes: int = MAX_REPLY_BYTES,
    ) -> T:
        """Call a method of the child's Notebook. If that fails, end the child and raise Lost."""
        self.cpu = self.slept = 0.0
        try:
            self._connection.send(request)
            while True:
                self._wait(seconds + GRACE)
                message = self._connection.recv_bytes(MAX_REPLY_BYTES)
                tag, payload = msgspec.msgpack.decode(message)
                if tag == "done" and len(message) <= max_bytes:
                    return msgspec.convert(payload, reply)
                start, serve = time.thread_time(), _serve if len(message) > SMALL else _remembered
                self._connection.send_bytes(serve(helpers[payload[0]], message))
                self.cpu += time.thread_time() - start
        except (Lost, msgspec.MsgspecError, *_FAULTS) as error:
            self.close()
            raise Lost(str(error) if isinstance(error, Lost) else "died") from None

    def _wait(self, seconds: float) -> None:
        """Count time spent computing or asleep, but not time spent queueing for a busy machine."""
        used = None
        while self.cpu + self.slept < seconds and time.monotonic() < self.deadline:
            if self._connection.poll(POLL):
                return
            before, used = used, sum(self._process.cpu_times()[:2])
            self.cpu += 0 if before is None else used - before
            awake = self._process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            # Elsewhere than on Linux, a sleeping process may be said to be running.
            if not awake or (before == used and not psutil.LINUX):
                self.slept += POLL
            if self._process.memory_info().rss > (self.memory_mb + STACK_MB) * 2**20:
                raise Lost("died")
        raise Lost("timeout")


def _serve(helper: Callable, message: bytes) -> bytes:
    _, (_, args, kwargs) = msgspec.msgpack.decode(message)
    return pickle.dumps(relay.serve(helper, args, kwargs, HELPER_SECONDS))


# Right answers call a helper with the same arguments, submission after submission.
_remembered = lru_cache(maxsize=4096)(_serve)
