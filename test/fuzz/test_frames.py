"""Damaged bytes on the judge's socket. Most would end a run, so they are tried here, by the thousand."""

import collections
import itertools
import json
import os
import random
import socket
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.wire.lanes import MAX_FRAME_BYTES, Lanes
from fixbond_bridge.wire.messages import parse_message

STREAMS = 1000 * int(os.environ.get("FIXBOND_TEST_RUNS", "3"))
SEED = int(os.environ.get("FIXBOND_TEST_SEED", "1"))
BODIES = [b'[1,0,"",[true],[]]', b'[0,7,"get",[["yours",1],"\xc3\xa9"],[[],[],[2]]]', b'[2,1,"a:1",[-1.5e3],[]]']
PIECES = [b"[", b"]", b'"', b",", b"\\", b"\0", b"\xff", b"null", b"true", b"{}", b"1.0", b"9" * 5000, b"[" * 20_000]


class Lost(Exception):
    pass


def lose(cause):
    raise Lost(cause)


def damaged(rng, data):
    at = rng.randrange(len(data))
    return data[:at] + rng.choice([b"", rng.randbytes(1), *PIECES]) + data[at + rng.choice([0, 1, 1, 4]) :]


def framed(rng):
    body = rng.choice(BODIES)
    body = damaged(rng, body) if rng.random() < 0.7 else body
    frame = len(body).to_bytes(4, "big") + bytes(4) + body
    return damaged(rng, frame) if rng.random() < 0.15 else frame


def frames_in(data):
    """The framing, said as plainly as it can be."""
    frames = []
    while len(data) >= 8:
        size = int.from_bytes(data[:4], "big")
        if size > MAX_FRAME_BYTES:
            return frames, "it sent an oversized frame"
        if len(data) < 8 + size:
            break
        frames.append(data[8 : 8 + size])
        data = data[8 + size :]
    return frames, "its process ended"


def message_in(frame):
    try:
        text = frame.decode("utf-8", "surrogatepass")
        message = json.loads(text)
    except (ValueError, RecursionError):
        return None
    fits = type(message) is list and [*map(type, message)] == [int, int, str, list, list] and text == text.strip()
    return message if fits else None


def receive_all(rng, data):
    # On this kind of socket each read gives one write, so the seed decides where the stream is cut.
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs:
        cuts = sorted({0, len(data), *range(0, len(data), 2**15), *rng.choices(range(len(data)), k=rng.randrange(4))})
        for start, end in itertools.pairwise(cuts):
            theirs.send(data[start:end])
        theirs.close()
        lane, frames = Lanes(ours.fileno(), ours.fileno(), 0, lose).main, []
        try:
            while len(frames) <= len(data):
                frames.append(lane.receive())
        except Lost as lost:
            return frames, str(lost)


def test_a_stream_gives_exactly_its_whole_frames_and_messages_and_then_ends():
    rng, seen = random.Random(SEED), collections.Counter()
    for _ in range(STREAMS):
        data = b"".join(framed(rng) for _ in range(rng.randint(1, 3)))
        frames, cause = frames_in(data)
        assert receive_all(rng, data) == (frames, cause)
        messages = [message_in(frame) for frame in frames]
        assert [parse_message(frame) for frame in frames] == messages
        seen.update([cause, *(type(message) for message in messages)])
    assert len(seen) == 4
    assert min(seen.values()) > STREAMS / 100
