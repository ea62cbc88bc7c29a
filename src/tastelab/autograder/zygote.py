"""The warm process that confined children fork from. It never sees a case or a submission."""

import gc
import importlib
import os
import signal
import socket
from multiprocessing.connection import Connection
from multiprocessing.reduction import recvfds
from pathlib import Path

from tastelab.autograder import child, confine
from tastelab.scratch import empty


def main(descriptor: int) -> None:
    control, carrier = Connection(descriptor), socket.socket(fileno=os.dup(descriptor))
    scratch = Path.cwd()
    secrets, memory_mb = control.recv()
    # Opened now, since /proc is about to be out of reach.
    statm = os.open("/proc/self/statm", os.O_RDONLY)
    try:
        call_filter = confine.confine_parent(scratch, secrets)
    except confine.CannotConfine as problem:
        control.send(str(problem))
        return
    control.send("")
    while True:
        for module in control.recv():
            importlib.import_module(module)
        empty(str(scratch))  # An import may have left a cache there.
        [line] = recvfds(carrier, 1)
        in_use = int(os.pread(statm, 100, 0).split()[0]) * os.sysconf("SC_PAGE_SIZE")
        gc.freeze()  # Or a child's first collection would copy every page.
        if (pid := os.fork()) == 0:
            try:
                control.close()
                carrier.close()
                os.close(statm)
                os.dup2(1, 2)
                confine.confine_child(call_filter, in_use + memory_mb * 2**20)
                child.serve(Connection(line))
            finally:
                os._exit(1)
        os.close(line)
        try:
            control.send(pid)
            control.recv()  # This returns when we are told to stop, or if the supervisor dies.
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        control.send("stopped")
