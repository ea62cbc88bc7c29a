"""Takes away from a Linux process every right that student code does not need."""

import contextlib
import ctypes
import errno
import os
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version

MAX_FILE_MB = 16
SYSTEM = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/zoneinfo", "/etc/ld.so.cache"]
SYSTEM += ["/dev/urandom", "/sys/devices/system/cpu"]
# Absent on purpose: sockets, new processes, signals, tracing, shared memory, and the calls that
# change a file's mode, owner or times, which Landlock does not govern.
SYSTEM_CALLS = """
    access alarm brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3
    epoll_create1 epoll_ctl epoll_pwait epoll_wait exit exit_group faccessat faccessat2 fchdir
    fdatasync fstat fstatfs fsync ftruncate futex getcpu getcwd getdents getdents64 getegid geteuid
    getgid getgroups getitimer getpid getppid getrandom getresgid getresuid getrlimit getrusage
    gettid gettimeofday getuid lseek lstat madvise mbind membarrier mkdir mkdirat mmap mprotect
    mremap munmap nanosleep newfstatat pause pipe pipe2 poll ppoll pread64 pselect6 pwrite64 read
    readlink readlinkat readv rename renameat renameat2 restart_syscall rmdir rseq rt_sigaction
    rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield select set_robust_list setitimer
    sigaltstack stat statfs statx sysinfo time times umask uname unlink unlinkat write writev
"""
CLONE_THREAD, F_SETLKW, F_DUPFD_CLOEXEC, FIONCLEX, FIOCLEX = 0x10000, 7, 1030, 0x5450, 0x5451
PR_SET_DUMPABLE, PR_SET_KEEPCAPS, PR_SET_NO_NEW_PRIVS = 4, 8, 38
CAP_DAC_READ_SEARCH, CAPABILITY_VERSION = 1 << 2, 0x20080522
_libc = ctypes.CDLL(None, use_errno=True)


class CannotConfine(Exception):
    pass


def confine_parent(scratch: Path, secrets: list[Path]) -> Any:
    """Confine the warm process, and so its children. Returns the call filter for each child."""
    call_filter = _call_filter()
    try:
        landlock = get_abi_version() > 0
    except LandlockError:
        landlock = False
    rules = _file_rules(scratch, secrets) if landlock else None
    unprivileged = os.geteuid() == 0 and _leave_root(scratch, keep_reading=landlock)
    _libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    _libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if not unprivileged and not call_filter:
        raise CannotConfine("libseccomp is missing or disabled (install libseccomp2)")
    if rules:
        rules.apply()
    elif not unprivileged:
        raise CannotConfine("this kernel has no Landlock, which came with Linux 5.13")
    elif seen := [path for path in secrets if os.access(path, os.R_OK) or os.access(path, os.X_OK)]:
        raise CannotConfine(f"this kernel has no Landlock, and every user may read {seen[0]}")
    elif not os.access(os.__file__, os.R_OK):
        raise CannotConfine(f"this kernel has no Landlock, and only root may read {os.__file__}")
    return call_filter


def confine_child(call_filter: Any, address_space: int) -> None:
    limits = {
        resource.RLIMIT_AS: address_space,
        resource.RLIMIT_FSIZE: MAX_FILE_MB * 2**20,
        resource.RLIMIT_NOFILE: 128,
        resource.RLIMIT_CORE: 0,
    }
    if not call_filter:
        limits[resource.RLIMIT_NPROC] = 0  # The filter would have stopped forks, but not threads.
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(kind, (limit, limit))
    if call_filter:
        call_filter.load()


def _leave_root(scratch: Path, keep_reading: bool) -> bool:
    """Switch to an unused user id. With `keep_reading`, a Python in /root stays readable."""
    taken = {process.info["uids"] for process in psutil.process_iter(["uids"])}
    user = 60001 + os.getpid() % 1000
    while any(uids and user in uids for uids in taken):
        user += 1
    _libc.prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0)
    with contextlib.suppress(OSError):  # A user namespace may have no other user to offer.
        os.chown(scratch, user, user)
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    for kept in (CAP_DAC_READ_SEARCH * keep_reading, 0):
        if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)) == 0:
            return os.geteuid() != 0
    raise CannotConfine("root's capabilities could not be dropped")


def _file_rules(scratch: Path, secrets: list[Path]) -> Landlock:
    libraries = [*SYSTEM, *sys.path, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
    roots = {Path(path).resolve() for path in libraries if os.path.exists(path)}
    # Any other installed copy holds the reference answers too.
    copies = [copy for root in roots for copy in root.glob("python*/*-packages/tastelab")]
    hidden = [path.resolve() for path in secrets + copies]
    rules = Landlock(strict=False)
    for root in roots:
        rules.add_path_rule(*_readable(root, hidden), access=AccessFs.READ_FILE)
        if root.is_dir():
            rules.add_path_rule(root, access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    return rules.allow_read_write(scratch)


def _readable(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _readable(entry, inside)


def _call_filter() -> Any:
    try:
        import pyseccomp as seccomp
    except RuntimeError:  # How it reports that the system lacks libseccomp.
        return None
    arg, masked = seccomp.Arg, seccomp.MASKED_EQ
    rules: list[tuple[Any, ...]] = [(name,) for name in SYSTEM_CALLS.split()]
    rules += [
        ("clone", arg(0, masked, CLONE_THREAD, CLONE_THREAD)),
        ("prlimit64", arg(0, seccomp.EQ, 0)),
        ("fcntl", arg(1, seccomp.LE, F_SETLKW)),
        ("fcntl", arg(1, seccomp.EQ, F_DUPFD_CLOEXEC)),
        *(("ioctl", arg(1, seccomp.EQ, request)) for request in (FIONCLEX, FIOCLEX)),
    ]
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.append((name, arg(flags, masked, os.O_TRUNC, 0)))
        rules += [(name, arg(flags, masked, os.O_ACCMODE, m)) for m in (os.O_WRONLY, os.O_RDWR)]
    call_filter = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for rule in rules:
        with contextlib.suppress(ValueError, OSError):  # Not a call on this architecture.
            call_filter.add_rule(seccomp.ALLOW, *rule)
    # Its flags cannot be filtered. Told that it does not exist, the C library uses clone.
    call_filter.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    if (trial := os.fork()) == 0:
        try:
            call_filter.load()
            os._exit(0)
        finally:
            os._exit(1)
    return call_filter if os.waitpid(trial, 0)[1] == 0 else None
