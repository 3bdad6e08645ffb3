"""What a cell's code binds, reads and imports, found without running it."""

import ast
import copy
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeGuard

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_IMPORTS = (ast.Import, ast.ImportFrom)
_TOOLS = (*_IMPORTS, *_FUNCTIONS, ast.ClassDef)
_DEFINITIONS = (*_TOOLS, ast.Assign, ast.AnnAssign)
_BARE_MAGIC = re.compile(r"\s*(pip|conda|cd|ls|cat|mkdir|matplotlib|run|time|timeit) [^\n]*\s*")
_REACHES_GLOBALS = re.compile(
    r"""run_cell_magic\(|run_line_magic\('(time|run|prun|pylab)"""
    r"""|(?<!=['"])(?<!= ['"])__main__|globals\(\)\.(update|pop)"""
    r"""|\{__name__\}\.|__name__ *\+|modules\[__name__\]"""
    r"""|:=.* for | for .*:="""  # in a comprehension, it binds a global
)
_WRAPPING_MAGIC = re.compile(r"\s*%%(?:time|capture)\b[^\n]*\n(.*)|\s*%time (.*)", re.DOTALL)

# Python 3.11's parser counts its depth in a variable that threads share.
_PARSER = threading.Lock()
warnings.filterwarnings("ignore", module="<cell>")  # about students' code, such as "\d"


@dataclass(frozen=True)
class Statement:
    text: str
    form: str  # the same whatever its comments, spaces, quotes and inner prints
    essence: str  # for a class: its form, without docstrings and the methods that print it
    first_line: int
    last_line: int
    binds: frozenset[str]
    imported: frozenset[str]  # the part of `binds` that comes from imports
    reads: frozenset[str]  # global names, also those that its functions will read
    reads_now: frozenset[str]
    updates: frozenset[str]  # names whose value it builds on, as `x += 1` and `x[0] = 1` do
    is_definition: bool
    is_tool: bool  # an import, a function or a class
    is_unfinished: bool  # it still ends in the stub's NotImplementedError


@dataclass(frozen=True)
class Claim:
    """One thing that a cell asserts."""

    names: frozenset[str]
    strings: frozenset[str]
    is_identity: bool  # such as `a is not b` or `a != b`


@dataclass(frozen=True)
class Code:
    python: str  # with magics and shell lines turned into calls
    statements: tuple[Statement, ...] = ()
    modules: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    syntax_error: tuple[int, str] | None = None
    declared_global: frozenset[str] = frozenset()

    @cached_property
    def needs_real_globals(self) -> bool:
        """`global`, patches and magics that run code reach the notebook's namespace directly."""
        return bool(self.declared_global or _REACHES_GLOBALS.search(self.python))

    @cached_property
    def leaves(self) -> list[Statement]:
        """The statements, with those inside a top-level `with` in place of the block."""
        body = [] if self.syntax_error else _parse(self.python).body
        nodes = (leaf for n in body for leaf in (n.body if isinstance(n, ast.With) else [n]))
        return [_statement(node, self.python.split("\n")) for node in nodes]

    @cached_property
    def claims(self) -> list[Claim]:
        claims: list[ast.expr] = []
        for node in [] if self.syntax_error else _same_scope(_parse(self.python)):
            if isinstance(node, ast.Assert) or _raises_if(node):
                claims += node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                claims += [call] if "assert" in ast.unparse(call.func) else []
        return [
            Claim(frozenset(_read(list(_same_scope(c)), True)), _strings(c), _is_identity(c))
            for c in claims
        ]

    @cached_property
    def unused_constants(self) -> frozenset[str]:
        """Names that it sets to a literal and never mentions again."""
        body = [] if self.syntax_error else _parse(self.python).body
        assignments = (node for node in body if isinstance(node, ast.Assign))
        names = _bound([t for node in assignments if _is_literal(node) for t in node.targets])
        return frozenset(n for n in names if len(re.findall(rf"\b{n}\b", self.python)) == 1)

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset().union(*(statement.binds for statement in self.statements))

    @cached_property
    def assigns(self) -> frozenset[str]:
        return frozenset().union(*(s.binds - s.imported for s in self.statements))

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset().union(*(statement.reads for statement in self.statements))

    @cached_property
    def needs_now(self) -> frozenset[str]:
        """The names that it reads as it runs, before it has bound them."""
        bound: frozenset[str] = frozenset()
        needed: frozenset[str] = frozenset()
        for statement in self.statements:
            needed |= statement.reads_now - bound
            bound |= statement.binds
        return needed

    @cached_property
    def needs(self) -> frozenset[str]:
        """Those, and the names from other cells that its functions will read."""
        return self.needs_now | (self.reads - self.binds)


