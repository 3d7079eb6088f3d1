"""Gives one thing another name in a module, together with the module's own uses of it."""

import ast

from .sources import Function, definitions, last_name, parameters
from .suspect import MARK


def other_name(name: str) -> str:
    """Leading underscores stay, since Python heeds them."""
    return name[: len(name) - len(name.lstrip("_"))] + MARK


def rename_path(dotted: str, name: str, separator: str = ".") -> str:
    return separator.join(other_name(name) if part == name else part for part in dotted.split(separator))


def rename_everywhere(name: str, module: ast.Module) -> None:
    """For a name that the base does not have, so that any use of it is the reference's."""
    is_field = any(
        isinstance(item, ast.AnnAssign) and last_name(item.target) == name
        for _, node in definitions(module)
        if isinstance(node, ast.ClassDef)
        for item in node.body
    )
    _rename_variables(name, module)
    for node in ast.walk(module):
        if isinstance(node, ast.Name | ast.arg) or (isinstance(node, ast.keyword) and not is_field):
            continue
        for field, value in ast.iter_fields(node):
            if isinstance(value, str):
                setattr(node, field, rename_path(value, name))


def rename_import(name: str, module: ast.Module) -> None:
    if any(isinstance(node, ast.alias) and (node.asname or node.name) == name for node in ast.walk(module)):
        _rename_variables(name, module)
        for node in ast.walk(module):
            if isinstance(node, ast.alias) and (node.asname or node.name) == name:
                node.asname = other_name(name)
            elif isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__":
                rename_everywhere(name, ast.Module([node], []))


def rename_keyword(name: str, owners: set[str], old_calls: set[str], module: ast.Module) -> None:
    """`owners` are the dotted names of the functions that have gained it. No call of the base's passes it to them."""
    for call in [call for call in calls_with(name, module) if ast.dump(call) not in old_calls]:
        for keyword in call.keywords:
            if keyword.arg == name:
                keyword.arg = other_name(name)
    for dotted, function in definitions(module):
        if dotted in owners and isinstance(function, Function):
            for parameter in parameters(function):
                if parameter.arg == name:
                    parameter.arg = other_name(name)
                    at = 0 if ast.get_docstring(function) is None else 1
                    function.body.insert(at, ast.parse(f"{name} = {parameter.arg}").body[0])


def calls_with(keyword: str, module: ast.Module) -> list[ast.Call]:
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    return [call for call in calls if any(one.arg == keyword for one in call.keywords)]


def _rename_variables(name: str, node: ast.AST) -> None:
    """A parameter of the same name is another thing, and callers depend on it."""
    if isinstance(node, ast.Name) and node.id == name:
        node.id = other_name(name)
    elif isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [rename_path(one, name) for one in node.names]
    if isinstance(node, Function | ast.Lambda) and any(one.arg == name for one in parameters(node)):
        children: list[ast.AST] = [node.args, *getattr(node, "decorator_list", ())]
    else:
        children = list(ast.iter_child_nodes(node))
    for child in children:
        _rename_variables(name, child)
