"""Stops a student's code when its time is up, or when the student presses Stop."""

import _thread
import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator
from types import FrameType
from typing import Any

REPEAT = 0.05  # Seconds between attempts to stop code that is still running.
_PLUMBING = (__name__, "contextlib", "enum", "signal", "threading")
_holds: list[None] = []


class TimeUp(BaseException):
    """This is not an Exception, so that a student's `except Exception` lets it through."""


@contextlib.contextmanager
def time_limit(seconds: float, home: dict[str, Any]) -> Iterator[None]:
    """Raise TimeUp in the block after so much CPU time, and KeyboardInterrupt on Stop.

    `home` holds the globals of the student's code, which cannot carry on by catching either.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    stopper, tracer = _Stopper(home), sys.gettrace()
    clock = _watchdog if sys.platform == "win32" else _alarm
    on_stop = signal.getsignal(signal.SIGINT)
    try:
        if callable(on_stop) or clock is _watchdog:
            signal.signal(signal.SIGINT, stopper.ring)
        with clock(max(seconds, 1e-3), stopper):
            yield
    finally:
        stopper.running = False
        if on_stop is not None:
            signal.signal(signal.SIGINT, on_stop)
        if stopper.reason:
            sys.settrace(tracer)
        if stopper.reason is KeyboardInterrupt:
            raise KeyboardInterrupt from None
    if stopper.reason:
        raise TimeUp


@contextlib.contextmanager
def held() -> Iterator[None]:
    """Let this block finish even if time runs out. The student's next line is stopped instead."""
    _holds.append(None)
    try:
        yield
    finally:
        _holds.pop()


class _Stopper:
    """Raises again on each line of the student's that runs after it has rung."""

    def __init__(self, home: dict[str, Any]) -> None:
        self.home, self.running, self.expired = home, True, False
        self.reason: type[BaseException] | None = None
        self.caller = sys._getframe(3)

    def ring(self, number: int, frame: FrameType | None) -> None:
        pressed = number == signal.SIGINT and not self.expired
        self.reason = KeyboardInterrupt if pressed else self.reason or TimeUp
        # Raised while this module starts or stops the timer, an exception would leave it running.
        while frame and frame.f_globals.get("__name__") in _PLUMBING:
            frame = frame.f_back
        if frame is not self.caller:
            self.arm()
            if not _holds:
                raise self._error()

    def arm(self) -> None:
        frame: FrameType | None = sys._getframe()
        while self.running and frame and frame is not self.caller:
            if frame.f_globals is self.home:
                frame.f_trace = self._trace
                sys.settrace(lambda *event: None)
            frame = frame.f_back

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line":
            raise self._error()
        return self._trace

    def _error(self) -> BaseException:
        error = (self.reason or TimeUp)()
        # Python stops tracing once a tracer raises. Discarding this error turns it on again.
        vars(error)["when_discarded"] = _Rearm(self)
        return error


class _Rearm:
    def __init__(self, stopper: _Stopper) -> None:
        self.stopper = stopper

    def __del__(self) -> None:
        self.stopper.arm()


@contextlib.contextmanager
def _alarm(seconds: float, stopper: _Stopper) -> Iterator[None]:
    previous = signal.signal(signal.SIGPROF, stopper.ring)
    signal.setitimer(signal.ITIMER_PROF, seconds, REPEAT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextlib.contextmanager
def _watchdog(seconds: float, stopper: _Stopper) -> Iterator[None]:
    """Windows has no timer signal, so a thread watches the clock and presses Stop."""
    end, done = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not done.wait(REPEAT):
            if time.process_time() > end:
                stopper.expired = True
                _thread.interrupt_main()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
