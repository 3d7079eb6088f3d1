"""Answers questions for as long as standard input is open."""

import os
import sys
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread


def serve(answer: Callable[[bytes], str]) -> None:
    questions: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read, args=(questions,), daemon=True).start()
    while True:
        print(answer(questions.get()), flush=True)


def _read(questions: SimpleQueue[bytes]) -> None:
    """The input closes however the parent ends. Reading apart from answering notices that in mid-answer too."""
    try:
        for line in sys.stdin.buffer:
            questions.put(line)
    finally:
        os._exit(0)
