"""Score one student's notebooks in order, each on the files that the earlier ones left."""

from collections.abc import Mapping, Sequence
from itertools import islice
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcourse.grading.attempts import run_and_score, run_as_typed
from mlcourse.grading.autograded import linked_images
from mlcourse.grading.blueprint import Blueprint, Role
from mlcourse.grading.desk import Desk, in_turn
from mlcourse.grading.key import Key
from mlcourse.grading.rebuild import Step, rebuild
from mlcourse.grading.scoring import Scored
from mlcourse.grading.submission import Found
from mlcourse.grading.worker import Worker


def score_all(
    worker: Worker,
    files: Mapping[str, Path],
    blueprints: Sequence[Blueprint],
    found: Mapping[str, Found],
    keys: Mapping[str, Key],
    catalogues: Mapping[str, Mapping[str, str]],
) -> tuple[list[Scored], dict[str, bytes]]:
    """Also gives the images that the code saved and the prose shows."""
    rebuilt = [
        (blueprint, rebuild(blueprint, found[blueprint.name].match)) for blueprint in blueprints
    ]
    shown = {name for _blueprint, steps in rebuilt for name in linked_images(steps)}

    def scored(blueprint: Blueprint, steps: Sequence[Step], desk: Desk) -> Scored:
        work, key = found[blueprint.name], keys[blueprint.name]
        return run_and_score(blueprint, steps, desk, work, key, catalogues[work.match.language])

    notebooks = []
    with TemporaryDirectory(prefix="mlcourse-") as scratch:
        turns = in_turn(worker, files, rebuilt, keys, Path(scratch), keep_last=bool(shown))
        for blueprint, steps, desk in turns:
            notebooks.append(scored(blueprint, steps, desk))
        images = desk.small_files(shown)
    if not (doubtful := _may_lack_files(notebooks)):
        return notebooks, images
    with TemporaryDirectory(prefix="mlcourse-") as scratch:
        turns = in_turn(worker, files, rebuilt, keys, Path(scratch))
        for number, (blueprint, steps, desk) in enumerate(islice(turns, doubtful[-1] + 1)):
            if number in doubtful:
                again = scored(blueprint, steps, desk)
                notebooks[number] = max(notebooks[number], again, key=attrgetter("points"))
            if number < doubtful[-1]:
                run_as_typed(blueprint, steps, desk, keys[blueprint.name])
    return notebooks, images


def _may_lack_files(notebooks: Sequence[Scored]) -> list[int]:
    """Those with a failed test, after one whose given cells may have saved other files than the
    student saw: they ran on a clean copy of the data, or not as they were typed."""
    parted = (
        number
        for number, scored in enumerate(notebooks)
        for step, outcome in zip(scored.attempt.steps, scored.attempt.outcomes, strict=True)
        if step.as_typed or (step.role is Role.GIVEN and outcome.diverged)
    )
    later = range(next(parted, len(notebooks)) + 1, len(notebooks))
    return [number for number in later if notebooks[number].evidence]
