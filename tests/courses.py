"""Small nbgrader courses, and ways for invented students to treat their notebooks."""

import copy
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from nbformat import v4

from mlcourse.authoring import samples
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.batch import grade
from mlcourse.grading.course import Course
from mlcourse.grading.standings import standings

CONFIG = "c = get_config()\nc.Execute.timeout = 3\n"


def code(source):
    return v4.new_code_cell(textwrap.dedent(source).strip("\n"))


def prose(source):
    return v4.new_markdown_cell(source)


def _marked(cell, grade_id, **flags):
    defaults = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata.nbgrader = {"grade_id": grade_id, "schema_version": 3, **defaults, **flags}
    return cell


def given(grade_id, source):
    return _marked(code(source), grade_id, locked=True)


def answer(grade_id, signature, body):
    """With an empty signature, the solution is at the top level."""
    region = f"### BEGIN SOLUTION\n{body}\n### END SOLUTION"
    source = f"{signature}\n{textwrap.indent(region, '    ')}" if signature else region
    return _marked(v4.new_code_cell(source), grade_id, solution=True)


def graded(grade_id, points, visible, hidden=""):
    source = code(visible).source
    if hidden:
        source += f"\n### BEGIN HIDDEN TESTS\n{code(hidden).source}\n### END HIDDEN TESTS"
    return _marked(v4.new_code_cell(source), grade_id, grade=True, locked=True, points=points)


def essay(grade_id, points):
    cell = prose("The model answer, which explains what the numbers mean.")
    return _marked(cell, grade_id, grade=True, solution=True, points=points)


def write_source(root, cells, name="hw", notebook=None):
    folder = root / "source" / name
    folder.mkdir(parents=True, exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    document = v4.new_notebook(cells=copy.deepcopy(cells), metadata=kernel)
    (folder / f"{notebook or name}.ipynb").write_text(json.dumps(document))
    return folder


def make_course(root, cells, config=CONFIG, files=()):
    folder = write_source(root, cells)
    for name, text in dict(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (root / "nbgrader_config.py").write_text(config)
    return Course.open(root)


class Work:
    """A student's notebook, edited by chained calls."""

    def __init__(self, notebook):
        self.notebook = copy.deepcopy(notebook)
        self.cells = self.notebook.cells
        self.name, self.encoding, self.files = "hw.ipynb", "utf-8", {}

    def at(self, grade_id):
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return ids.index(grade_id)

    def cell(self, grade_id):
        return self.cells[self.at(grade_id)]

    def write(self, grade_id, source):
        self.cell(grade_id).source = code(source).source
        return self

    def prepend(self, grade_id, source):
        return self.write(grade_id, f"{code(source).source}\n{self.cell(grade_id).source}")

    def append(self, grade_id, source):
        return self.write(grade_id, f"{self.cell(grade_id).source}\n{code(source).source}")

    def add(self, cell, after=None):
        position = len(self.cells) if after is None else self.at(after) + 1
        self.cells.insert(position, code(cell) if isinstance(cell, str) else copy.deepcopy(cell))
        return self

    def delete(self, *grade_ids):
        for grade_id in grade_ids:
            del self.cells[self.at(grade_id)]
        return self

    def move(self, grade_id, position):
        self.cells.insert(position, self.cells.pop(self.at(grade_id)))
        return self

    def change(self, grade_id, **fields):
        self.cell(grade_id).update(fields)
        return self

    def flag(self, grade_id, **flags):
        self.cell(grade_id).metadata.nbgrader.update(flags)
        return self

    def strip(self):
        self.notebook.nbformat_minor = 0
        for cell in self.cells:
            cell.metadata = {}
            cell.pop("id", None)
        return self

    def saved(self, name="hw.ipynb", encoding="utf-8", files=(), **metadata):
        self.name, self.encoding, self.files = name, encoding, dict(files)
        self.notebook.metadata.update(metadata)
        return self

    def hand_in(self, course, student, name="hw"):
        folder = course.submitted(student, name)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / self.name).write_text(json.dumps(self.notebook), encoding=self.encoding)
        for file, text in self.files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        return folder


def solved(course, name="hw"):
    return Work(samples.solved(course, name))


def regrade(course, name="hw", **options):
    grade(course, name, **{"sandbox": "if available", **options})
    return {standing.student_id: standing for standing in standings(course, name)}


def grade_cases(course, cases, **options):
    """Each case edits a solved notebook, and is handed in under its own name."""
    notebook = samples.solved(course, "hw")
    for student, edit in cases.items():
        edit(Work(notebook)).hand_in(course, student)
    return regrade(course, **options)


def grade_notebooks(root, edits):
    """One student's standing, when each notebook in source/ is solved and then edited."""
    course = Course.open(root)
    for name, stages in Assignment(course, "hw").stages.items():
        work = Work(samples.filled_in(stages, samples.reference_answers(stages)))
        edits[name](work).saved(f"{name}.ipynb").hand_in(course, "ana")
    return regrade(course, jobs=1)["ana"]


def scores_in(standing, notebook):
    return tuple(score for (name, _), score in sorted(standing.scores.items()) if name == notebook)


def nbgrader(root, *arguments):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=root,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def scores(standing):
    return {cell: score for (_notebook, cell), score in standing.scores.items()}


def said(standing):
    """Everything in a result that may be shown to the student."""
    marks = [mark for exercise in standing.result.exercises for mark in exercise.marks]
    lines = [line for mark in marks for line in (*mark.messages, *(d.text for d in mark.diagnoses))]
    return "\n".join([*standing.result.notes, *lines])


def score_by_hand(course, student, grade_id, score, comment=None):
    """What the formgrader does."""
    with course.gradebook() as gradebook:
        row = gradebook.find_grade(grade_id, "hw", "hw", student)
        row.manual_score, row.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(grade_id, "hw", "hw", student).manual_comment = comment
        gradebook.db.commit()


STATISTICS = [
    prose("# Statistics\n\nThree small functions, and a few words about them."),
    given(
        "setup",
        """
        import numpy as np

        from mlcourse import check

        data = [4.0, 1.0, 7.0]


        def close(a, b):
            return abs(a - b) < 1e-9
        """,
    ),
    prose("## Mean\n\nWrite `mean`, which adds the values and divides by their number."),
    answer("mean", "def mean(values):", "return sum(values) / len(values)"),
    graded(
        "mean-test",
        1,
        "assert close(mean(data), 4)\nassert mean([1, 3]) == 2",
        "secret = [7301, 7303, 7311]\nnp.testing.assert_allclose(mean(secret), 7305)",
    ),
    prose("## Spread\n\nWrite `spread`, the distance from the lowest value to the highest."),
    answer("spread", "def spread(values):", "return max(values) - min(values)"),
    graded(
        "spread-test",
        2,
        "check.close(spread([1, 3]), 2)",
        """
        check.like_reference("given", spread(data), hint="The values may be in any order.")
        check.like_reference("large", spread([9173, 9101, 9150]))
        """,
    ),
    prose("## Total\n\nSet `result` to the sum of the given data."),
    answer("total", "", "result = sum(data)"),
    graded("total-test", 4, "float(np.isclose(result, 12)) * np.float64(4)"),
    prose("## Meaning\n\nIn your own words, what do these three numbers tell you?"),
    essay("meaning", 8),
]
FULL = {"mean-test": 1, "spread-test": 2, "total-test": 4, "meaning": None}
