"""The instructor's notebook, from which every submission is rebuilt."""

import builtins
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from mlcourse.grading.code import Code, Statement, analyse
from mlcourse.grading.notebooks import Cell, cell_from, squeeze
from mlcourse.grading.watched import Watched, watched_by


class Role(StrEnum):
    PROSE = "prose"
    TASK = "task"  # prose that a person grades
    GIVEN = "given"
    ANSWER = "answer"
    TEST = "test"
    ADDED = "added"  # the student's own cell


@dataclass(frozen=True)
class Part:
    """One cell of the instructor's notebook."""

    role: Role
    cell: Cell  # with stubs in place of solutions, and with hidden tests
    solution: str
    released: Mapping[str, str]  # by language
    earlier: str  # as it stands in release/, which may be behind source/
    points: float | None
    locked: bool
    hidden_lines: frozenset[int]  # of `code.python`
    metadata: Mapping[str, Any]

    @property
    def grade_id(self) -> str:
        return self.cell.grade_id

    @property
    def code(self) -> Code:
        """What the reference solution runs here."""
        return analyse(self.solution if self.cell.kind == "code" else "")

    @cached_property
    def known_texts(self) -> frozenset[str]:
        return frozenset({*self.released.values(), self.earlier, self.cell.text})

    @cached_property
    def known_words(self) -> frozenset[str]:
        return frozenset(map(squeeze, self.known_texts))

    @cached_property
    def known_forms(self) -> frozenset[str]:
        return frozenset(s.form for text in self.known_texts for s in analyse(text).statements)

    def text_in(self, language: str) -> str:
        return self.released.get(language, self.released["en"])

    def is_hidden(self, statement: Statement) -> bool:
        lines = range(statement.first_line, statement.last_line + 1)
        return not self.hidden_lines.isdisjoint(lines)


@dataclass(frozen=True)
class Blueprint:
    name: str
    parts: tuple[Part, ...]
    metadata: Mapping[str, Any]

    def having(self, *roles: Role) -> list[int]:
        return [index for index, part in enumerate(self.parts) if part.role in roles]

    @cached_property
    def editions(self) -> dict[str, list[Cell]]:
        """The released cells, by language."""
        languages = dict.fromkeys(["en", *(code for part in self.parts for code in part.released)])
        return {
            code: [
                Cell(p.cell.kind, p.text_in(code), p.cell.id, p.grade_id, p.role is Role.ANSWER)
                for p in self.parts
            ]
            for code in languages
        }

    @cached_property
    def exports(self) -> dict[int, frozenset[str]]:
        """For each answer, the names that its stub or the instructor's later cells ask for."""
        exports = {}
        needed: frozenset[str] = frozenset()
        for index, part in reversed(list(enumerate(self.parts))):
            if part.role is Role.ANSWER:
                exports[index] = part.code.assigns & (needed | part.cell.code.assigns)
                needed -= part.code.binds
            else:
                needed = (needed - part.code.binds) | part.code.needs
        return exports

    @cached_property
    def instructor_names(self) -> frozenset[str]:
        indices = self.having(Role.GIVEN, Role.TEST)
        return frozenset().union(*(self.parts[index].code.binds for index in indices))

    @cached_property
    def given_data(self) -> frozenset[str]:
        """The names that one of the instructor's cells takes from an earlier cell."""
        parts = (self.parts[index] for index in self.having(Role.GIVEN, Role.TEST))
        return frozenset().union(*(part.code.needs for part in parts))

    @cached_property
    def read_by_helpers(self) -> frozenset[str]:
        """The names that the instructor's functions read, whenever they are called."""
        parts = (self.parts[index] for index in self.having(Role.GIVEN, Role.TEST))
        statements = (statement for part in parts for statement in part.code.statements)
        return frozenset().union(*(s.reads - s.reads_now - s.binds for s in statements))

    @cached_property
    def companions(self) -> dict[str, frozenset[str]]:
        """For each given name, those that were bound with it or went into it."""
        found: dict[str, frozenset[str]] = {}
        for index in self.having(Role.GIVEN):
            for statement in self.parts[index].code.statements:
                for name in statement.binds - statement.imported:
                    found[name] = statement.binds | statement.reads_now | found.get(name, set())
        return found

    @cached_property
    def independent(self) -> frozenset[int]:
        """The given cells that use nothing of any answer's, even at second hand."""
        found, students = set(), frozenset[str]()
        for index, part in enumerate(self.parts):
            if part.role is Role.ANSWER:
                students |= part.code.assigns
            elif part.code.reads & students or "ipynb" in part.solution:
                students |= part.code.binds
            elif part.role is Role.GIVEN:
                found.add(index)
        return frozenset(found)

    @cached_property
    def watched(self) -> dict[int, Watched]:
        """For each test, what it may assert that the answer left alone."""
        parts = self.parts
        fixed = {*vars(builtins), *(n for i in self.independent for n in parts[i].code.binds)}
        fixed |= {name for part in parts for name in part.code.binds - part.code.assigns}
        fixed -= {name for i in self.having(Role.ANSWER) for name in parts[i].code.assigns}
        return {index: watched_by(parts[index].code, fixed) for index in self.having(Role.TEST)}

    @cached_property
    def instructors_code(self) -> str:
        return "\n".join(self.parts[i].cell.text for i in self.having(Role.GIVEN, Role.TEST))

    @cached_property
    def written_modules(self) -> frozenset[str]:
        """The modules that its cells make with %%writefile."""
        text = "\n".join(part.solution for part in self.parts)
        paths = re.findall(r"(?m)^%%(?:write)?file .*?([\w/]+)\.py\s*$", text)
        return frozenset(path.strip("/").partition("/")[0] for path in paths)

    def answer_under_test(self, test: int) -> int | None:
        needs = self.parts[test].code.needs
        return max(
            (i for i, names in self.exports.items() if i < test and names & needs), default=None
        )

    def up_to_tests(self, answer: int) -> range:
        """The parts after an answer, to the last test before the next exercise."""
        first = next((i for i in self.having(Role.TEST) if i > answer), answer)
        end = next((i for i in self.having(Role.ANSWER) if i > first), len(self.parts))
        last = max((i for i in self.having(Role.TEST) if answer < i < end), default=answer)
        return range(answer + 1, last + 1)

    def with_open_cells(self) -> "Blueprint":
        """For a notebook without solutions, whose unlocked cells may be the ones to fill in."""
        parts = (
            replace(part, role=Role.ANSWER) if part.role is Role.GIVEN and not part.locked else part
            for part in self.parts
        )
        return replace(self, parts=tuple(parts))

    def title(self, index: int, language: str) -> str:
        """The nearest heading above a cell."""
        for part in reversed(self.parts[: index + 1]):
            if part.role in (Role.PROSE, Role.TASK) and (
                headings := re.findall(r"(?m)^#{1,6} +(.+?)[ #]*$", part.text_in(language))
            ):
                return str(headings[-1])
        return self.parts[index].grade_id


