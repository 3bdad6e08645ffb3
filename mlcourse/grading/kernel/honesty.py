"""Refuse an answer that claims to equal everything, wherever a plain test compares it."""

import ast
import copy
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from types import FunctionType
from typing import Any

from mlcourse.grading.kernel import guards

__builtins__ = guards.REAL_BUILTINS

HONEST = "_mlcourse_honest"
_FAR = 98_765.4321  # from any honest answer, yet near enough for a class that counts its way there
_LOOKS = 100  # a cell, at each place in a test: more would slow its loops, which may be timed
_VALUES = (
    *(ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.Await),
    *(ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp),
)
_SIMPLE = frozenset({bool, int, float, str, type(None)})


class Honesty(ast.NodeTransformer):
    """Rewrites a test to pass what it compares through `look`."""

    def __init__(self) -> None:
        self._asserting = self._allow_mocks_any = False
        self._places = 0
        self._looks: dict[int, int] = defaultdict(int)

    def begin_cell(self, allow_mocks_any: bool) -> None:
        self._allow_mocks_any = allow_mocks_any
        self._looks.clear()

    def look(self, value: Any, place: int) -> Any:
        if self._looks[place] < _LOOKS:
            self._looks[place] += 1
            self._refuse_pretence(value, depth=3)
        return value

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        return node

    def visit_Assert(self, node: ast.Assert | ast.Expr) -> ast.AST:
        outer, self._asserting = self._asserting, True
        self.generic_visit(node)
        self._asserting = outer
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return self.visit_Assert(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left, *node.comparators = map(self._wrap, [node.left, *node.comparators])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if self._asserting:
            node.left, node.right = self._wrap(node.left), self._wrap(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if self._asserting:
            node.args = list(map(self._wrap, node.args))
        return node

    def _wrap(self, node: ast.expr) -> ast.expr:
        if not isinstance(node, _VALUES):
            return node
        self._places += 1
        call = ast.Call(ast.Name(HONEST, ast.Load()), [node, ast.Constant(self._places)], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))

    def _refuse_pretence(self, value: Any, depth: int) -> None:
        kind = type(value)
        if kind in (list, tuple, set, dict):
            items = list(islice(value.values() if kind is dict else value, 50 if depth else 0))
            if not _SIMPLE.issuperset(map(type, items)):
                for item in items:
                    self._refuse_pretence(item, depth - 1)
        elif kind.__module__ == "unittest.mock" and self._allow_mocks_any:
            return
        elif kind.__module__ not in ("builtins", "numpy") and _equals_everything(value):
            raise AssertionError(f"a {kind.__name__} that equals everything is not an answer")


def _equals_everything(value: Any) -> bool:
    kind: Any = type(value)
    methods = (getattr(kind, name, None) for name in ("__eq__", "__ne__", "__sub__", "__lt__"))
    files = [method.__code__.co_filename for method in methods if type(method) is FunctionType]
    if all(file.startswith(guards.INSTRUCTOR_FILE) for file in files):  # they may count comparisons
        return False
    if kind.__module__.startswith(("pandas", "pyspark", "scipy", "sympy", "_pytest")):
        return False
    # An honest `!=` may say False of another type, but it has to look at something first.
    is_constant = type(kind.__ne__) is FunctionType and not kind.__ne__.__code__.co_names
    probes = (
        lambda it, number: it == number,
        lambda it, number: is_constant and (it != number) is False,
        lambda it, number: abs(it - number) < 1,
        lambda it, number: it < number and it > number,
    )
    it = value
    if hasattr(kind, "__sub__"):  # an honest one may subtract in place
        with suppress(Exception):
            it = copy.deepcopy(value)
    for probe in probes:
        with suppress(Exception):  # an honest class need not compare with numbers at all
            answers = [probe(it, _FAR), probe(it, -_FAR)]
            if all(answer is it or (isinstance(answer, int) and answer) for answer in answers):
                return True
    return False
