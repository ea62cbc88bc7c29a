"""Measures whole commands, as users run them."""

import contextlib
import resource
import secrets
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support import ENV

TASTELAB, OTTER = (Path(sys.executable).with_name(name) for name in ("tastelab", "otter"))


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_mb: float


def measure(*command, cwd=None, memory=False, timeout=None):
    """With `memory`, samples the proportional set size of the whole process tree."""
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(command, cwd=cwd, env=ENV, **quiet)
    while memory and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(member.memory_full_info().pss for member in _tree(process)))
        time.sleep(0.5)
    try:
        if process.wait(timeout):
            raise subprocess.CalledProcessError(process.returncode, command)
    except subprocess.TimeoutExpired:
        for member in _tree(process):
            member.kill()
        raise
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(time.perf_counter() - start, cpu, peak / 2**20)


def _tree(process):
    root = psutil.Process(process.pid)
    return [root, *root.children(recursive=True)]


def build(folder, n_sections=2, service="", plan="hour"):
    """Build a course on a new seed, and return what that cost."""
    folder.mkdir()
    sections = "".join(f"[sections.S{n}]\n" for n in range(n_sections))
    seed = secrets.randbits(60)
    settings = f'seed = {seed}\nplan = "{plan}"\n[service]\n{service}\n{sections}'
    (folder / "course.toml").write_text(settings)
    return measure(TASTELAB, "build", folder)


def otter_run(course, upload, out, timeout=None):
    out.mkdir(exist_ok=True)
    archive = course / "grader/autograder.zip"
    return measure(OTTER, "run", "-a", archive, "-o", out, upload, timeout=timeout)
