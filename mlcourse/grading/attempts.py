"""Run and score one student's notebook, giving it a second try where the fault may be ours."""

import re
from collections.abc import Mapping, Sequence

from mlcourse.grading.blueprint import Blueprint
from mlcourse.grading.desk import Desk
from mlcourse.grading.evidence import points, weigh
from mlcourse.grading.key import Key
from mlcourse.grading.outcomes import Outcome
from mlcourse.grading.rebuild import Step
from mlcourse.grading.requests import options_for, requests_for
from mlcourse.grading.runner import as_typed, raised
from mlcourse.grading.scoring import Attempt, Scored, score
from mlcourse.grading.submission import Found

_REACHES_INTO_JVM = re.compile(r"_jvm|_gateway|_jsc|_jsparkSession|_jdf|py4j|PYSPARK_GATEWAY")


def run_and_score(
    blueprint: Blueprint,
    steps: Sequence[Step],
    desk: Desk,
    found: Found,
    key: Key,
    catalogue: Mapping[str, str],
) -> Scored:
    requests = requests_for(blueprint, steps, key.changes)

    def loss(number: int, outcome: Outcome) -> float:
        test = steps[number].part
        if test not in key.expected or not (maximum := blueprint.parts[test].points):
            return raised(number, outcome)
        expected = key.expected[test]
        return 1 - points(outcome, expected, weigh(outcome, expected), maximum) / maximum

    def attempt(restore_spark_settings: bool) -> Scored:
        options = options_for(
            blueprint, protect_data=key.is_solved, restore_spark_settings=restore_spark_settings
        )
        outcomes = desk.run(requests, options, loss)
        tried = Attempt(blueprint, found.match, list(steps), outcomes, found.doubt)
        return score(tried, key, catalogue)

    scored = attempt(restore_spark_settings=False)
    if scored.evidence and any(outcome.spark_changed for outcome in scored.attempt.outcomes):
        # The student's Spark settings may suit their answer, or may have broken a test.
        scored = best_of(scored, attempt(restore_spark_settings=True), key, catalogue)
    _retire_if_reached_into(steps, desk)
    return scored


def best_of(first: Scored, second: Scored, key: Key, catalogue: Mapping[str, str]) -> Scored:
    """The first run of a notebook, with the tests that did better in the second."""
    for index, number in first.attempt.tests.items():
        if (second.marks[index].auto_score or 0) > (first.marks[index].auto_score or 0):
            first.attempt.outcomes[number] = second.attempt.outcomes[number]
    return score(first.attempt, key, catalogue)


def run_as_typed(blueprint: Blueprint, steps: Sequence[Step], desk: Desk, key: Key) -> None:
    """Only for the files that it leaves."""
    requests = as_typed(requests_for(blueprint, steps, key.changes), tests_borrow=True)
    desk.run(requests, options_for(blueprint, protect_data=key.is_solved))
    _retire_if_reached_into(steps, desk)


def _retire_if_reached_into(steps: Sequence[Step], desk: Desk) -> None:
    if not desk.worker.provisions.warm_jvm:
        return
    code = [step.cell.text for step in steps if step.is_students]
    modules = (path for path in desk.files.values() if path.suffix == ".py" and path.is_file())
    code += [path.read_text(errors="replace") for path in modules]
    if any(map(_REACHES_INTO_JVM.search, code)):
        desk.worker.retire()
