"""One `deepcopy` can go back and forth between the sides. Each keeps its memo for all of it, so that cycles end."""

import copy
from typing import Any

_KEY = "bridge"


class Copying:
    """The judge knows one `deepcopy` by this."""

    def __init__(self, memo: dict[Any, Any] | None = None) -> None:
        self.memo = {} if memo is None else memo
        self.memo[_KEY] = self


def copying_of(memo: dict[Any, Any]) -> Copying:
    return memo.get(_KEY) or Copying(memo)


def deep_copy(value: Any, copying: Copying) -> Any:
    return copy.deepcopy(value, copying.memo)
