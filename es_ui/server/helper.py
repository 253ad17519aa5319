"""Another process, so that a busy server can train on another core. Python's threads share one.

It has no queue. It takes a call if it is idle, and otherwise the job runs in its own turns.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from time import monotonic
from typing import IO, Any

from es_core.history import Progress

REPORT_EVERY = 0.1  # seconds


class Helper:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[[Progress], Any], progress: Progress) -> Any:
        """`function` must be one that pickle can send. One call at a time."""
        process = self.process = self.process or start()
        assert process.stdin and process.stdout
        try:
            send(function, process.stdin)
            while True:
                kind, value = pickle.load(process.stdout)
                if kind == "result":
                    return value
                progress(value)
        except BaseException:  # such as that no one wants the result any more
            self.stop()
            raise

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.kill()
            process.communicate()


def start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,  # Ctrl-C is for the server, whose end closes the pipe
        pipesize=2**20,
    )


def send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def answer_calls() -> None:
    reported = monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if monotonic() > reported + REPORT_EVERY:
            reported = monotonic()
            send(("progress", share), sys.stdout.buffer)

    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        send(("result", pickle.load(sys.stdin.buffer)(report)), sys.stdout.buffer)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # the server, which draws every page, goes first
    try:
        answer_calls()
    except BrokenPipeError:  # the server has ended, and an ordinary exit would flush the pipe again
        os._exit(0)
