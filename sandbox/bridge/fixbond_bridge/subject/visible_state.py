"""What an object holds, read without calling any of its own methods."""

import types
from collections import deque
from typing import Any

from ..wire.containers import container_beneath
from ..wire.leaves import leaf_text
from ..wire.specials import members_of
from ..wire.values import value_beneath

#: For each path of attribute names, the text of every plain value that is found there.
State = tuple[tuple[str, tuple[str, ...]], ...]

_MAX_NODES = 2000
_MAX_DEPTH = 6


def fields_of(value: Any) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for cls in type(value).__mro__:
        for name, member in members_of(cls).items():
            if type(member) is types.MemberDescriptorType or name == "__dict__":
                try:
                    found = member.__get__(value) if type(member) is not property else {}
                except (AttributeError, TypeError):
                    continue
                fields.update(found if name == "__dict__" else {name: found})
    return fields


def _items(value: Any) -> tuple[list[Any], bool]:
    """Return a collection's content, and whether its order means anything."""
    cls = type(value)
    kind = container_beneath(cls) or value_beneath(cls)
    if kind is None:
        return [], True
    if issubclass(cls, dict):
        return sorted(dict.items(value), key=lambda item: leaf_text(item[0]) or ""), True
    return list(kind.parts(value)), not issubclass(cls, set | frozenset)


def visible_state(root: Any) -> State:
    found: dict[str, list[str]] = {}
    unordered: set[str] = set()
    queue: deque[tuple[str, Any, tuple[int, ...]]] = deque([("", root, ())])
    for _ in range(_MAX_NODES):
        if not queue:
            break
        path, value, ancestors = queue.popleft()
        text = leaf_text(value)
        if text is None and issubclass(type(value), type | types.FunctionType | types.ModuleType):
            text = f"<{getattr(value, '__name__', '')}>"
        if text is not None:
            found.setdefault(path, []).append(text)
        elif len(ancestors) < _MAX_DEPTH and id(value) not in ancestors:
            ancestors = (*ancestors, id(value))
            items, ordered = _items(value)
            if not ordered:
                unordered.add(path)
            queue.extend((f"{path}[]", item, ancestors) for item in items[:_MAX_NODES])
            queue.extend((f"{path}.{name}", field, ancestors) for name, field in fields_of(value).items())
    return tuple(
        (path, tuple(sorted(texts) if any(path.startswith(f"{above}[]") for above in unordered) else texts))
        for path, texts in found.items()
    )
