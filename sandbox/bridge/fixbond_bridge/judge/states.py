"""What the subject says that its objects hold, and plain values in the same spelling."""

from collections.abc import Callable, Iterator
from typing import Any

from ..wire.containers import CONTAINER_BY_TYPE
from ..wire.leaves import leaf_text
from .ledger import Ledger

#: For each path of attribute names, the text of every plain value that is found there.
State = dict[str, tuple[str, ...]]

MAX_LEAVES = 200


def leaves_of(value: Any, depth: int = 0) -> Iterator[str]:
    text = leaf_text(value)
    if text is not None:
        yield text
    elif depth < 6 and (type(value) in (tuple, frozenset) or type(value) in CONTAINER_BY_TYPE):
        for item in [*value.items()] if isinstance(value, dict) else value:
            yield from leaves_of(item, depth + 1)


def states_of(ask: Callable[..., Any], ledger: Ledger, proxies: list[Any]) -> list[State]:
    states = ask("visible_states", *proxies)
    try:
        checked = [{str.__str__(path): (*map(str.__str__, texts),) for path, texts in state} for state in states]
    except (TypeError, ValueError):
        checked = []
    if len(checked) != len(proxies):
        raise ledger.cannot_cross("the subject gave no state for a comparison")
    return checked
