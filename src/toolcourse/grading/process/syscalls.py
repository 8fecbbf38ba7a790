"""The system calls that a confined answer may make. Anything not listed here fails."""

import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, NE, Arg

# Calls that reach a file by its path are safe to list because Landlock judges them.
ALLOWED = """
    read readv pread64 write writev pwrite64 lseek sendfile copy_file_range close close_range dup dup2 dup3
    pipe pipe2 ftruncate flock umask chdir fchdir getcwd getdents64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    listxattr llistxattr flistxattr
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getgroups getcpu getrandom uname sysinfo
"""
# Landlock does not guard a file's mode or owner. Copying sets them, so these succeed and do nothing.
IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat"
IGNORED += " fsync fdatasync"  # a scratch folder need not survive a power cut, and disks are slow
# These get a PermissionError that the feedback can explain. Other calls look absent, so that libc falls back.
REFUSED = "socket connect bind fork vfork execve execveat kill tkill tgkill ptrace truncate link linkat"
REFUSED += " symlink symlinkat"  # a check reads the scratch folder, and would follow one out of it

CLONE_THREAD = 0x10000
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
# F_SETOWN is absent: with it, a pipe can be made to signal any process.
FCNTL = [
    "F_DUPFD",
    "F_DUPFD_CLOEXEC",
    "F_GETFD",
    "F_SETFD",
    "F_GETFL",
    "F_SETFL",
    "F_GETLK",
    "F_SETLK",
    "F_SETLKW",
]
IOCTL = [termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX]


class _Program(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class SyscallFilter:
    """Compiled once, because compiling takes longer than a short exercise does."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile() as file:
            _rules().export_bpf(file)
            file.seek(0)
            code = file.read()
        self._program = _Program(len(code) // 8, code)

    def load(self) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(self._program)) != 0:
            raise OSError(ctypes.get_errno(), "the kernel refused the seccomp filter")


def _rules() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, names in [
        (seccomp.ALLOW, ALLOWED),
        (seccomp.ERRNO(0), IGNORED),
        (seccomp.ERRNO(errno.EPERM), REFUSED),
    ]:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.system_arch(), name) >= 0:  # Arm lacks the older calls
                rules.add_rule(action, name)

    def allow(name: str, *conditions: Arg) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    allow(
        "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    )  # threads, but no process that could outlive it
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    # Setting a file's times is ignored too. But `Path.touch` asks for "now", and makes a file if that fails.
    rules.add_rule(seccomp.ERRNO(0), "utimensat", Arg(2, NE, 0))
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "utimensat", Arg(2, EQ, 0))
    # asyncio needs a connected pair. A datagram pair could still send to any address.
    allow("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # reading its own limits
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
    for mask, value in [(os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)]:
        allow("openat", Arg(2, MASKED_EQ, mask, value))
        allow("open", Arg(1, MASKED_EQ, mask, value))
    for command in FCNTL:
        allow("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in IOCTL:
        allow("ioctl", Arg(1, EQ, request))
    return rules