@lru_cache(maxsize=2048)
def analyse(source: str) -> Code:
    python = source = source.replace("\r\n", "\n").replace("\r", "\n")
    try:
        try:
            tree = _parse(source)
        except SyntaxError:
            python = _without_magics(source)
            tree = _parse(python)
        lines = python.split("\n")
        statements = [_statement(node, lines) for node in tree.body]
    except SyntaxError as error:
        return Code(python, syntax_error=(error.lineno or 1, error.msg))
    except (ValueError, RecursionError, MemoryError) as error:
        return Code(python, syntax_error=(1, type(error).__name__))
    nodes = list(ast.walk(tree))
    modules = {module for node in nodes for module in _modules(node)}
    strings = _strings(tree)
    if (wrapped := _WRAPPING_MAGIC.fullmatch(source)) and statements:
        body = analyse(wrapped[1] or wrapped[2] or "")
        statements[0] = replace(
            statements[0], binds=body.binds, reads=body.reads, reads_now=body.needs
        )
        modules, strings = set(body.modules), body.strings
    declared = frozenset(name for n in nodes if isinstance(n, ast.Global) for name in n.names)
    return Code(python, tuple(statements), frozenset(modules), strings, None, declared)


def _parse(python: str) -> ast.Module:
    with _PARSER:
        return ast.parse(python, "<cell>")


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    if _BARE_MAGIC.fullmatch(source):
        source = f"%{source.strip()}"
    try:
        return str(TransformerManager().transform_cell(source))
    except RuntimeError as error:
        raise SyntaxError(str(error)) from None


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
    last = node.end_lineno or first
    # Offsets count bytes, and a line can hold several statements.
    segment = [line.encode() for line in lines[first - 1 : last]]
    segment[-1] = segment[-1][: node.end_col_offset]
    segment[0] = segment[0][node.col_offset :]
    level = list(_same_scope(node))
    # A loop or block that binds a name nearly always reads its own value, unless it adds to it.
    updated = _bound([n.target for n in level if isinstance(n, ast.AugAssign)])
    scratch = _bound(level) - updated if hasattr(node, "body") else set()
    declared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
    reads_now = _read(level, into_functions=False) - scratch
    text = b"\n".join(segment).decode()
    return Statement(
        text=text,
        form=ast.dump(_without_prints(node) if "print" in text else node),
        essence=_essence(node) if isinstance(node, ast.ClassDef) else "",
        first_line=first,
        last_line=last,
        binds=frozenset(_bound(level) | declared),
        imported=frozenset(_bound([n for n in level if isinstance(n, _IMPORTS)])),
        reads=frozenset(_read(level, into_functions=True)),
        reads_now=frozenset(reads_now),
        updates=frozenset(reads_now & (_bound(level) | _changed_in_place(level))),
        is_definition=isinstance(node, _DEFINITIONS),
        is_tool=isinstance(node, _TOOLS),
        is_unfinished=_is_unfinished(node),
    )


def _without_prints(node: ast.stmt) -> ast.AST:
    if printed := _printed(node):
        values = [value for value in printed.args if not isinstance(value, ast.Constant)]
        return ast.Expr(values[0]) if len(values) == 1 else node
    if isinstance(node, _TOOLS):  # a test may capture what it prints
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


def _essence(node: ast.ClassDef) -> str:
    members = [
        member
        for member in node.body
        if getattr(member, "name", "") not in ("__repr__", "__str__")
        if not isinstance(member, ast.Pass)
        if not (isinstance(member, ast.Expr) and isinstance(member.value, ast.Constant))
    ]
    parts = (*node.decorator_list, *node.bases, *node.keywords, *members)
    return " ".join([node.name, *map(ast.dump, parts)])


def _strings(tree: ast.AST) -> frozenset[str]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return frozenset(value for value in values if isinstance(value, str))


def _is_literal(node: ast.AST) -> bool:
    return not _read(list(ast.walk(node)), into_functions=False)


def _raises_if(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)


def _is_identity(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Is | ast.IsNot | ast.NotEq)
        and all(isinstance(side, ast.Name) for side in (node.left, *node.comparators))
    )


def _changed_in_place(nodes: list[ast.AST]) -> set[str]:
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


def _is_unfinished(node: ast.AST) -> bool:
    """Students often leave the stub's line below their `return`, where it does no harm."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in _read(list(ast.walk(node)), into_functions=False)
    children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)]
    for child in children:
        if any(isinstance(inner, ast.Return) for inner in _same_scope(child)):
            return False
        is_guard = isinstance(child, ast.If) and child is not children[-1]
        if not (is_guard and isinstance(node, _FUNCTIONS)) and _is_unfinished(child):
            return True
    return False


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _same_scope(child)


def _bound(nodes: list[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, _IMPORTS):
            names.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
    return names


def _read(nodes: list[ast.AST], into_functions: bool) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
        elif isinstance(node, _SCOPES) and (into_functions or not isinstance(node, _FUNCTIONS)):
            inner = [n for child in ast.iter_child_nodes(node) for n in _same_scope(child)]
            names |= _read(inner, into_functions) - _bound(inner)
    return names


def _modules(node: ast.AST) -> list[str]:
    """Dotted names that may be modules: `from a import b` gives both a and a.b."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return []
