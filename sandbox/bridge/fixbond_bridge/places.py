"""Where things are inside a sandbox."""

REPO = "/repo"
#: The one folder that the judge and the subject share.
SCRATCH = "/tmp"
#: What an install would have added: the project's metadata and its console scripts.
INSTALLED = "/run/installed"

INPUT_DESCRIPTOR = 3
PEER_DESCRIPTOR = 4
EVENT_DESCRIPTOR = 5


def is_inside(path: str, folder: str) -> bool:
    """Tell whether a normalised absolute path is the folder or lies beneath it."""
    return path == folder or path.startswith(folder + "/")
