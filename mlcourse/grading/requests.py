"""What a notebook's process is told: its options, and a request for each step."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from mlcourse.grading.blueprint import Blueprint, Role
from mlcourse.grading.code import Code
from mlcourse.grading.outcomes import Message
from mlcourse.grading.rebuild import Step
from mlcourse.grading.watched import Watched


def requests_for(
    blueprint: Blueprint, steps: Sequence[Step], changes: Mapping[int, Sequence[str]]
) -> list[Message | None]:
    """`changes` has, for each part, the names that the reference solution changed there."""
    requests: list[Message | None] = []
    edited = sorted({name for step in steps if step.edits for name in step.cell.code.assigns})
    is_handed_in = any(step.position is not None for step in steps)
    files = notebook_file(blueprint, steps) if ".ipynb" in blueprint.instructors_code else {}
    copied, volatile = _copied_classes(steps), _volatile(steps)
    answers = (step.cell.code for step in steps if step.role is Role.ANSWER)
    # mock.ANY equals everything, which is the tests' right but not an answer's.
    wildcards = "ANY" in blueprint.instructors_code and not any(map(_uses_any, answers))
    last = max((n for n, step in enumerate(steps) if step.cell.kind == "code"), default=-1)
    rows = zip(steps, _exercises(steps), _retyped(blueprint, steps), strict=True)
    for number, (step, (under_test, used, remade), retyped) in enumerate(rows):
        if step.cell.kind != "code":
            requests.append(None)
            continue
        code = step.cell.code
        part = None if step.part is None else blueprint.parts[step.part]
        changed = [] if step.part is None else list(changes.get(step.part, ()))
        solution = part.code if part and step.role is Role.ANSWER else None
        observes = step.role is Role.TEST and "like_reference(" in code.python
        hidden = [i for i, s in enumerate(code.statements) if part and part.is_hidden(s)]
        is_given = step.role is Role.GIVEN
        # A test that looks for changes to given data must see the ones that its answer made.
        watch = Watched() if step.part is None else blueprint.watched.get(step.part, Watched())
        watched = used & watch.names
        requests.append(
            {
                "number": number,
                **_program(code, volatile, step.edits.known_forms if step.edits else frozenset()),
                "as_typed": _program(step.as_typed.code, volatile) if step.as_typed else {},
                "supplies": step.supplies,
                "is_cell": bool(code.python) and (step.part, step.position) != (None, None),
                "files": files,
                "students": step.is_students,
                "test": step.role is Role.TEST,
                "go_on": observes,
                "private": hidden if observes else [],
                "real_globals": code.needs_real_globals,
                "globals": sorted(code.declared_global),
                "hand_over": [name for name in changed if not is_given or ":" in name]
                + sorted(solution.assigns if solution else ()),
                "refresh": changed if is_given else [],
                "mentions": {
                    name: sorted(blueprint.companions.get(name, ()))
                    for name in sorted(solution.needs if solution else ())
                },
                "wildcards": wildcards,
                "imposes": sorted(_imposed(blueprint, code) if step.role is Role.TEST else ()),
                "reads": sorted((code.needs | blueprint.read_by_helpers) - watched),
                "watched": sorted(watched),
                "described": [sorted(names & used) for names in watch.described],
                "denied": [sorted(names & used) for names in watch.denied],
                "remade": sorted(remade),
                "under_test": sorted(under_test),
                "edited": edited,
                "retyped": sorted(retyped),
                "copied": sorted(copied),
                "may_borrow": is_handed_in,
                "borrow": False,
                "tests_borrow": False,
                "is_last": number == last,
                "resets": sorted(step.resets),
                "keep": [] if step.is_students else sorted(blueprint.given_data),
            }
        )
        files = {}
    return requests


def _uses_any(code: Code) -> bool:
    return bool(re.search(r"\bANY\b", code.python))


def _imposed(blueprint: Blueprint, test: Code) -> frozenset[str]:
    """A constant that a test never uses, or data that it removes, is a trap for stray globals."""
    removed = test.emptied.intersection(blueprint.companions)
    return (test.unused_constants - blueprint.given_data) | removed


def _program(code: Code, volatile: set[str], repeated: frozenset[str] = frozenset()) -> Message:
    return {
        "python": code.python,
        "binds": [sorted(statement.binds) for statement in code.statements],
        "inputs": [sorted(s.reads) if s.form in repeated else [] for s in code.statements],
        "live": [not volatile.isdisjoint(statement.reads) for statement in code.statements],
        "needs": sorted(code.needs),
    }


def _volatile(steps: Sequence[Step]) -> set[str]:
    """Names that may be rebound in the middle of a statement, without `Scope` being told."""
    names = {"eval", "exec", "globals"}
    for step in steps:
        for code in (cell.code for cell in (step.cell, step.as_typed) if cell):
            if step.is_students:
                blocks = (s for s in code.statements if not s.is_definition)
                names.update(code.declared_global, *(s.binds for s in blocks))
                names.update(code.strings if "globals" in code.reads else ())
            elif code.needs_real_globals:
                names.update(re.findall(r"\w+", code.python))
    return names


def _exercises(steps: Sequence[Step]) -> Iterator[tuple[frozenset[str], ...]]:
    """At each step: what the answers under test define, what they read or were passed, and what
    they made anew from its old value."""
    answers = used = remade = frozenset[str]()
    is_tested = False
    for step in steps:
        yield answers, used, remade
        code = step.cell.code
        if step.role is Role.ANSWER and step.cell.kind == "code":
            if is_tested:
                answers = used = remade = frozenset()
                is_tested = False
            remade |= code.assigns & (code.needs - answers)
            answers |= code.assigns
            used |= code.reads | code.strings
        elif not step.is_students and code.needs & answers:
            used |= code.needs | code.strings
        is_tested |= step.role is Role.TEST


def _retyped(blueprint: Blueprint, steps: Sequence[Step]) -> Iterator[set[str]]:
    """The given names that each step reads and that, as typed, the student's lines have made."""
    theirs: set[str] = set()
    for step in steps:
        code = step.cell.code
        if step.is_students:
            if step.part is not None:
                theirs -= blueprint.parts[step.part].code.assigns
            yield set()
            continue
        if step.as_typed:
            theirs |= code.binds - step.as_typed.code.binds
        read = theirs & (code.needs | blueprint.read_by_helpers)
        theirs |= code.assigns if read and not step.as_typed else set()
        yield read


