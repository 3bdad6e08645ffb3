"""Rebuild a submission: the instructor's cells in their order, with the student's code in place."""

import builtins
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from mlcourse.grading.blueprint import Blueprint, Part, Role
from mlcourse.grading.code import Statement, analyse
from mlcourse.grading.matching import Match
from mlcourse.grading.notebooks import Cell

_BUILTINS = frozenset(vars(builtins))


@dataclass(frozen=True)
class Step:
    role: Role
    cell: Cell
    part: int | None = None
    position: int | None = None  # in the notebook that was handed in
    resets: frozenset[str] = frozenset()  # given names that go back to their given values
    edits: Part | None = None  # the given cell that these statements were typed into
    supplies: str = ""  # it runs only if nothing has bound this name
    as_typed: Cell | None = None  # what runs instead, in a run that follows the student's notebook

    @property
    def is_students(self) -> bool:
        return self.role in (Role.ANSWER, Role.ADDED)


def reference_steps(blueprint: Blueprint) -> list[Step]:
    return [
        Step(part.role, Cell(part.cell.kind, part.solution), index)
        for index, part in enumerate(blueprint.parts)
    ]


def rebuild(blueprint: Blueprint, found: Match) -> list[Step]:
    added: dict[int, list[Step]] = defaultdict(list)
    for position, slot in _slots(blueprint, found).items():
        if position in found.copies:
            # Running a given cell again is how students get back data that they changed.
            names = blueprint.parts[found.copies[position]].code.assigns
            copy = found.cells[position]
            added[slot].append(Step(Role.ADDED, Cell("code", ""), resets=names, as_typed=copy))
        else:
            added[slot].append(Step(Role.ADDED, found.cells[position], position=position))
    steps, spare = added[-1], []
    for index, part in enumerate(blueprint.parts):
        if part.role is Role.ANSWER:
            for step in _answer_steps(part, index, found):
                slot = max(index, _given_above(blueprint, found, step))
                if slot == index:
                    steps.append(step)
                else:
                    added[slot].append(step)
                    added[slot].sort(key=lambda step: step.position or 0)
        elif part.locked:
            steps.append(Step(part.role, part.cell, index))
            spare += _edits(part, found.cells[found.places[index]]) if index in found.places else []
        else:
            steps += _unlocked_steps(part, index, found)
        steps += added[index]
    return _with_helpers_first(blueprint, steps, spare + _moved_up(blueprint, found))


def _given_above(blueprint: Blueprint, found: Match, step: Step) -> int:
    """For an answer that goes on below the next given cells: the last of them, if it needs any."""
    if step.part is None or step.position is None or step.position == found.places[step.part]:
        return -1
    following = range(step.part + 1, len(blueprint.parts))
    gap = takewhile(lambda i: blueprint.parts[i].role not in (Role.TEST, Role.ANSWER), following)
    passed = [i for i in gap if found.places.get(i, len(found.cells)) < step.position]
    needs = analyse(found.answer_text(step.part)).needs_now
    return max(passed) if any(needs & blueprint.parts[i].code.binds for i in passed) else -1


def _moved_up(blueprint: Blueprint, found: Match) -> list[Statement]:
    """The statements of cells that the student put, or retyped, above an earlier answer."""
    return [
        statement
        for position, index in (*found.copies.items(), *((p, i) for i, p in found.places.items()))
        if blueprint.parts[index].role in (Role.GIVEN, Role.ANSWER)
        if any(i < index and position < answer[0] for i, answer in found.answers.items())
        for statement in found.cells[position].code.statements
    ]


def _answer_steps(part: Part, index: int, found: Match) -> list[Step]:
    positions = found.answers.get(index, [])
    if part.cell.kind != "code":
        text = found.answer_text(index) or part.text_in(found.language)
        images = next((found.cells[p].attachments for p in positions), None)
        return [Step(Role.ANSWER, Cell("markdown", text, attachments=images), index)]
    steps = [Step(Role.ANSWER, found.cells[p], index, p) for p in positions]
    stub = Step(Role.ANSWER, Cell("code", part.text_in(found.language)), index)
    if not steps:
        return [stub]
    if found.places[index] not in positions:  # retyped elsewhere: the stub may hold given code
        given = [s for s in stub.cell.code.statements if not s.is_unfinished]
        retyped = frozenset().union(*(step.cell.code.binds for step in steps))
        if given := [statement for statement in given if not statement.binds & retyped]:
            steps.insert(0, Step(Role.ADDED, _cell_of(given)))
    return steps


