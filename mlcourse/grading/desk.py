"""Run one person's notebooks on a worker, each in the folder that the one before it left."""

import filecmp
import os
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mlcourse.grading.blueprint import Blueprint
from mlcourse.grading.kernel.given_files import is_database
from mlcourse.grading.key import Key
from mlcourse.grading.outcomes import Message, Outcome, Stop
from mlcourse.grading.rebuild import Step
from mlcourse.grading.requests import notebook_file
from mlcourse.grading.runner import Loss, raised, run_steps
from mlcourse.grading.worker import Worker


@dataclass(frozen=True)
class Desk:
    """Where one notebook runs. Every run of it starts from the same files."""

    worker: Worker
    files: Mapping[str, Path]  # and folders, which may be empty
    leftovers: Path | None = None  # gets the files that a run leaves
    dropped: frozenset[str] = frozenset()  # given files that earlier notebooks took charge of
    is_last: bool = True

    def run(
        self, requests: Sequence[Message | None], options: Message, loss: Loss = raised
    ) -> list[Outcome]:
        start = partial(self.worker.notebook, self.files, self.dropped, options)
        # What the next notebook finds must not depend on whether a test here got a second try.
        again = partial(start, self.leftovers if self.is_last else None)
        seconds = self.worker.limits.notebook_seconds
        return run_steps(
            partial(start, self.leftovers), again, requests, seconds, self._is_doubtful, loss
        )

    def left(self) -> dict[str, Path]:
        """The files and folders that it left, by their path from the working folder."""
        if self.leftovers is None:
            return {}
        working = self.worker.provisions.working_in(self.leftovers)
        return {os.path.relpath(path, working): path for path in self.leftovers.rglob("*")}

    def changed_databases(self) -> set[str]:
        """Of the given ones."""
        given = self.worker.provisions.given
        return {
            name
            for name, path in self.left().items()
            if name in given and is_database(given[name]) and not filecmp.cmp(path, given[name])
        }

    def small_files(self, names: Container[str]) -> dict[str, bytes]:
        """Those of these that it left in the working folder, within the limit on output."""
        found, room = {}, self.worker.limits.output_mb * 2**20
        for name, path in sorted(self.left().items()):
            is_wanted = name in names and not name.startswith("../") and path.is_file()
            if is_wanted and (room := room - path.stat().st_size) >= 0:
                found[name] = path.read_bytes()
        return found

    def _is_doubtful(self, outcome: Outcome) -> bool:
        is_used_jvm = self.worker.provisions.warm_jvm and self.worker.served > 0
        return is_used_jvm and outcome.stop in (Stop.SPARK, Stop.TIME)


def in_turn(
    worker: Worker,
    files: Mapping[str, Path],
    notebooks: Sequence[tuple[Blueprint, Sequence[Step]]],
    keys: Mapping[str, Key],
    scratch: Path,
    keep_last: bool = False,
    keep_databases: bool = False,
) -> Iterator[tuple[Blueprint, Sequence[Step], Desk]]:
    """Each notebook with its desk. Run it, and have its key, before asking for the next."""
    code = (step.cell.code.python for _blueprint, steps in notebooks for step in steps)
    if len(notebooks) > 1 and any("ipynb" in python for python in code):
        for blueprint, steps in notebooks:
            for name, text in notebook_file(blueprint, steps).items():
                (scratch / name).write_text(text)
                files = {**files, name: scratch / name}
    dropped = frozenset[str]()
    for number, (blueprint, steps) in enumerate(notebooks, start=1):
        is_last = number == len(notebooks)
        leftovers = scratch / str(number) if keep_last or not is_last else None
        desk = Desk(worker, files, leftovers, dropped, is_last)
        yield blueprint, steps, desk
        if not is_last:
            dropped |= keys[blueprint.name].rewritten_files
            dropped |= desk.changed_databases() if keep_databases else set()
            restored = worker.provisions.given.keys() - dropped
            files = {name: path for name, path in desk.left().items() if name not in restored}
