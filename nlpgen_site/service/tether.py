"""Runs a command that cannot outlive `up`, even if `up` is killed outright.

Standard input is a pipe from `up`. This script leaves a watcher on it and becomes the command.
When the pipe closes, the watcher ends the command's whole process group.
"""

import os
import signal
import sys
import time

SECONDS_OF_GRACE = 5


def watch(command_pid: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.closerange(1, 1024)  # Among them is the listening socket.
    os.read(0, 1)
    os.killpg(command_pid, signal.SIGTERM)
    deadline = time.monotonic() + SECONDS_OF_GRACE
    while os.getppid() == command_pid and time.monotonic() < deadline:
        time.sleep(0.05)
    os.killpg(command_pid, signal.SIGKILL)


if __name__ == "__main__":
    pid = os.getpid()
    if os.fork() == 0:
        watch(pid)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.execvp(sys.argv[1], sys.argv[1:])
