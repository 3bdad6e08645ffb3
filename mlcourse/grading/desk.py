"""Run one person's notebooks on a worker, each in the folder that the one before it left."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mlcourse.grading.blueprint import Blueprint
from mlcourse.grading.files import list_files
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
    leftovers: Path | None = None  # gets the files that the last run leaves

    def run(
        self, requests: Sequence[Message | None], options: Message, loss: Loss = raised
    ) -> list[Outcome]:
        start = partial(self.worker.notebook, self.files, options, self.leftovers)
        seconds = self.worker.limits.notebook_seconds
        return run_steps(start, requests, seconds, self._is_doubtful, loss)

    def small_files(self, names: Container[str]) -> dict[str, bytes]:
        """Those of these that the last run left, as far as the limit on output allows."""
        found, room = {}, self.worker.limits.output_mb * 2**20
        for name, path in list_files(self.leftovers, []).items() if self.leftovers else ():
            if name in names and (room := room - path.stat().st_size) >= 0:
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
) -> Iterator[tuple[Blueprint, Sequence[Step], Desk]]:
    """Each notebook with its desk. Run it, and have its key, before asking for the next."""
    code = (step.cell.code.python for _blueprint, steps in notebooks for step in steps)
    if len(notebooks) > 1 and any("ipynb" in python for python in code):
        for blueprint, steps in notebooks:
            for name, text in notebook_file(blueprint, steps).items():
                (scratch / name).write_text(text)
                files = {**files, name: scratch / name}
    restored = set(worker.provisions.given)
    for number, (blueprint, steps) in enumerate(notebooks, start=1):
        leftovers = scratch / str(number) if number < len(notebooks) or keep_last else None
        yield blueprint, steps, Desk(worker, files, leftovers)
        if leftovers:
            restored -= keys[blueprint.name].rewritten_files
            paths = (path for path in leftovers.rglob("*") if "__pycache__" not in path.parts)
            left = {path.relative_to(leftovers).as_posix(): path for path in paths}
            files = {name: path for name, path in left.items() if name not in restored}