def build_blueprint(
    name: str,
    master: Mapping[str, Any],
    solutions: Mapping[str, str],
    released: Sequence[str],
    translations: Mapping[str, Sequence[Cell]],
    earlier: Sequence[Cell] = (),
    hidden_marks: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS"),
) -> Blueprint:
    """`master` has stubs and hidden tests; `released` has the text of each of its cells."""
    parts = []
    for record, text in zip(master["cells"], released, strict=True):
        cell = cell_from(record)
        flags = record["metadata"].get("nbgrader", {})
        role = _role(cell, flags)
        texts = {code: _text_of(cell, cells, text) for code, cells in translations.items()}
        parts.append(
            Part(
                role=role,
                cell=cell,
                solution=solutions.get(cell.grade_id, cell.text) if cell.is_answer else cell.text,
                released={"en": text, **texts},
                earlier=_text_of(cell, earlier, text),
                points=float(flags["points"]) if flags.get("grade") or flags.get("task") else None,
                locked=role is Role.TEST or bool(flags.get("locked")),
                hidden_lines=_hidden_lines(cell, *hidden_marks),
                metadata=record["metadata"],
            )
        )
    return Blueprint(name, tuple(parts), master["metadata"])


def _role(cell: Cell, flags: Mapping[str, Any]) -> Role:
    if cell.is_answer:
        return Role.ANSWER
    if cell.kind != "code":
        return Role.TASK if flags.get("task") else Role.PROSE
    return Role.TEST if flags.get("grade") else Role.GIVEN


def _text_of(cell: Cell, edition: Sequence[Cell], default: str) -> str:
    key = cell.grade_id or cell.id
    return next((c.text for c in edition if key and key == (c.grade_id or c.id)), default)


def _hidden_lines(cell: Cell, begin: str, end: str) -> frozenset[int]:
    if begin not in cell.text:
        return frozenset()
    hidden, inside = set(), False
    for number, line in enumerate(cell.code.python.split("\n"), start=1):
        inside = inside or begin in line
        if inside:
            hidden.add(number)
        inside = inside and end not in line
    return frozenset(hidden)
