"""Right fixes: the reference, written another way."""

import ast
import copy
from collections.abc import Callable, Iterator

from .fix import Files, Fix, Function, Variant, kind_of, source_of


def _replace(function: Function, change: Callable[[ast.stmt], list[ast.stmt] | None]) -> None:
    """Put other statements in the place of each one for which `change` gives any."""
    for node in list(ast.walk(function)):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list):
                block[:] = [new for old in block for new in change(old) or [old]]


def _body_start(function: Function) -> int:
    return int(ast.get_docstring(function) is not None)


def renamed_locals(_module: ast.Module, function: Function) -> None:
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    # Whatever is also bound by other means than a plain name keeps its spelling.
    kept = {getattr(node, field, None) for node in ast.walk(function) for field in ("arg", "name", "asname", "rest")}
    kept |= {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    renamed = {name.id for name in names if isinstance(name.ctx, ast.Store)} - kept
    for name in names:
        name.id += "_value" if name.id in renamed else ""


def inverted_branches(_module: ast.Module, function: Function) -> None:
    for node in list(ast.walk(function)):
        if isinstance(node, ast.If):
            node.test, node.body, node.orelse = (
                ast.UnaryOp(ast.Not(), node.test),
                node.orelse or [ast.Pass()],
                node.body,
            )


def named_results(_module: ast.Module, function: Function) -> None:
    def change(node: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(node, ast.Return) or node.value is None:
            return None
        return ast.parse(f"the_result = ({ast.unparse(node.value)})\nreturn the_result").body

    _replace(function, change)


def while_loops(_module: ast.Module, function: Function) -> None:
    def change(node: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(node, ast.For):
            return None
        items, item = f"items_{node.lineno}", f"item_{node.lineno}"
        start = ast.parse(f"{items} = iter(({ast.unparse(node.iter)}))").body
        test = ast.parse(f"({item} := next({items}, {items})) is not {items}", mode="eval").body
        take = ast.Assign([node.target], ast.Name(item, ast.Load()))
        return [*start, ast.While(test, [take, *node.body], node.orelse)]

    _replace(function, change)


def guarded_body(_module: ast.Module, function: Function) -> None:
    start = _body_start(function)
    function.body[start:] = [ast.Try(function.body[start:], [ast.ExceptHandler(None, None, [ast.Raise()])], [], [])]


def local_imports(_module: ast.Module, function: Function) -> None:
    start = _body_start(function)
    function.body[start:start] = ast.parse("import fractions as _fractions, statistics as _statistics").body


def extracted_function(module: ast.Module, function: Function) -> None:
    arguments = function.args
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    names = ", ".join(argument.arg for argument in every if argument)
    # A body that leans on its class cannot leave it.
    if isinstance(function, ast.AsyncFunctionDef) or any(word in ast.unparse(function) for word in ("super()", ".__")):
        return
    name, start = f"_do_{function.name.strip('_')}_{function.lineno}", _body_start(function)
    helper = ast.parse(f"def {name}({names}): pass").body[0]
    assert isinstance(helper, ast.FunctionDef)
    helper.body = copy.deepcopy(function.body[start:])
    function.body[start:] = ast.parse(f"return {name}({names})").body
    module.body.insert(next(at for at, node in enumerate(module.body) if function in ast.walk(node)), helper)


def _as_package(fix: Fix) -> Files:
    files = {}
    for path, text in fix.fixed.items():
        module = ast.parse(text)
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom) and node.level:
                node.level += 1
        if not path.endswith("/__init__.py"):
            files[f"{path.removesuffix('.py')}/__init__.py"] = source_of(module)
    return files


def _behind_alias(fix: Fix) -> Files:
    files = {}
    for path, text in fix.fixed.items():
        if not path.endswith("/__init__.py"):
            files[f"{path.removesuffix('.py')}_core.py"] = text
            files[path] = (
                "import importlib, sys\n\nsys.modules[__name__] = importlib.import_module(__name__ + '_core')\n"
            )
    return files


def rewrites(fix: Fix) -> Iterator[Variant]:
    yield Variant("right", "reference", "fixed", {})
    yield Variant(
        "right", "reformatted", "fixed", {path: source_of(ast.parse(text)) for path, text in fix.fixed.items()}
    )
    windows = {path: "\ufeff" + text.replace("\r\n", "\n").replace("\n", "\r\n") for path, text in fix.fixed.items()}
    yield Variant("right", "saved-on-windows", "fixed", windows)
    for edit in (renamed_locals, inverted_branches, named_results, while_loops, guarded_body, local_imports):
        if files := fix.edited(edit):
            yield Variant("right", kind_of(edit.__name__), "fixed", files)
    # A test can see a function's depth in the stack, and a module's name and file.
    moves = {
        "extracted-function": fix.edited(extracted_function),
        "module-made-package": _as_package(fix),
        "module-behind-alias": _behind_alias(fix),
    }
    yield from (Variant("right", kind, "fixed", files, needs_oracle=True) for kind, files in moves.items() if files)
