"""Digests of files and folders on disk."""

import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from .errors import UnreadableError
from .json_text import quote

EMPTY_TREE = hashlib.sha256().hexdigest()


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def tree_digest(folder: Path) -> str:
    """An absent folder is an empty tree."""
    entries = sorted(_entries(folder)) if os.path.lexists(folder) else []
    return hashlib.sha256(b"".join(b"%b %b\0" % (content.encode(), path) for path, content in entries)).hexdigest()


def _entries(top: Path) -> Iterator[tuple[bytes, str]]:
    folders = [top]
    while folders:
        for path in folders.pop().iterdir():
            mode, relative = path.lstat().st_mode, path.relative_to(top).as_posix()
            name = os.fsencode(relative)
            if name.decode(errors="ignore").encode() != name:
                raise UnreadableError(f"The name {quote(relative)} in {top} is not UTF-8.")
            if stat.S_ISDIR(mode):
                folders.append(path)
            elif stat.S_ISLNK(mode):
                yield name, f"link {hashlib.sha256(os.fsencode(os.readlink(path))).hexdigest()}"
            elif stat.S_ISREG(mode):
                yield name, f"{'executable' if mode & stat.S_IXUSR else 'file'} {file_digest(path)}"
            else:
                raise UnreadableError(f"{quote(relative)} in {top} is not a file, a folder or a link.")
