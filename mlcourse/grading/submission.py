"""A student's folder in submitted/, which is only ever read."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlcourse.grading.blueprint import Blueprint
from mlcourse.grading.files import digest, list_files
from mlcourse.grading.matching import Match, match
from mlcourse.grading.notebooks import (
    MAX_BYTES,
    RECOGNISED,
    Cell,
    Unreadable,
    read_notebook,
    shared_answers,
    shared_text,
)
from mlcourse.i18n import _

if TYPE_CHECKING:  # students rehearse without nbgrader, which a Course needs
    from mlcourse.grading.course import Course

MAX_FILES = 10_000
_LITTER = (".ipynb_checkpoints", "__pycache__", "*.pyc", "__MACOSX", "._*", ".DS_Store")
_TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class Found:
    match: Match
    doubt: str = ""


@dataclass(frozen=True)
class Submission:
    student: str
    folder: Path
    ignore: tuple[str, ...] = ()

    @classmethod
    def of(cls, course: "Course", student: str, assignment: str) -> "Submission":
        submission = cls(
            student, course.submitted(student, assignment), (*course.directory.ignore,)
        )
        submission.digest  # noqa: B018  (now: a file replaced during grading then counts as changed)
        return submission

    @cached_property
    def files(self) -> dict[str, Path]:
        return list_files(self.folder, _LITTER + self.ignore)

    @cached_property
    def digest(self) -> str:
        try:
            return digest(self.files)
        except OSError as error:
            return str(error)

    @property
    def other_files(self) -> dict[str, Path]:
        return {name: path for name, path in self.files.items() if path.suffix != ".ipynb"}

    def timestamp(self) -> datetime | None:
        from nbgrader.utils import parse_utc

        text = (
            self.files[_TIMESTAMP].read_bytes()[:200].strip() if _TIMESTAMP in self.files else b""
        )
        try:
            return parse_utc(text.decode("utf-8-sig")) if text else None
        except (ValueError, OverflowError):
            raise Unreadable(_("timestamp.txt does not hold a date")) from None

    def notebooks(
        self, blueprints: Sequence[Blueprint], limit_mb: int, given: Container[str] = ()
    ) -> dict[str, Found]:
        """The student's version of each notebook, recognised by its content."""
        own = {name: path for name, path in self.files.items() if name not in given}
        if (
            sum(path.stat().st_size for path in own.values()) > limit_mb * 2**20
            or len(own) > MAX_FILES
        ):
            problem = _("it is over the limit of {size} MB (submission_mb) or {files} files")
            raise Unreadable(problem.format(size=limit_mb, files=MAX_FILES))
        candidates: dict[str, dict[str, Match]] = {blueprint.name: {} for blueprint in blueprints}
        problems = {}
        for name, path in own.items():
            if ".ipynb" not in name.lower() and path.suffix.lower() not in (".json", ""):
                continue
            try:
                with path.open("rb") as file:
                    cells = read_notebook(file.read(MAX_BYTES + 1))
                blueprint = recognise(cells, path.stem, blueprints)
                candidates[blueprint.name][name] = match(blueprint, cells)
            except (Unreadable, OSError) as error:
                problems[name] = f"{name}: {error}"
        if not any(candidates.values()):
            names = ", ".join(name for name in list(self.files)[:5] if name != _TIMESTAMP)
            empty = _("there is no notebook, only {names}") if names else _("the folder is empty")
            raise Unreadable("; ".join(list(problems.values())[:5]) or empty.format(names=names))
        return {b.name: _choose(b, candidates[b.name], problems) for b in blueprints}


def recognise(cells: list[Cell], stem: str, blueprints: Sequence[Blueprint]) -> Blueprint:
    ranked = []
    for blueprint in blueprints:
        text = max(shared_text(cells, edition) for edition in blueprint.editions.values())
        answers = shared_answers(cells, blueprint.editions["en"])
        is_named = stem.casefold() == blueprint.name.casefold()
        if max(text, answers) >= RECOGNISED or (is_named and _answers_only(cells, blueprint)):
            ranked.append((2 * text + answers + is_named / 2, blueprint))
    if not ranked:
        raise Unreadable(_("it is not a notebook of this assignment"))
    return max(ranked, key=lambda pair: pair[0])[1]


def _answers_only(cells: list[Cell], blueprint: Blueprint) -> bool:
    """The right file name is not enough: students hand in last week's work by mistake."""
    asked_for = frozenset().union(*blueprint.exports.values())
    ours = {part.grade_id for part in blueprint.parts}
    is_foreign = any(cell.is_answer and cell.grade_id not in ours for cell in cells)
    return not is_foreign and any(cell.code.assigns & asked_for for cell in cells)


def _choose(
    blueprint: Blueprint, versions: Mapping[str, Match], problems: Mapping[str, str]
) -> Found:
    expected = f"{blueprint.name}.ipynb"
    broken = "; ".join(problem for name, problem in problems.items() if ".ipynb" in name)
    if not versions:
        doubt = f"{expected} was not handed in" + (f" ({broken})" if broken else "")
        return Found(match(blueprint, []), doubt)
    answers = {n: {(i, m.answer_text(i)) for i in m.answers} for n, m in versions.items()}
    best = max(versions, key=lambda name: (len(answers[name]), name == expected))
    if rivals := [name for name in versions if not answers[name] <= answers[best]]:
        if best == expected:
            return Found(versions[best])
        doubt = f"{best} and {rivals[0]} hold different answers: remove one and grade again"
        return Found(versions[best], doubt)
    if expected in problems or (broken and not answers[best]):
        return Found(versions[best], f"{best} was graded, but {broken}")
    return Found(versions[best])
