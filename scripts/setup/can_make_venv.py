"""Exits 0 if this interpreter is recent enough and can make a virtual environment with pip in it."""

import sys
from importlib.util import find_spec

sys.exit(0 if sys.version_info >= (3, 10) and find_spec("ensurepip") else 1)
