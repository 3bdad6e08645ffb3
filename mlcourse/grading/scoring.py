"""From a notebook's outcomes to its marks: a pure function, which runs no student's code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from mlcourse.grading import explain
from mlcourse.grading.blueprint import Blueprint, Part, Role
from mlcourse.grading.evidence import Evidence, points, weigh
from mlcourse.grading.key import Key
from mlcourse.grading.matching import Match
from mlcourse.grading.outcomes import Error, Outcome
from mlcourse.grading.rebuild import Step
from mlcourse.grading.results import Exercise, Mark, Verdict
from mlcourse.i18n import _, speaking


@dataclass
class Attempt:
    """One student's run of one notebook."""

    blueprint: Blueprint
    match: Match
    steps: list[Step]
    outcomes: list[Outcome]
    doubt: str = ""  # a reason for a person to confirm every mark

    @cached_property
    def tests(self) -> dict[int, int]:
        """The step of each test."""
        steps = enumerate(self.steps)
        return {s.part: n for n, s in steps if s.role is Role.TEST and s.part is not None}


@dataclass
class Scored:
    attempt: Attempt
    exercises: list[Exercise] = field(default_factory=list)
    marks: dict[int, Mark] = field(default_factory=dict)  # by part
    evidence: dict[int, Evidence] = field(default_factory=dict)  # of the tests that were failed
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)

    @property
    def points(self) -> float:
        """At most: a mark that waits for a person may be full."""
        marks = self.marks.values()
        return sum(m.max_score if m.auto_score is None else m.auto_score for m in marks)


def score(attempt: Attempt, key: Key, catalogue: Mapping[str, str]) -> Scored:
    scored = Scored(attempt, review=[attempt.doubt] if attempt.doubt else [])
    with speaking(attempt.match.language):
        for index, part in enumerate(attempt.blueprint.parts):
            is_orphan = part.role is Role.TEST and not scored.exercises
            if part.role in (Role.ANSWER, Role.TASK) or is_orphan:
                scored.exercises.append(_exercise(attempt, index))
            if part.points is None:
                continue
            exercise = scored.exercises[-1]
            if part.role is Role.TEST:
                # Several answers may stand above their tests.
                attempted = attempt.blueprint.answer_under_test(index) in attempt.match.answers
                mark = _test_mark(scored, index, key, catalogue, attempted or exercise.attempted)
            elif exercise.attempted:
                mark = Mark(part.grade_id, part.points, None, Verdict.BY_HAND)
            else:
                mark = Mark(part.grade_id, part.points, 0.0, Verdict.NOT_ATTEMPTED)
            if attempt.doubt:
                mark.auto_score = None
            exercise.marks.append(mark)
            scored.marks[index] = mark
        for step, outcome in zip(attempt.steps, attempt.outcomes, strict=True):
            scored.notes += explain.troubled_cell(step, outcome, attempt.steps)
    scored.notes = list(dict.fromkeys(scored.notes))[:20]
    return scored


def _exercise(attempt: Attempt, index: int) -> Exercise:
    part, match = attempt.blueprint.parts[index], attempt.match
    template = part.text_in(match.language) if part.role is Role.ANSWER else ""
    return Exercise(
        notebook=attempt.blueprint.name,
        grade_id=part.grade_id or f"cell-{index + 1}",
        title=attempt.blueprint.title(index, match.language),
        kind=part.cell.kind,
        answer=match.answer_text(index) or template,
        template=template,
        attempted=index in match.answers or part.role is not Role.ANSWER,
    )


def _test_mark(
    scored: Scored, index: int, key: Key, catalogue: Mapping[str, str], attempted: bool
) -> Mark:
    attempt = scored.attempt
    part, expected = attempt.blueprint.parts[index], key.expected[index]
    outcome = attempt.outcomes[attempt.tests[index]]
    maximum = part.points or 0.0
    evidence = weigh(outcome, expected)
    earned = points(outcome, expected, evidence, maximum)
    # Where the reference fails, the student was meant to fill something in, such as their name.
    if earned and outcome.borrowed and not expected.failure:
        names = ", ".join(outcome.borrowed)[:200]
        return _by_hand(scored, part, f"it passes only with the student's own version of {names}")
    if outcome.is_clean and not evidence.failed and abs(earned - maximum) < 1e-9:
        return Mark(part.grade_id, maximum, maximum, Verdict.RIGHT)

    mark = Mark(part.grade_id, maximum, earned, Verdict.WRONG)
    mark.detail = explain.for_instructor(outcome, evidence)
    is_stub = outcome.errors and all(e.kind == "NotImplementedError" for e in outcome.errors)
    if not earned and (is_stub or not attempted):
        mark.verdict = Verdict.NOT_ATTEMPTED
        if attempted:
            mark.messages = [_("The line `raise NotImplementedError()` is still being run.")]
        return mark
    asked_for = frozenset().union(*attempt.blueprint.exports.values())
    mark.messages = explain.failed_test(
        part, outcome, expected, evidence, attempt.steps, asked_for, catalogue
    )
    scored.evidence[index] = evidence
    if expected.failure:
        doubt = f"the reference solution fails it too ({expected.failure})"
    elif earned > maximum:
        doubt = f"it gave {earned:g} points, more than its {maximum:g}"
    elif not outcome.finished and outcome.stop is None:
        doubt = "the notebook used up its time or crashed too often before it"
    elif not key.errors and (cell := _failed_set_up(attempt, index)):
        doubt = f"the given cell {cell} failed, though it uses no answer (try --force first)"
    elif module := _missing_module(attempt, index):
        doubt = f"the answer needs the module {module}, which the grader lacks"
    else:
        return mark
    return _by_hand(scored, part, doubt, mark.detail)


def _by_hand(scored: Scored, part: Part, doubt: str, detail: str = "") -> Mark:
    scored.review.append(f"{part.grade_id} needs a score by hand: {doubt}")
    return Mark(part.grade_id, part.points or 0.0, None, Verdict.BY_HAND, detail=detail)


def _failed_set_up(attempt: Attempt, test: int) -> str:
    for step, outcome in zip(attempt.steps[: attempt.tests[test]], attempt.outcomes, strict=False):
        if step.part in attempt.blueprint.independent and not outcome.is_clean:
            return step.cell.grade_id or f"number {(step.part or 0) + 1}"
    return ""


def _missing_module(attempt: Attempt, test: int) -> str:
    """A library that the student imported and may well have, if its absence failed this test."""
    imported = {m.partition(".")[0] for s in attempt.steps for m in s.cell.code.modules}
    unbound: dict[str, str] = {}  # name -> the module that it failed for lack of

    def cause(error: Error) -> str:
        if error.kind == "NameError":
            return unbound.get(error.name) or unbound.get("*", "")
        is_lacking = error.kind == "ModuleNotFoundError" and error.step >= 0
        return error.name if is_lacking and error.name in imported - {"google"} else ""

    number = attempt.tests[test]
    for step, outcome in zip(attempt.steps[:number], attempt.outcomes, strict=False):
        for error in filter(cause, outcome.errors):
            for statement in step.cell.code.statements[error.statement : error.statement + 1]:
                unbound |= dict.fromkeys(statement.binds, cause(error))
    return next(filter(None, map(cause, attempt.outcomes[number].errors)), "")
