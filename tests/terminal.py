"""Runs a program on a real pseudo-terminal, and tells what a person would see there."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios

PATIENCE = 120
"""No test rests on it: it only ends one that would hang."""


def _take_over(terminal):
    fcntl.ioctl(terminal, termios.TIOCSCTTY)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores Ctrl-C, and so would its children


class Terminal:
    def __init__(self, command, cwd=None, columns=100, env=None, **streams):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        environment = {key: one for key, one in os.environ.items() if key != "CI"}
        self.process = subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env=environment | {"TERM": "xterm", "NO_COLOR": "1"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: _take_over(slave),
            **{"stdin": slave, "stdout": slave, "stderr": slave} | streams,
        )
        os.close(slave)
        self.sent = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        with self.process:
            os.close(self._master)

    def _read(self):
        assert select.select([self._master], [], [], PATIENCE)[0], self.sent
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:  # Linux's way to say that the program has gone
            data = b""
        self.sent += data.decode(errors="replace")
        return bool(data)

    def wait_for(self, text):
        while not any(text in line for line in self.screen):
            assert self._read(), self.sent

    def type(self, text):
        os.write(self._master, text.encode())

    def finish(self):
        while self._read():
            pass
        return self.process.wait()

    @property
    def screen(self):
        lines = []
        for sent in self.sent.split("\n"):
            line = ""
            for part in sent.split("\r"):
                line = part + line[len(part) :]
            lines.append(line.rstrip())
        return lines
