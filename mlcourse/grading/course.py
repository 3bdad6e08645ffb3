"""An nbgrader course on disk, as its nbgrader_config.py describes it."""

import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from mlcourse.errors import CourseError
from mlcourse.grading.files import digest, list_files
from mlcourse.grading.variants import PRIVATE_FOLDER

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

CONFIG_FILE = "nbgrader_config.py"


class Course:
    def __init__(self, directory: CourseDirectory, config: Config) -> None:
        self.directory = directory
        self.config = config
        self.root = Path(directory.root)
        self.state = self.root / ".mlcourse"  # private working files
        self._lock = FileLock(self.state / "lock", timeout=0, is_singleton=True)

    @classmethod
    def open(cls, folder: Path) -> "Course":
        folder = folder.resolve()
        if not folder.is_dir():
            raise CourseError(f"There is no folder {folder}.")
        with chdir(folder):  # nbgrader reads paths in its configuration from there
            config = _read_config(folder)
            config.CourseDirectory.root = os.path.abspath(config.CourseDirectory.get("root", "."))
            course = cls(CourseDirectory(config=config), config)
            url = course.directory.db_url
            if url.startswith("sqlite:///"):
                path = os.path.abspath(url.removeprefix("sqlite:///"))
                course.directory.db_url = config.CourseDirectory.db_url = f"sqlite:///{path}"
        if not course.assignments():
            raise CourseError(
                f"{folder} is not a course: it has no notebooks in "
                f"{course.directory.source_directory}/<assignment>/. "
                "Run this in the course's folder, or give --course DIR."
            )
        return course

    @classmethod
    def of(cls, converter: Any) -> "Course":
        """The course that one of nbgrader's own commands is working on."""
        theirs = converter.coursedir
        settings = {name: getattr(theirs, name) for name in theirs.trait_names(config=True)}
        return cls(CourseDirectory(**settings), converter.config)

    def assignments(self) -> list[str]:
        found = self._matching(self.directory.source_directory, ".", None)
        return [name for name in found if any(self.source(name).glob("*.ipynb"))]

    def require(self, name: str) -> None:
        if name not in (known := self.assignments()):
            raise CourseError(f"There is no assignment {name!r}. There are: {', '.join(known)}.")

    def notebooks(self, name: str) -> list[Path]:
        return sorted(self.source(name).glob("*.ipynb"))

    def released_notebooks(self, name: str) -> list[Path]:
        """Without those that came into source/ after the release, unless one was renamed."""
        paths = self.notebooks(name)
        released = {path.name for path in self.release(name).glob("*.ipynb")}
        kept = [path for path in paths if path.name in released]
        return kept if len(kept) == len(released) > 0 else paths

    def students_who_submitted(self, name: str) -> list[str]:
        excluded = self.directory.student_id_exclude.split(",")
        found = self._matching(self.directory.submitted_directory, None, name)
        return [student for student in found if student not in excluded]

    def source(self, name: str) -> Path:
        return self._path(self.directory.source_directory, ".", name)

    def release(self, name: str, language: str = "en") -> Path:
        step = self.directory.release_directory
        return self._path(step if language == "en" else f"{language}/{step}", ".", name)

    def submitted(self, student: str, name: str) -> Path:
        return self._path(self.directory.submitted_directory, student, name)

    def autograded(self, student: str, name: str) -> Path:
        return self._path(self.directory.autograded_directory, student, name)

    def feedback(self, student: str, name: str) -> Path:
        return self._path(self.directory.feedback_directory, student, name)

    def source_digest(self, name: str) -> str:
        ignore = [*self.directory.ignore, PRIVATE_FOLDER]
        return digest(list_files(self.source(name), ignore, follow_links=True))

    def private_paths(self) -> tuple[Path, ...]:
        """What no student's code may read."""
        directory = self.directory
        steps = [directory.source_directory, directory.submitted_directory]
        steps += [directory.autograded_directory, directory.feedback_directory]
        steps += [directory.solution_directory, directory.db_url.removeprefix("sqlite:///")]
        names = (*steps, CONFIG_FILE, self.state.name, ".git", "source_with_tests")
        return tuple((self.root / name).resolve() for name in names)

    def gradebook(self) -> "Gradebook":
        """nbgrader's gradebook, to use in a `with` block."""
        from mlcourse.grading.gradebook import open_gradebook

        return open_gradebook(self.directory.db_url, self.directory.course_id)

    def make_state_folder(self) -> None:
        self.state.mkdir(exist_ok=True)
        (self.state / ".gitignore").write_text("*\n")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other commands from changing the course meanwhile."""
        self.make_state_folder()
        try:
            held = self._lock.acquire()
        except Timeout:
            raise CourseError(
                "Another command is changing this course. Wait for it to end, then run this again."
            ) from None
        with held:
            yield

    def _path(self, step: str, student: str, name: str) -> Path:
        return Path(os.path.normpath(self.directory.format_path(step, student, name)))

    def _matching(self, step: str, student: str | None, name: str | None) -> list[str]:
        """The values of the part given as None for which the folder exists."""
        before, _, after = str(self._path(step, student or "\0", name or "\0")).partition("\0")
        parent, prefix = os.path.split(before)
        suffix = after.partition(os.sep)[0]
        entries = os.listdir(parent) if os.path.isdir(parent) else []
        values = {entry.removeprefix(prefix).removesuffix(suffix) for entry in entries}
        return sorted(v for v in values if v[:1] not in "." and os.path.isdir(before + v + after))


def _read_config(folder: Path) -> Config:
    if not (folder / CONFIG_FILE).exists():
        return Config()
    sys.path.append(str(folder))  # a course may keep plug-ins beside its configuration
    try:
        return PyFileConfigLoader(CONFIG_FILE, path=str(folder)).load_config()
    except Exception as error:
        raise CourseError(f"{folder / CONFIG_FILE} could not be read: {error!r}") from error
