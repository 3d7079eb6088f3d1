"""Makes `thing.method(...)` one message, where getting the method and calling it would be two."""

import opcode
import sys
from types import FrameType

_HAS_OWN_OPCODE = sys.version_info < (3, 12)
_LOAD = opcode.opmap["LOAD_METHOD" if _HAS_OWN_OPCODE else "LOAD_ATTR"]


def only_calls(frame: FrameType) -> bool:
    """Tell whether the attribute that a frame is getting can only be called, and never kept or looked at."""
    code, at = frame.f_code.co_code, frame.f_lasti
    return code[at] == _LOAD and (_HAS_OWN_OPCODE or code[at + 1] & 1 == 1)
