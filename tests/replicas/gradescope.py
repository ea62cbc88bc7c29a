"""Gradescope's layout and limits, around the zip's own setup.sh and run_autograder."""

import contextlib
import errno
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import psutil
import pyseccomp

from tests.support import save

# What Docker grants root by default.
CAPABILITIES = "CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETPCAP SYS_CHROOT"
LIMITS = {
    "v1": {"cpu/cpu.cfs_quota_us": "50000", "memory/memory.limit_in_bytes": "768M"},
    "v2": {"./cpu.max": "50000 100000", "./memory.max": "768M"},
}


class Image:
    def __init__(self, folder, python, archive):
        self.root, self.python = folder, python
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder / "source")
        shutil.copy(folder / "source/run_autograder", folder)
        (folder / "run_autograder").chmod(0o755)
        self.setup_output = self.shell("bash /autograder/source/setup.sh")

    def shell(self, command, without=(), limited=False):
        """Run as root in /autograder. `without` names system calls that the kernel will lack."""
        wrap = ["bwrap", "--unshare-pid", "--die-with-parent", "--cap-drop", "ALL"]
        for name in CAPABILITIES.split():
            wrap += ["--cap-add", f"CAP_{name}"]
        for path in ("/usr", "/etc", "/bin", "/lib", "/lib64", "/sbin", "/opt", "/sys"):
            wrap += ["--ro-bind-try", path, path]
        wrap += ["--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--tmpfs", "/tmp"]
        prefix = self.python.parents[1]
        wrap += ["--perms", "755", "--dir", prefix.parent, "--ro-bind", prefix, prefix]
        wrap += ["--bind", self.root, "/autograder", "--chdir", "/autograder"]
        env = {**os.environ, "PATH": f"{self.python.parent}:/usr/bin:/bin:/sbin", "HOME": "/tmp"}
        with _lacking(without) as rules, _cgroups(limited) as join:
            done = subprocess.run(
                [*wrap, "--seccomp", str(rules), "bash", "-c", command],
                env=env,
                pass_fds=[rules],
                preexec_fn=join,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def submit(self, files, **options):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        (self.root / "source").chmod(0o755)
        save(files, self.root / "submission")
        (self.root / "submission_metadata.json").write_text('{"users": []}')
        self.output = self.shell("./run_autograder", limited=True, **options)
        return json.loads((self.root / "results/results.json").read_text())


@contextlib.contextmanager
def _lacking(calls):
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in calls:
        extra = [pyseccomp.Arg(0, pyseccomp.EQ, 22)] if call == "prctl" else []  # PR_SET_SECCOMP
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call, *extra)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        yield file.fileno()


@contextlib.contextmanager
def _cgroups(limited):
    """Half a CPU and 768 MB. Yields what a process calls to come under them."""
    base = Path("/sys/fs/cgroup")
    limits = LIMITS["v2" if (base / "cgroup.controllers").exists() else "v1"] if limited else {}
    groups = set()
    for name, value in limits.items():
        controller, file = name.split("/")
        group = base / controller / f"tastelab-{os.getpid()}"
        group.mkdir(exist_ok=True)
        groups.add(group)
        (group / file).write_text(value)
    try:
        yield lambda: [(group / "cgroup.procs").write_text("0") for group in groups]
    finally:
        for group in groups:
            pids = (group / "cgroup.procs").read_text().split()
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.wait_procs([psutil.Process(int(pid)) for pid in pids], timeout=5)
            group.rmdir()
