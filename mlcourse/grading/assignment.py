"""An assignment as the grader needs it, read from source/ with the course's own settings."""

import copy
import logging
import os
import site
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from traitlets.utils.importstring import import_item

from mlcourse import datasets
from mlcourse.errors import CourseError
from mlcourse.grading.blueprint import Blueprint, build_blueprint
from mlcourse.grading.course import Course
from mlcourse.grading.files import digest, list_files
from mlcourse.grading.limits import Limits
from mlcourse.grading.notebooks import Cell, Unreadable, cell_from, read_notebook
from mlcourse.grading.sandbox import PACKAGE
from mlcourse.grading.variants import PRIVATE_FOLDER, Variant, read_variants
from mlcourse.grading.workspace import Provisions
from mlcourse.i18n import LANGUAGES, read_catalogue

_SPARK_SIGNS = ("pyspark", "mlcourse.spark", "load_spark", "import spark")
_OWN_JVM_SIGNS = ("spark.jars", "PYSPARK_SUBMIT_ARGS", "extraClassPath")


@dataclass(frozen=True)
class Stages:
    """One notebook on its way through `nbgrader generate_assignment`."""

    solutions: dict[str, str]
    master: NotebookNode  # as the gradebook knows it: stubs and hidden tests
    released: list[str]


