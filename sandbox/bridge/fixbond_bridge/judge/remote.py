"""What the parts that make up a proxy have in common: the way to the subject, and which objects are its."""

from collections.abc import Callable
from typing import Any

from ..wire.calls import flatten
from ..wire.containers import CONTAINER_BY_TYPE, container_beneath
from ..wire.draining import Batch, Drains
from ..wire.values import value_beneath
from .aliases import Aliases
from .commitments import Commitments
from .deep_copies import DeepCopies
from .ledger import Ledger
from .lookups import Lookups

Ask = Callable[..., Any]


def native_kind(value: Any) -> type | None:
    """Return the built-in type whose content a value holds, if any."""
    beneath = value_beneath(type(value)) or container_beneath(type(value))
    return None if beneath is None else beneath.kind


class Remote:
    def __init__(self, ask: Ask, ledger: Ledger, newest: Callable[[int], list[Any]]) -> None:
        self.ask, self.ledger = ask, ledger
        #: The subject's number for each proxy, mirror class and module, by `id`.
        self.numbers: dict[int, int] = {}
        self.aliases = Aliases(ask, ledger)
        self.commitments = Commitments(ask, ledger, self.numbers, newest)
        self.deep_copies = DeepCopies(ask)
        self.drains = Drains(self._fetch_batch)
        self.lookups = Lookups(ask, self.numbers, ledger.cannot_cross)

    def holds(self, value: Any) -> bool:
        return id(value) in self.numbers

    def invoke(self, cls: type, name: str, proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self.ask("invoke", cls, name, proxy, *flatten(args, kwargs))

    def content(self, proxy: Any) -> Any:
        """Return what a proxy holds, in an exact built-in type, whose operators are the judge's own."""
        copied = value_beneath(type(proxy))
        if copied is not None:
            return copied.make(copied.kind, copied.parts(proxy))
        plain = self.ask("content", proxy)
        container = container_beneath(type(proxy))
        if type(plain) not in CONTAINER_BY_TYPE or (container is not None and type(plain) is not container.kind):
            raise self.ledger.cannot_cross("the subject gave no plain content for a collection")
        if container is not None:
            container.fill(proxy, container.parts(plain))
        return plain

    def _fetch_batch(self, iterator: Any) -> Batch:
        batch: Batch = self.ask("drain", iterator)
        shape = [*map(type, batch)] if type(batch) is tuple else []
        if len(shape) != 2 or shape[0] is not tuple or not (batch[1] is None or issubclass(shape[1], BaseException)):
            raise self.ledger.cannot_cross("the subject gave no batch of items")
        return batch
