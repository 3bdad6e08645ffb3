"""Questions about one node of a syntax tree."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import TypeGuard

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
TOOLS = (*IMPORTS, *_FUNCTIONS, ast.ClassDef)
DEFINITIONS = (*TOOLS, ast.Assign, ast.AnnAssign)


def without_prints(node: ast.stmt) -> ast.AST:
    if printed := _printed(node):
        values = [value for value in printed.args if not isinstance(value, ast.Constant)]
        return ast.Expr(values[0]) if len(values) == 1 else node
    if isinstance(node, TOOLS):  # a test may capture what it prints
        return node
    node = copy.deepcopy(node)
    for inner in ast.walk(node):
        for block in (getattr(inner, name, None) for name in ("body", "orelse")):
            if isinstance(block, list):
                block[:] = [statement for statement in block if not _printed(statement)]
    return node


def _printed(node: ast.stmt) -> ast.Call | None:
    call = node.value if isinstance(node, ast.Expr) else None
    return call if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print" else None


def essence(node: ast.ClassDef) -> str:
    members = [
        member
        for member in node.body
        if getattr(member, "name", "") not in ("__repr__", "__str__")
        if not isinstance(member, ast.Pass)
        if not (isinstance(member, ast.Expr) and isinstance(member.value, ast.Constant))
    ]
    parts = (*node.decorator_list, *node.bases, *node.keywords, *members)
    return " ".join([node.name, *map(ast.dump, parts)])


def strings_in(tree: ast.AST) -> frozenset[str]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return frozenset(value for value in values if isinstance(value, str))


def empties(node: ast.AST) -> TypeGuard[ast.Assign | ast.Delete]:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant) and node.value.value is None
    return isinstance(node, ast.Delete)


def is_literal(node: ast.AST) -> bool:
    return not names_read(list(ast.walk(node)), into_functions=False)


def raises_if(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)


def is_identity(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Is | ast.IsNot | ast.NotEq)
        and all(isinstance(side, ast.Name) for side in (node.left, *node.comparators))
    )


def is_denial(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return bool(re.search(r"(?i)assert_?(false|not)", ast.unparse(node.func)))
    if isinstance(node, ast.Compare):
        return isinstance(node.ops[0], ast.NotEq | ast.NotIn | ast.IsNot)
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def changed_in_place(nodes: list[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            node = node.value.func  # such as rows.append(1)
        elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            continue
        while isinstance(node, ast.Attribute | ast.Subscript):
            if isinstance(node := node.value, ast.Name):
                names.add(node.id)
    return names


def is_unfinished(node: ast.AST) -> bool:
    """Students often leave the stub's line below their `return`, where it does no harm."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in names_read(list(ast.walk(node)), into_functions=False)
    children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)]
    for child in children:
        if any(isinstance(inner, ast.Return) for inner in same_scope(child)):
            return False
        is_guard = isinstance(child, ast.If) and child is not children[-1]
        if not (is_guard and isinstance(node, _FUNCTIONS)) and is_unfinished(child):
            return True
    return False


def same_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from same_scope(child)


def names_bound(nodes: list[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, IMPORTS):
            names.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
    return names


def names_read(nodes: list[ast.AST], into_functions: bool) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
        elif isinstance(node, _SCOPES) and (into_functions or not isinstance(node, _FUNCTIONS)):
            inner = [n for child in ast.iter_child_nodes(node) for n in same_scope(child)]
            names |= names_read(inner, into_functions) - names_bound(inner)
    return names


def modules_in(node: ast.AST) -> list[str]:
    """Dotted names that may be modules: `from a import b` gives both a and a.b."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return []
