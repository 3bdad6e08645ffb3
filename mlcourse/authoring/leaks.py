"""Look for solutions, hidden tests and known mistakes in what students will get."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from mlcourse.grading.course import Course
from mlcourse.grading.files import list_files
from mlcourse.grading.notebooks import Unreadable, read_notebook
from mlcourse.grading.variants import PRIVATE_FOLDER, read_variants

PUBLIC_ASSIGNMENTS = ("practice",)  # the wheel carries its source, for `mlcourse demo`
TELLING_LENGTH = 40  # characters, less white space: anything shorter recurs by chance
TELLING_SHARE = 0.8  # of a solution's lines
_MISTYPED_MARK = re.compile(r"(?im)^\W*#\W*(begin|end)[\W_]*(solutions?|hidden[\W_]*tests?)\W*$")


class Secrets:
    def __init__(self, course: Course, names: Iterable[str]) -> None:
        solutions, tests = (
            ClearSolutions(config=course.config),
            ClearHiddenTests(config=course.config),
        )
        self._solution_marks = solutions.begin_solution_delimeter, solutions.end_solution_delimeter
        self._test_marks = tests.begin_test_delimeter, tests.end_test_delimeter
        self._passages = [passage for name in names for passage in self._of(course, name)]

    def found_in(self, text: str, marks: bool = True) -> list[str]:
        """With `marks`, a leftover or mistyped BEGIN or END line counts too."""
        flat = _flatten(text)
        found = [
            what
            for what, lines in self._passages
            if (size := sum(map(len, lines))) >= TELLING_LENGTH
            and sum(len(line) for line in lines if line in flat) >= TELLING_SHARE * size
            and max(len(line) for line in lines if line in flat) >= TELLING_LENGTH / 2
        ]
        if marks and (mark := _MISTYPED_MARK.search(text)):
            found.append(f"what follows the line {mark[0].strip()!r}")
        return found

    def _of(self, course: Course, name: str) -> Iterator[tuple[str, list[str]]]:
        for path in course.notebooks(name):
            for cell in read_notebook(path.read_bytes()):
                where = f"{name}/{cell.grade_id}"
                if cell.is_answer:
                    solution = _between(cell.text, *self._solution_marks) or cell.text
                    yield f"the solution of {where}", _lines(solution)
                hidden = _between(cell.text, *self._test_marks)
                yield f"the hidden tests of {where}", _lines(hidden)
                for call in re.findall(r"like_reference\(\s*(\"[^\"]*\",.*)", hidden):
                    yield f"a hidden check of {where}", _lines(call)
        for variant in read_variants(course.source(name)):
            where = f"the {variant.kind} {name}/{variant.cell}/{variant.slug}"
            body = re.sub(r'(?ms)""".*?"""|^\s*(def|import|from) [^\n]*', "", variant.code)
            yield where, _lines(body)
            yield f"the diagnosis of {where}", _lines(variant.diagnosis)


def scan(course: Course, folder: Path, also: Iterable[str] = ()) -> list[str]:
    """A sentence for each leak in a folder, including inside its wheels and zips."""
    secrets = Secrets(
        course, [n for n in course.assignments() if n not in PUBLIC_ASSIGNMENTS or n in also]
    )
    public = tuple(f"/source/{name}/" for name in PUBLIC_ASSIGNMENTS)
    found = []
    for name, data in _contents(folder):
        if any(part in f"/{name}" for part in public):
            continue
        if PRIVATE_FOLDER in Path(name).parts:
            found.append(f"{name} is private")
        text = _text(name, data)
        found += [
            f"{name} gives away {what}" for what in secrets.found_in(text, name.endswith(".ipynb"))
        ]
    return list(dict.fromkeys(found))


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for name, path in list_files(folder, ["__pycache__", ".git"], follow_links=True).items():
        if path.suffix in (".whl", ".zip"):
            with zipfile.ZipFile(path) as archive:
                for member in archive.namelist():
                    yield f"{name}/{member}", archive.read(member)
        else:
            yield name, path.read_bytes()


def _text(name: str, data: bytes) -> str:
    try:
        if ".ipynb" in name:
            return "\n".join(cell.text for cell in read_notebook(data))
    except Unreadable:
        pass
    return data.decode(errors="replace")


def _between(text: str, begin: str, end: str) -> str:
    regions = re.findall(rf"(?s){re.escape(begin)}[^\n]*\n(.*?)[^\n]*{re.escape(end)}", text)
    return "\n".join(regions)


def _lines(code: str) -> list[str]:
    lines = (
        line for line in code.split("\n") if not line.lstrip().startswith(("#", "import ", "from "))
    )
    return [flat for flat in map(_flatten, lines) if flat]


def _flatten(text: str) -> str:
    return "".join(text.split())
