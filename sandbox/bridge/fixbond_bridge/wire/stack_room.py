"""A side that has asked must be able to answer what it is asked meanwhile, or both would wait for ever.

So a request near the recursion limit raises RecursionError before it is sent, while there is still room to report that.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

_FRAMES = 50
# Bound now, because tests patch standard modules.
_get_frame, _get_limit = sys._getframe, sys.getrecursionlimit

_nested: Any = ()
for _ in range(_FRAMES):
    _nested = (_nested,)

#: `isinstance` recurses into nested tuples, far more cheaply than calls do.
_require_room_in_c = functools.partial(isinstance, None, _nested)


def _require_room_in_both() -> None:
    _require_room_in_c()
    try:
        _get_frame(_get_limit() - _FRAMES)
    except ValueError:
        return
    raise RecursionError("maximum recursion depth exceeded")


# From 3.12 on, recursion in C and in Python are counted apart.
require_room: Callable[[], object] = _require_room_in_c if sys.version_info < (3, 12) else _require_room_in_both
