"""Test an assignment's tests, on the engine that grades students."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from mlcourse.authoring.samples import filled_in, reference_answers
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.blueprint import Blueprint, Role
from mlcourse.grading.cores import default_jobs
from mlcourse.grading.course import Course
from mlcourse.grading.engine import Engine, Graded
from mlcourse.grading.evidence import diagnose
from mlcourse.grading.results import Mark, Verdict
from mlcourse.grading.submission import Submission
from mlcourse.grading.variants import Variant

MISTAKES_NEEDED, ALTERNATIVES_NEEDED = 2, 1  # for each exercise, once an assignment has variants


@dataclass(frozen=True)
class Verification:
    problems: list[str]
    mistakes: int
    alternatives: int


def verify_all(course: Course, names: Sequence[str]) -> Iterator[tuple[str, Verification]]:
    """Several assignments side by side, one a core."""
    assignments = [Assignment(course, name) for name in names]
    # Reading source/ changes the working folder, which threads share, so it is done first.
    engines = [Engine(assignment, "if available", 1, trusted=True) for assignment in assignments]
    with ThreadPoolExecutor(default_jobs()) as threads:
        try:
            yield from zip(names, threads.map(_verify, engines), strict=True)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _verify(engine: Engine) -> Verification:
    assignment = engine.assignment
    solutions = {i: t for s in assignment.stages.values() for i, t in reference_answers(s).items()}
    rounds = _rounds_of_alternatives(assignment.variants)
    answers = {"blank": {}, "reference": solutions}
    for title, variants in rounds.items():
        answers[title] = solutions | {variant.cell: variant.code for variant in variants}
    with engine:
        graded = grade_answers(engine, answers)
        problems = [
            *(f"the reference fails in {e}" for key in engine.keys.values() for e in key.errors),
            *(f"the reference loses points in {why}" for why in _losses(graded["reference"])),
            *(
                f"a blank earns points in {m.grade_id}"
                for m in _marks(graded["blank"])
                if m.auto_score
            ),
        ]
        for title, variants in rounds.items():
            names = ", ".join(f"{variant.cell}/{variant.slug}" for variant in variants)
            problems += [
                f"with the alternatives {names}, points are lost in {why}"
                for why in _losses(graded[title])
            ]
        for blueprint in assignment.blueprints:
            problems += [*_mistake_problems(engine, blueprint), *_gaps(engine, blueprint)]
    mistakes = sum(variant.kind == "mistake" for variant in assignment.variants)
    return Verification(problems, mistakes, len(assignment.variants) - mistakes)


def grade_answers(engine: Engine, answers: Mapping[str, Mapping[str, str]]) -> dict[str, Graded]:
    """Grade one invented submission for each set of answers, without touching the gradebook."""
    with tempfile.TemporaryDirectory() as scratch:
        submissions = []
        for number, (title, cells) in enumerate(answers.items()):
            folder = Path(scratch, str(number))
            folder.mkdir()
            for name, stages in engine.assignment.stages.items():
                (folder / f"{name}.ipynb").write_text(json.dumps(filled_in(stages, cells)))
            submissions.append(Submission(title, folder))
        return {graded.submission.student: graded for graded in engine.grade(submissions)}


def _rounds_of_alternatives(variants: list[Variant]) -> dict[str, list[Variant]]:
    """Every exercise's first alternative in one notebook, then every second one, and so on."""
    rounds, counts = defaultdict(list), dict[str, int]()
    for variant in variants:
        if variant.kind == "alternative":
            counts[variant.cell] = counts.get(variant.cell, 0) + 1
            rounds[f"alternatives {counts[variant.cell]}"].append(variant)
    return rounds


def _marks(graded: Graded) -> list[Mark]:
    return [mark for exercise in graded.result.exercises for mark in exercise.marks]


def _losses(graded: Graded) -> list[str]:
    if graded.result.unreadable:
        return [f"the whole notebook: {graded.result.unreadable}"]
    lost = [m for m in _marks(graded) if m.verdict in (Verdict.WRONG, Verdict.NOT_ATTEMPTED)]
    return [f"{mark.grade_id}: {mark.detail}" for mark in lost] + graded.result.review


def _mistake_problems(engine: Engine, blueprint: Blueprint) -> Iterator[str]:
    mistakes, key = engine.mistakes[blueprint.name], engine.keys[blueprint.name]
    for mistake in mistakes:
        name = f"the mistake {mistake.cell}/{mistake.slug}"
        named = [
            {found.slug for found in diagnose(test, evidence, key.expected[test], mistakes)}
            for test, evidence in mistake.evidence.items()
        ]
        if not named:
            yield f"{name} keeps its points"
        elif not any(mistake.slug in slugs for slugs in named):
            yield f"{name} loses points, but no hidden check observes it, so it cannot be diagnosed"
        elif others := set().union(*named) - {mistake.slug}:
            yield f"{name} cannot be told from {', '.join(sorted(others))}"


def _gaps(engine: Engine, blueprint: Blueprint) -> Iterator[str]:
    variants = engine.assignment.variants
    for index, expected in engine.keys[blueprint.name].expected.items():
        part = blueprint.parts[index]
        if variants and part.points and not expected.observations:
            yield f"{part.grade_id} has no hidden check.like_reference"
    for index in blueprint.having(Role.ANSWER) if variants else ():
        part = blueprint.parts[index]
        kinds = [variant.kind for variant in variants if variant.cell == part.grade_id]
        is_short = (
            kinds.count("mistake") < MISTAKES_NEEDED
            or kinds.count("alternative") < ALTERNATIVES_NEEDED
        )
        if part.points is None and is_short:
            yield f"{part.grade_id} needs {MISTAKES_NEEDED} known mistakes and a valid alternative"
