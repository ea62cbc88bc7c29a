"""Runs the `tastelab` command in its own process, forked from one that has the slow imports."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_server = multiprocessing.get_context("forkserver")
_server.set_forkserver_preload(
    [
        "tests.command",
        "tastelab.authoring.build",
        "tastelab.autograder.batch",
        "tastelab.gradebook",
        "matplotlib.backends.backend_agg",
        "matplotlib.pyplot",
        "pandas",
        "sklearn.cluster",
        "sklearn.decomposition",
        "sklearn.linear_model",
    ]
)


def tastelab(*args, cwd=None, env=None):
    """With `env`, it starts a new interpreter, as a user does."""
    args = [str(arg) for arg in args]
    if env:
        command = [sys.executable, "-m", "tastelab", *args]
        return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=env)
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = _server.Process(target=_main, args=(args, cwd or os.getcwd(), streams))
        process.start()
        process.join()
        return subprocess.CompletedProcess(args, process.exitcode, *map(Path.read_text, streams))


def _main(args, cwd, streams):
    from tastelab.cli import main

    os.chdir(cwd)
    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.exit(main(args))
