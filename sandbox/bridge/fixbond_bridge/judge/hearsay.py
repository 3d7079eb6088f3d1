"""Remembers what crossed, to tell whether a file's name came from the subject before it came from the test."""

import json

_MAX_BYTES = 128 * 2**20
_decode, _encode = json.JSONDecoder().decode, json.JSONEncoder(ensure_ascii=False).encode


def _spell(value: object) -> bytes:
    return _encode(value).encode("utf-8", "surrogatepass")


class Hearsay:
    def __init__(self) -> None:
        self._lasting: list[tuple[bytes, bool]] = []
        self._frames: list[tuple[bytes, bool]] = []
        self._size = self._lasting_size = 0

    def add(self, frame: bytes, incoming: bool, *, lasting: bool) -> None:
        self._size += len(frame) + 100
        if lasting:
            self._lasting_size += len(frame) + 100
        if self._size <= _MAX_BYTES:
            (self._lasting if lasting else self._frames).append((frame, incoming))

    def forget(self) -> None:
        self._frames, self._size = [], self._lasting_size

    def subject_named(self, basename: str) -> bool:
        whole = _spell(basename)
        endings = (whole, b"/" + whole[1:])
        for frame, incoming in (*self._lasting, *self._frames):
            # JSON can spell any character as an escape.
            escaped = incoming and b"\\u" in frame
            text = _spell(_decode(frame.decode("utf-8", "surrogatepass"))) if escaped else frame
            if endings[0] in text or endings[1] in text:
                return incoming
        # What was not kept may have held it.
        return self._size > _MAX_BYTES
