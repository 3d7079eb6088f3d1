"""A program's input: one line of JSON with its orders and a list of files, then the files' bytes."""

import json
import os
import sys
from typing import Any, NamedTuple

from .places import INPUT_DESCRIPTOR, INSTALLED, REPO


class File(NamedTuple):
    path: str
    kind: str
    content: bytes


class Bundle(NamedTuple):
    orders: dict[str, Any]
    trees: dict[str, list[File]]


def receive_bundle() -> Bundle:
    """Read the input and close its descriptor."""
    with open(INPUT_DESCRIPTOR, "rb") as stream:
        header = json.loads(stream.readline())
        trees = {
            name: [File(path, kind, stream.read(size)) for path, kind, size in files] for name, files in header["trees"]
        }
    # `python -m` put the working folder first, and the repo must not shadow the bridge's own imports.
    sys.path[:] = [entry for entry in sys.path if entry not in ("", REPO)]
    return Bundle(header["orders"], trees)


def unpack(files: list[File], folder: str) -> None:
    for file in files:
        path = f"{folder}/{file.path}"
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if file.kind == "link":
            os.symlink(os.fsdecode(file.content), path)
            continue
        mode = 0o755 if file.kind == "executable" else 0o644
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
            stream.write(file.content)


def import_roots(bundle: Bundle) -> list[str]:
    return [os.path.normpath(f"{REPO}/{root}") for root in bundle.orders["importRoots"]]


def install(bundle: Bundle) -> None:
    """Lay out the repo so that this process and its children find it as if it were installed."""
    unpack(bundle.trees["repo"], REPO)
    unpack(bundle.trees["installed"], INSTALLED)
    sys.path[:0] = [*import_roots(bundle), INSTALLED]
    set_search_paths(bundle)


def set_search_paths(bundle: Bundle) -> None:
    """Set the variables by which subprocesses find the repo."""
    os.environ["PYTHONPATH"] = os.pathsep.join([*import_roots(bundle), INSTALLED])
    os.environ["PATH"] = f"{INSTALLED}/bin{os.pathsep}{os.environ['PATH']}"