def _unlocked_steps(part: Part, index: int, found: Match) -> list[Step]:
    """The instructor's cell, then what the student changed in it."""
    given = Step(part.role, part.cell, index)
    if part.role is not Role.GIVEN or index not in found.places:
        return [given]
    position = found.places[index]
    cell = found.cells[position]
    forms = [statement.form for statement in cell.code.statements]
    if any(forms == [s.form for s in analyse(text).statements] for text in part.known_texts):
        return [given]
    # As typed, only the tools that are unchanged stay the instructor's: they hold no state.
    tools: dict[str, Statement] = {}
    theirs: set[str] = set()
    for statement in part.code.statements:
        if statement.is_tool and statement.form in forms and not statement.reads & theirs:
            tools[statement.form] = statement
        else:
            theirs |= statement.binds
    rest = _cell_of(s for s in cell.code.statements if s.form not in tools)
    edits = _cell_of(_edits(part, cell))
    return [
        replace(given, as_typed=_cell_of(tools.values())),
        Step(Role.ADDED, edits, position=position, edits=part, as_typed=rest),
    ]


def _cell_of(statements: Iterable[Statement]) -> Cell:
    return Cell("code", "\n".join(statement.text for statement in statements))


def _edits(part: Part, cell: Cell) -> list[Statement]:
    """What the student wrote in a given cell, and the given statements that this affects."""
    if part.cell.kind != "code" or cell.text in part.known_texts:
        return []
    edits: list[Statement] = []
    changed: set[str] = set()
    fresh: set[str] = set()
    for statement in cell.code.statements:
        # The given cell has run already, and `x /= 10` must not happen to one value twice.
        is_affected = statement.reads & changed and statement.updates <= fresh
        if statement.form not in part.known_forms or (is_affected and not part.locked):
            edits.append(statement)
            changed |= statement.binds - statement.imported
            fresh |= statement.binds - statement.updates
    return edits


def _slots(blueprint: Blueprint, found: Match) -> dict[int, int]:
    """For each added cell, the part that it runs after.

    Answers are the fixed points. Any other part counts only if it is still between the same
    answers, so that moving or deleting it takes no added cell along.
    """
    parts, places = blueprint.parts, found.places
    answers = [index for index in blueprint.having(Role.ANSWER) if index in places]
    repeats = [p for p, index in found.copies.items() if parts[index].role is Role.GIVEN]
    slots = {}
    for position in sorted(found.added + repeats):
        above = [index for index in answers if places[index] < position]
        anchor = max(above, key=places.__getitem__, default=-1)
        start = places.get(anchor, -1)
        end = min((places[i] for i in answers if places[i] > position), default=len(found.cells))
        gap = range(anchor + 1, next((i for i in answers if i > anchor), len(parts)))
        passed = [i for i in gap if start < places.get(i, -1) < position]
        ahead = [i for i in gap if position < places.get(i, -1) < end]
        limit = next((i for i in ahead if parts[i].role is Role.TEST), gap.stop)
        slot = max((i for i in passed if i < limit), default=anchor)
        needs = set(found.cells[position].code.needs_now)
        needs -= {name for part in parts[: slot + 1] for name in part.code.binds}
        for index in range(slot + 1, limit):
            if parts[index].role is Role.TEST:
                break
            is_displaced = index not in ahead and slot == index - 1
            if is_displaced or needs & parts[index].code.binds:
                slot = index
        slots[position] = slot
    return slots


def _with_helpers_first(
    blueprint: Blueprint, steps: list[Step], spare: list[Statement]
) -> list[Step]:
    """Define early what an answer needs but was written below its test, or in a locked cell."""
    added = [s for step in steps if step.role is Role.ADDED for s in step.cell.code.statements]
    answers = (step.cell.code for step in steps if step.role is Role.ANSWER)
    imports = [s for code in answers for s in code.statements if s.imported]
    definitions: dict[str, Statement] = {}
    for statement in reversed(spare + added + imports):
        if statement.is_definition:
            definitions |= dict.fromkeys(statement.binds, statement)
    bound = set(_BUILTINS)
    pending: set[str] = set()  # read by the student's functions, once something calls them

    def define(names: Iterable[str]) -> list[Step]:
        early = []
        for name in sorted(names):
            if name not in bound and name in definitions:
                bound.update(definitions[name].binds)
                early += define(definitions[name].reads)
                early.append(Step(Role.ADDED, _cell_of([definitions[name]]), supplies=name))
        return early

    result = []
    for step in steps:
        code = step.cell.code
        if step.is_students:
            locked_away = {name for name in code.needs if definitions.get(name) in spare}
            missing = code.needs_now | locked_away
            if step.role is Role.ANSWER:
                pending |= code.needs
        else:
            missing = frozenset(pending - blueprint.instructor_names if code.statements else ())
        result += [*define(missing), step]
        bound |= code.binds
    return result
