"""What a cell's code binds, reads and imports, found without running it."""

import ast
import re
import threading
import warnings
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from mlcourse.grading import syntax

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
    is_denial: bool  # such as `not equal(a, b)` or `name not in a.columns`
    line: int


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
        inverted = set[ast.AST]()  # the condition for an error, not for passing
        for node in [] if self.syntax_error else syntax.same_scope(_parse(self.python)):
            if isinstance(node, ast.Assert) or syntax.raises_if(node):
                claims += node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
                inverted.update(ast.walk(node.test) if isinstance(node, ast.If) else ())
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                claims += [call] if "assert" in ast.unparse(call.func) else []
        return [
            Claim(
                frozenset(syntax.names_read(list(syntax.same_scope(c)), True)),
                syntax.strings_in(c),
                syntax.is_identity(c),
                syntax.is_denial(c) != (c in inverted),
                c.lineno,
            )
            for c in claims
        ]

    @cached_property
    def unused_constants(self) -> frozenset[str]:
        """Names that it sets to a literal and never mentions again."""
        body = [] if self.syntax_error else _parse(self.python).body
        assignments = (node for node in body if isinstance(node, ast.Assign))
        names = syntax.names_bound(
            [t for node in assignments if syntax.is_literal(node) for t in node.targets]
        )
        return frozenset(n for n in names if len(re.findall(rf"\b{n}\b", self.python)) == 1)

    @cached_property
    def emptied(self) -> frozenset[str]:
        """Names that it deletes or sets to None."""
        nodes = () if self.syntax_error else syntax.same_scope(_parse(self.python))
        targets = (target for node in nodes if syntax.empties(node) for target in node.targets)
        return frozenset(target.id for target in targets if isinstance(target, ast.Name))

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
    modules = {module for node in nodes for module in syntax.modules_in(node)}
    strings = syntax.strings_in(tree)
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
    level = list(syntax.same_scope(node))
    # A loop or block that binds a name nearly always reads its own value, unless it adds to it.
    updated = syntax.names_bound([n.target for n in level if isinstance(n, ast.AugAssign)])
    scratch = syntax.names_bound(level) - updated if hasattr(node, "body") else set()
    declared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
    reads_now = syntax.names_read(level, into_functions=False) - scratch
    text = b"\n".join(segment).decode()
    return Statement(
        text=text,
        form=ast.dump(syntax.without_prints(node) if "print" in text else node),
        essence=syntax.essence(node) if isinstance(node, ast.ClassDef) else "",
        first_line=first,
        last_line=last,
        binds=frozenset(syntax.names_bound(level) | declared),
        imported=frozenset(syntax.names_bound([n for n in level if isinstance(n, syntax.IMPORTS)])),
        reads=frozenset(syntax.names_read(level, into_functions=True)),
        reads_now=frozenset(reads_now),
        updates=frozenset(reads_now & (syntax.names_bound(level) | syntax.changed_in_place(level))),
        is_definition=isinstance(node, syntax.DEFINITIONS),
        is_tool=isinstance(node, syntax.TOOLS),
        is_unfinished=syntax.is_unfinished(node),
    )
