"""Score one student's notebooks in order, each on the files that the earlier ones left."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from mlcourse.grading.attempts import best_of, run_and_score, run_as_typed
from mlcourse.grading.autograded import linked_images
from mlcourse.grading.blueprint import Blueprint, Role
from mlcourse.grading.desk import Desk, in_turn
from mlcourse.grading.key import Key
from mlcourse.grading.rebuild import Step, rebuild
from mlcourse.grading.scoring import Scored
from mlcourse.grading.submission import Found
from mlcourse.grading.worker import Worker

_MAY_SAVE = re.compile(r"\b(to_\w+|save\w*|dump|write\w*)\b")


def score_all(
    worker: Worker,
    files: Mapping[str, Path],
    blueprints: Sequence[Blueprint],
    found: Mapping[str, Found],
    keys: Mapping[str, Key],
    catalogues: Mapping[str, Mapping[str, str]],
) -> tuple[list[Scored], dict[str, bytes]]:
    """Also gives the images that the code saved and the prose shows.

    A notebook that fails a test, and may have found other files than the student did, gets a second
    try on what the earlier ones leave when they run as in Jupyter.
    """
    rebuilt = [
        (blueprint, rebuild(blueprint, found[blueprint.name].match)) for blueprint in blueprints
    ]
    shown = {name for _blueprint, steps in rebuilt for name in linked_images(steps)}

    def scored(
        blueprint: Blueprint, steps: Sequence[Step], desk: Desk, earlier: Scored | None = None
    ) -> Scored:
        work, key = found[blueprint.name], keys[blueprint.name]
        catalogue = catalogues[work.match.language]
        latest = run_and_score(blueprint, steps, desk, work, key, catalogue)
        if earlier is None:
            return latest
        better, worse = sorted((earlier, latest), key=attrgetter("points"), reverse=True)
        return best_of(better, worse, key, catalogue)

    notebooks: list[Scored] = []
    doubtful, has_parted = [], False
    with TemporaryDirectory(prefix="mlcourse-") as scratch:
        turns = in_turn(worker, files, rebuilt, keys, Path(scratch), keep_last=bool(shown))
        for blueprint, steps, desk in turns:
            first = scored(blueprint, steps, desk)
            if has_parted and first.evidence:
                doubtful.append(len(notebooks))
            notebooks.append(first)
            has_parted = has_parted or _saved_other_files(first) or bool(desk.changed_databases())
        images = desk.small_files(shown)
    if not doubtful:
        return notebooks, images
    with TemporaryDirectory(prefix="mlcourse-") as scratch:
        turns = in_turn(worker, files, rebuilt, keys, Path(scratch), keep_databases=True)
        for number, (blueprint, steps, desk) in enumerate(islice(turns, doubtful[-1] + 1)):
            if number in doubtful:
                notebooks[number] = scored(blueprint, steps, desk, notebooks[number])
            if number < doubtful[-1]:
                run_as_typed(blueprint, steps, desk, keys[blueprint.name])
    return notebooks, images


def _saved_other_files(scored: Scored) -> bool:
    """It may have, if a cell ran on other data than in Jupyter, or not as it was typed."""
    return any(
        step.as_typed or (outcome.diverged and _may_save(step))
        for step, outcome in zip(scored.attempt.steps, scored.attempt.outcomes, strict=True)
    )


def _may_save(step: Step) -> bool:
    return step.role is not Role.TEST or bool(_MAY_SAVE.search(step.cell.text))