def _copied_classes(steps: Sequence[Step]) -> set[str]:
    """Given classes that the student defined again, changing at most how they print."""
    versions: dict[str, set[str]] = {}
    given = {name for step in steps if step.role is Role.GIVEN for name in step.cell.code.assigns}
    for statement in (statement for step in steps for statement in step.cell.code.statements):
        for name in statement.binds & given:
            versions.setdefault(name, set()).add(statement.essence)
    return {name for name, forms in versions.items() if len(forms) == 1 and "" not in forms}


def notebook_file(blueprint: Blueprint, steps: Sequence[Step]) -> dict[str, str]:
    """The notebook as a file, for cells that run it or read an answer's text."""
    cells = []
    for number, step in enumerate(steps):
        part = None if step.part is None else blueprint.parts[step.part]
        text = part.text_in("en") if part and not step.is_students else step.cell.text
        cell: Message = {"cell_type": step.cell.kind, "id": f"cell-{number}"}
        cell |= {"metadata": part.metadata if part else {}, "source": text.splitlines(True)}
        cells.append(
            cell | {"outputs": [], "execution_count": None} if step.cell.kind == "code" else cell
        )
    notebook = {"cells": cells, "metadata": blueprint.metadata, "nbformat": 4, "nbformat_minor": 5}
    return {f"{blueprint.name}.ipynb": json.dumps(notebook)}


def options_for(blueprint: Blueprint, **settings: object) -> Message:
    defaults = {"learning": False, "protect_data": True, "restore_spark_settings": False, "seed": 0}
    parts = (blueprint.parts[index] for index in blueprint.having(Role.GIVEN, Role.TEST))
    imported = {module for part in parts for module in part.code.modules}
    modules = sorted(m for m in imported if m.partition(".")[0] not in blueprint.written_modules)
    html = "text/html" in blueprint.instructors_code
    answers = (blueprint.parts[index].code for index in blueprint.having(Role.ANSWER))
    counters = sorted({name for code in answers for name in code.declared_global})
    facts = {"name": blueprint.name, "modules": modules, "html": html, "counters": counters}
    return {**defaults, "leaves_files": False, **facts, **settings}
