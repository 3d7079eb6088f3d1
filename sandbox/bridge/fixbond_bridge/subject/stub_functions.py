"""Functions that stand for a test's, of the same kind and parameters, so that code which inspects them sees that."""

import functools
import inspect
import types
from collections.abc import Callable
from typing import Any

from ..wire.calls import HIDDEN_DEFAULT, Parameters, Signature, rebuild_signature

_FORWARD, _LOCALS = "__bridge_forward__", "__bridge_locals__"
_CALL = f"{_FORWARD}({_LOCALS}())"
_ANY_ARGUMENTS = (("args", inspect.Parameter.VAR_POSITIONAL, False), ("kwargs", inspect.Parameter.VAR_KEYWORD, False))
_SOURCES = {
    "plain": f"def stub{{}}: return {_CALL}",
    "coroutine": f"async def stub{{}}: return await {_CALL}",
    "generator": f"def stub{{}}: return (yield from {_CALL})",
    # There is no `yield from` for an asynchronous generator.
    "stream": f"""
async def stub{{}}:
    __stream = {_CALL}
    __step = __stream.asend(None)
    while True:
        try: __item = await __step
        except StopAsyncIteration: return
        try: __step = __stream.asend((yield __item))
        except BaseException as __error: __step = __stream.athrow(__error)
""",
}


@functools.cache
def _template(kind: str, parameters: Parameters) -> types.FunctionType:
    # A signature's text is valid source once its defaults are names. `inspect` has checked the parameters' names.
    text = str(rebuild_signature(parameters)).replace(repr(HIDDEN_DEFAULT), "hidden")
    namespace: dict[str, Any] = {"hidden": HIDDEN_DEFAULT}
    exec(_SOURCES[kind].format(text), namespace)
    template: types.FunctionType = namespace["stub"]
    return template


def build_stub_function(call: Callable[..., Any], described: Signature | None, kind: str, is_wrapper: bool) -> Any:
    """Return a function that passes itself and its arguments to `call`."""
    signature = described and rebuild_signature(*described)

    def forward(arguments: dict[str, Any]) -> Any:
        # The defaults are the judge's to supply.
        given = {name: value for name, value in arguments.items() if value is not HIDDEN_DEFAULT}
        bound = inspect.BoundArguments(signature, given)  # type: ignore[arg-type]
        return call(stub, bound.args, bound.kwargs)

    def as_called(arguments: dict[str, Any]) -> Any:
        args, kwargs = arguments["args"], arguments["kwargs"]
        if signature is not None and any(value is HIDDEN_DEFAULT for value in (*args, *kwargs.values())):
            return forward(signature.bind(*args, **kwargs).arguments)
        return call(stub, args, kwargs)

    # A wrapper only borrows its signature, and can tell a positional argument from a keyword.
    own = None if described is None or is_wrapper else described[0]
    template = _template(kind, _ANY_ARGUMENTS if own is None else own)
    names = {_FORWARD: as_called if own is None else forward, _LOCALS: locals}
    stub: Any = types.FunctionType(template.__code__, names, None, template.__defaults__)
    stub.__kwdefaults__, stub.__annotations__ = template.__kwdefaults__, dict(described[1] if described else ())
    if own is None:
        stub.__signature__ = signature
    return stub