class Assignment:
    def __init__(self, course: Course, name: str, as_released: bool = False) -> None:
        course.require(name)
        self._paths = course.released_notebooks(name) if as_released else course.notebooks(name)
        self.course, self.name, self.folder = course, name, course.source(name)
        timeout = preprocessors.Execute(config=course.config).timeout
        self.limits = Limits.from_config(course.config.get("Limits", {}), timeout)

    @cached_property
    def stages(self) -> dict[str, Stages]:
        return {path.stem: self._stages(path) for path in self._paths}

    @cached_property
    def blueprints(self) -> list[Blueprint]:
        marks = preprocessors.ClearHiddenTests(config=self.course.config)
        blueprints = []
        for name, stages in self.stages.items():
            folders = {code: self.course.release(self.name, code) for code in LANGUAGES}
            editions = {code: _cells(folder / f"{name}.ipynb") for code, folder in folders.items()}
            earlier = editions.pop("en")
            blueprints.append(
                build_blueprint(
                    name,
                    stages.master,
                    stages.solutions,
                    stages.released,
                    {code: cells for code, cells in editions.items() if cells},
                    earlier,
                    (marks.begin_test_delimeter, marks.end_test_delimeter),
                )
            )
        return blueprints

    @cached_property
    def variants(self) -> list[Variant]:
        variants = read_variants(self.folder)
        answers = {grade_id for stages in self.stages.values() for grade_id in stages.solutions}
        if unknown := sorted({variant.cell for variant in variants} - answers):
            raise CourseError(f"{self.name} has variants of {unknown[0]}, but no such answer cell.")
        return variants

    @cached_property
    def catalogues(self) -> dict[str, dict[str, str]]:
        return {c: read_catalogue(self.folder / PRIVATE_FOLDER / f"{c}.po") for c in LANGUAGES}

    @cached_property
    def source_files(self) -> dict[str, Path]:
        """The files beside the notebooks, which students get too."""
        ignore = [*self.course.directory.ignore, PRIVATE_FOLDER, "*.ipynb"]
        return list_files(self.folder, ignore, follow_links=True)

    @cached_property
    def data_files(self) -> dict[str, Path | None]:
        return datasets.real_files(self._datasets)

    @cached_property
    def provisions(self) -> Provisions:
        course = self.course
        code = [part.code for blueprint in self.blueprints for part in blueprint.parts]
        helpers = [
            p.read_text(errors="replace") for p in self.source_files.values() if p.suffix == ".py"
        ]
        text = "\n".join([*(cell.python for cell in code), *helpers])
        spark = any(sign in text for sign in _SPARK_SIGNS)
        modules = {module for cell in code for module in cell.modules}
        local = {Path(name).parts[0].removesuffix(".py") for name in self.source_files}
        modules = {module for module in modules if module.partition(".")[0] not in local}
        if spark:
            modules.add("pyspark.sql")
        if "pandas" in modules and ".plot" in text:  # which imports these only when it is called
            modules |= {"matplotlib.pyplot", "pandas.plotting._matplotlib"}
        working = course.autograded("student", self.name)
        working = (
            working if working.is_relative_to(course.root) else course.root / "graded/student/work"
        )
        named = self._named_paths({string for cell in code for string in cell.strings}, working)
        editable = Autograde(course.directory, config=course.config).exclude_overwriting
        return Provisions(
            working_folder=working.relative_to(course.root),
            given={
                n: p for n, p in self.source_files.items() if n not in editable.get(self.name, [])
            },
            data={path.name: path for path in self.data_files.values() if path},
            links={
                str(p.relative_to(course.root)): p for p in named if p.is_relative_to(course.root)
            },
            readable=(*named, *(course.root / path for path in self.limits.readable)),
            private=course.private_paths(),
            modules=tuple(sorted(modules)),
            datasets=tuple(self._datasets),
            spark=spark,
            warm_jvm=spark and self.limits.warm_jvm and not any(s in text for s in _OWN_JVM_SIGNS),
        )

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a grade depends on, but for the submission: tests, data and environment."""
        files = list_files(self.folder, ["__pycache__", ".ipynb_checkpoints"], True)
        package = list_files(PACKAGE, ["__pycache__", "material", "classroom", "authoring", "cli"])
        installed = [sorted(os.listdir(p)) for p in site.getsitepackages() if os.path.isdir(p)]
        outside = [
            (name, path.stat().st_size, path.stat().st_mtime_ns)
            for root in self.provisions.readable
            for name, path in (
                {root.name: root} if root.is_file() else list_files(root, ["__pycache__"])
            ).items()
        ]
        return digest(
            files | {f"mlcourse/{name}": path for name, path in package.items()},
            [(p.cell.text, p.solution, p.released) for b in self.blueprints for p in b.parts],
            sorted(self.provisions.given),
            sorted(self.provisions.data),
            outside,
            self.limits,
            sys.version,
            [name for names in installed for name in names if name.endswith("-info")],
        )

    @cached_property
    def _datasets(self) -> list[str]:
        strings = {s for b in self.blueprints for part in b.parts for s in part.code.strings}
        uses_them = any("mlcourse" in p.cell.text for b in self.blueprints for p in b.parts)
        return sorted(strings.intersection(datasets.NAMES)) if uses_them else []

    def _named_paths(self, strings: set[str], working: Path) -> list[Path]:
        """Data outside the assignment's folder that the instructor's own code names."""
        named = set()
        for text in strings:
            if text.startswith(("/", "../")) and len(text) < 250 and text.isprintable():
                path = Path(os.path.normpath(working / text))
                if (
                    len(path.parts) > 2
                    and path.parts[1] not in ("dev", "proc", "sys")
                    and os.path.exists(path)
                ):
                    named.add(path)
        private = (*self.course.private_paths(), working.parents[1])
        real = {path: path.resolve() for path in named if not named.intersection(path.parents)}
        return sorted(
            path
            for path, target in real.items()
            if not Path.home().is_relative_to(target)
            and not any(target.is_relative_to(p) or p.is_relative_to(target) for p in private)
        )

    def _stages(self, path: Path) -> Stages:
        quiet = logging.Logger("nbgrader", logging.CRITICAL)
        resources: dict[str, Any] = {
            "metadata": {"path": str(self.folder), "name": path.stem},
            "nbgrader": {"assignment": self.name, "notebook": path.stem, "student": "."},
        }
        generator = GenerateAssignment(self.course.directory, config=self.course.config)
        try:
            notebook = nbformat.read(path, as_version=4)
            MetadataValidator().upgrade_notebook_metadata(notebook)
            language = notebook.metadata.get("kernelspec", {}).get("language", "python")
            if language.lower() != "python":
                raise ValueError(f"it is in {language}, and mlcourse grades only Python")
            _refuse_repeated_ids(notebook)
            solutions: dict[str, str] = {}
            master = None
            for kind, has_effects in steps_of(generator):
                if issubclass(kind, preprocessors.ClearSolutions):
                    cells = map(cell_from, notebook.cells)
                    solutions = {cell.grade_id: cell.text for cell in cells if cell.is_answer}
                if issubclass(kind, preprocessors.SaveCells | preprocessors.ClearHiddenTests):
                    for index, cell in enumerate(notebook.cells):
                        cell.metadata.setdefault("master_index", index)
                    master = master or copy.deepcopy(notebook)
                if not has_effects:
                    with chdir(self.course.root):
                        notebook, resources = kind(config=self.course.config, log=quiet)(
                            notebook, resources
                        )
        except Exception as error:  # nbgrader's steps, and the course's own, raise many kinds
            # Its metadata check hides the cause behind "may be corrupted".
            cause = error.__context__ if isinstance(error.__context__, ValidationError) else error
            said = cause.message if isinstance(cause, ValidationError) else cause
            raise CourseError(f"{path} is not a valid nbgrader notebook: {said}") from error
        master = master or notebook
        texts = {cell.metadata.get("master_index"): cell.source for cell in notebook.cells}
        released = [texts.get(cell.metadata.pop("master_index", -1), "") for cell in master.cells]
        return Stages(solutions, master, released)


def _refuse_repeated_ids(notebook: NotebookNode) -> None:
    flags = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    ids = [
        f.get("grade_id") if any(map(f.get, ("grade", "solution", "locked"))) else None
        for f in flags
    ]
    for grade_id, count in Counter(filter(None, ids)).items():
        if count > 1:
            numbers = ", ".join(str(n) for n, i in enumerate(ids, start=1) if i == grade_id)
            raise ValueError(
                f'cells {numbers} share the grade id "{grade_id}", as copied cells do. '
                "Give each its own ID in nbgrader's toolbar."
            )


def steps_of(generator: GenerateAssignment) -> Iterator[tuple[Any, bool]]:
    """Each step, and whether it does more than edit: writes the gradebook, or refuses a leak."""
    for step in generator.preprocessors:
        kind = import_item(step) if isinstance(step, str) else step
        yield kind, issubclass(kind, preprocessors.SaveCells) or hasattr(kind, "release_only")


def _cells(path: Path) -> list[Cell]:
    try:
        return read_notebook(path.read_bytes())
    except (OSError, Unreadable):
        return []
