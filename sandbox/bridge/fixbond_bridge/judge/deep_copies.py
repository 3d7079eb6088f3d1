"""One `deepcopy` can go back and forth between the sides. Each keeps its memo for all of it, so that cycles end."""

import copy
from collections.abc import Callable
from typing import Any

_KEY = "bridge"


class DeepCopies:
    def __init__(self, ask: Callable[..., Any]) -> None:
        self._ask = ask
        #: By the `id` of the subject's object for that copying, which the memo keeps alive.
        self._memos: dict[int, dict[Any, Any]] = {}

    def of_proxy(self, proxy: Any, memo: dict[Any, Any]) -> Any:
        if _KEY not in memo:
            memo[_KEY] = self._ask("begin_copying")
        key = id(memo[_KEY])
        is_outermost = key not in self._memos
        self._memos[key] = memo
        try:
            return self._ask("deep_copy", proxy, memo[_KEY])
        finally:
            # Afterwards, the memo would lead the subject to the copies that the test keeps to compare with.
            if is_outermost:
                self._memos.pop(key, None)

    def of_own(self, value: Any, copying: Any) -> Any:
        return copy.deepcopy(value, self._memos.setdefault(id(copying), {_KEY: copying}))

    def end_test(self) -> None:
        self._memos.clear()
