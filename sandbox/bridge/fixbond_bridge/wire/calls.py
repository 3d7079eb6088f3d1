"""Arguments, exceptions and signatures in the flat forms in which they cross."""

import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any

Parameters = tuple[tuple[Any, ...], ...]
Annotations = tuple[tuple[str, Any], ...]
Signature = tuple[Parameters, Annotations]

#: Stands in a signature for a default value that the judge keeps to itself.
HIDDEN_DEFAULT = object()

# The flag of a class that a `class` statement made.
_HEAP_TYPE = 1 << 9


def flatten(args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """Return the keywords' names, then all values."""
    return (tuple(kwargs) or None, *args, *kwargs.values())


def apply(function: Any, names: tuple[str, ...] | None, *values: Any) -> Any:
    if not names:
        return function(*values)
    return function(*values[: -len(names)], **dict(zip(names, values[-len(names) :], strict=True)))


def exception_parts(error: BaseException) -> tuple[tuple[Any, ...], tuple[tuple[str, Any], ...]]:
    """Return a library exception's arguments and attributes."""
    reduced: Any = OSError.__reduce__(error) if isinstance(error, OSError) else (None, error.args)
    attributes = dict(vars(error))
    if isinstance(error, ImportError | AttributeError | NameError):
        attributes["name"] = error.name
    return reduced[1], tuple(attributes.items())


def rebuild_exception(cls: type[BaseException], args: tuple[Any, ...], attributes: Any) -> BaseException:
    """Make an exception without running any constructor but a built-in one."""
    builtin = next(base for base in cls.__mro__ if not base.__flags__ & _HEAP_TYPE and issubclass(base, BaseException))
    error = builtin.__new__(cls, *args)
    try:
        builtin.__init__(error, *args)
    except TypeError:
        object.__setattr__(error, "args", args)
    for name, value in attributes:
        if name == "name" and isinstance(error, ImportError | AttributeError | NameError):
            # Past a subclass's property of that name.
            builtin.name.__set__(error, value)  # type: ignore[attr-defined]
        else:
            vars(error)[name] = value
    return error


def describe_signature(function: Any, *, reveal_defaults: bool) -> Signature:
    """Raises what `inspect.signature` does."""
    signature = inspect.signature(function)
    found = signature.parameters.values()
    parameters = tuple(
        (
            p.name,
            int(p.kind),
            p.default is not p.empty,
            *([p.default] if reveal_defaults and p.default is not p.empty else []),
        )
        for p in found
    )
    hints = [*((p.name, p.annotation) for p in found), ("return", signature.return_annotation)]
    return parameters, tuple(pair for pair in hints if pair[1] is not signature.empty)


def rebuild_signature(parameters: Parameters, annotations: Annotations = ()) -> inspect.Signature:
    empty, hints = inspect.Parameter.empty, dict(annotations)
    return inspect.Signature(
        [
            inspect.Parameter(
                name,
                kind,
                default=(*shown, HIDDEN_DEFAULT)[0] if has_default else empty,
                annotation=hints.get(name, empty),
            )
            for name, kind, has_default, *shown in parameters
        ],
        return_annotation=hints.get("return", empty),
    )


def fetch_signature(ask: Callable[..., Any], target: Any) -> Any:
    """Return the `__signature__` of an object of the other side's."""
    try:
        return rebuild_signature(*ask("signature", target))
    except (TypeError, ValueError):
        frame = sys._getframe(1)
        while frame.f_back is not None and str(frame.f_globals.get("__name__")).startswith("fixbond_bridge"):
            frame = frame.f_back
        if frame.f_globals.get("__name__") == "inspect" and frame.f_code.co_name == "_signature_from_callable":
            raise
    return ask("get", target, "__signature__")
