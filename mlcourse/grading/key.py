"""The answer key: what the reference solution and the known mistakes do in the tests."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from mlcourse.errors import CourseError
from mlcourse.grading.blueprint import Blueprint, Part, Role
from mlcourse.grading.evidence import Evidence, Expectation, KnownMistake, points, weigh
from mlcourse.grading.kernel.given_files import FILE_PREFIX
from mlcourse.grading.notebooks import Cell
from mlcourse.grading.outcomes import Message, Observation, Outcome
from mlcourse.grading.rebuild import Step, reference_steps
from mlcourse.grading.requests import options_for, requests_for
from mlcourse.grading.variants import Variant

Run = Callable[[Sequence[Message | None], Message], list[Outcome]]


@dataclass(frozen=True)
class Key:
    expected: dict[int, Expectation]
    changes: dict[int, list[str]]
    modules: list[str]  # imported on the way, so worth importing once for everybody
    is_solved: bool  # False where source/ has tests but no solutions
    errors: list[str]  # in cells that are not tests

    @property
    def rewritten_files(self) -> set[str]:
        """Given files that the reference solution writes, and which are therefore the student's."""
        names = (name for changed in self.changes.values() for name in changed)
        return {name.removeprefix(FILE_PREFIX) for name in names if name.startswith(FILE_PREFIX)}


def make_key(blueprint: Blueprint, run: Run) -> Key:
    requests = requests_for(blueprint, reference_steps(blueprint), {})
    # Students get another seed, so `verify` notices a test that depends on chance.
    outcomes = run(requests, options_for(blueprint, learning=True, seed=1))
    answers = [blueprint.parts[index] for index in blueprint.having(Role.ANSWER)]
    is_solved = any(part.solution != part.cell.text for part in answers) and not any(
        error.kind == "NotImplementedError" for outcome in outcomes for error in outcome.errors
    )
    errors = [
        f"{part.grade_id or part.cell.id}: {_failure(outcome)}"
        for part, outcome in zip(blueprint.parts, outcomes, strict=True)
        if part.role is not Role.TEST and not outcome.is_clean
    ]
    expected = {}
    for index in blueprint.having(Role.TEST):
        part, outcome = blueprint.parts[index], outcomes[index]
        if not outcome.is_clean and "like_reference(" in part.cell.text:
            raise CourseError(
                f"The reference solution of {blueprint.name} fails its test {part.grade_id}, so "
                f"there is nothing to grade against.\n"
                + "\n".join([*errors[:2], _failure(outcome)])
            )
        failure = _failure(outcome) if is_solved else ""
        expected[index] = Expectation(outcome.observations, failure, _is_credit(outcome, part))
    changes = {index: outcome.changed for index, outcome in enumerate(outcomes) if outcome.changed}
    modules = [module for outcome in outcomes for module in outcome.modules]
    return Key(expected, changes, modules, is_solved, errors)


def _failure(outcome: Outcome) -> str:
    if outcome.stop is not None:
        return f"stopped ({outcome.stop})"
    if outcome.errors:
        return f"{outcome.errors[0].kind}: {outcome.errors[0].text[:500]}"
    return "" if outcome.finished else "not reached in time"


def _is_credit(outcome: Outcome, part: Part) -> bool:
    """A cell may end in a number by accident; real credit is full for the reference."""
    return outcome.value is not None and abs(outcome.value - (part.points or 0)) < 1e-9


def find_mistakes(
    blueprint: Blueprint, key: Key, variants: Sequence[Variant], run: Run
) -> list[KnownMistake]:
    """Run each mistake with its own tests, all in one pass through the reference solution."""
    reference = reference_steps(blueprint)
    steps: list[Step] = []
    trials: list[tuple[Variant, range]] = []
    for index, part in enumerate(blueprint.parts):
        for variant in variants:
            if variant.kind == "mistake" and variant.cell == part.grade_id:
                start = len(steps)
                steps.append(Step(Role.ANSWER, Cell("code", variant.code), index))
                steps += [reference[i] for i in blueprint.up_to_tests(index)]
                trials.append((variant, range(start, len(steps))))
        if part.role is not Role.TEST or part.code.binds & blueprint.given_data:
            steps.append(reference[index])
    if not trials:
        return []
    steps = steps[: trials[-1][1].stop]
    outcomes = run(requests_for(blueprint, steps, key.changes), options_for(blueprint))
    tried = {number for _variant, numbers in trials for number in numbers}
    for number, outcome in enumerate(outcomes):
        if not outcome.finished and (outcome.stop is None or number not in tried):
            raise CourseError(
                f"The known mistakes of {blueprint.name} could not all be run: the reference "
                f"solution between them was {_failure(outcome)}. Try again; if it recurs, look "
                "for a mistake that never ends or that breaks Spark."
            )
    mistakes = []
    for variant, numbers in trials:
        lost = {}
        for number in numbers:
            if (test := steps[number].part) in key.expected:
                evidence = weigh(outcomes[number], key.expected[test])
                maximum = blueprint.parts[test].points or 0
                if points(outcomes[number], key.expected[test], evidence, maximum) < maximum:
                    lost[test] = evidence
        mistakes.append(KnownMistake(variant.cell, variant.slug, lost))
    return mistakes


def to_json(keys: dict[str, Key], mistakes: dict[str, list[KnownMistake]]) -> str:
    return json.dumps({"keys": keys, "mistakes": mistakes}, default=asdict)


def from_json(text: str) -> tuple[dict[str, Key], dict[str, list[KnownMistake]]]:
    record = json.loads(text)
    keys = {}
    for name, key in record["keys"].items():
        for expected in key["expected"].values():
            seen = expected["observations"]
            expected["observations"] = {label: Observation(**seen[label]) for label in seen}
        key["expected"] = {int(i): Expectation(**e) for i, e in key["expected"].items()}
        key["changes"] = {int(index): names for index, names in key["changes"].items()}
        keys[name] = Key(**key)
    mistakes = {
        name: [
            KnownMistake(
                m["cell"], m["slug"], {int(i): Evidence(**e) for i, e in m["evidence"].items()}
            )
            for m in found
        ]
        for name, found in record["mistakes"].items()
    }
    return keys, mistakes
