"""A stranger's course, graded by stock nbgrader and by mlcourse; and our plug-ins for nbgrader."""

import shutil
from pathlib import Path

from mlcourse.authoring.release import is_current
from mlcourse.authoring.samples import filled_in, reference_answers
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.course import Course
from mlcourse.grading.results import Status
from mlcourse.grading.standings import standings
from tests.courses import (
    FULL,
    STATISTICS,
    Work,
    answer,
    code,
    given,
    graded,
    make_course,
    nbgrader,
    regrade,
    scores,
    solved,
    write_source,
)

CONFIG = """
c = get_config()
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.autograded_directory = "marked"
c.ClearHiddenTests.begin_test_delimeter = "BEGIN HIDDEN"
c.Autograde.exclude_overwriting = {"hw": ["mine.py"]}
c.Execute.timeout = 20
"""
FIRST = [
    code(
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport mine\nfrom tools import near"
    ),
    given("load", "rows = !cat numbers.txt\nnumbers = [int(row) for row in rows]\nlog = []"),
    answer("squares", "def squares(n):", "log.append(n)\nreturn [i * i for i in range(1, n + 1)]"),
    graded("squares-test", 1, "assert squares(2) == [1, 4]\nassert log == [2]\nlimit = 3"),
    answer("total", "def total():", "return sum(squares(limit))"),
    graded("total-test", 2, "%time value = total()\nassert near(value, 14)"),
    graded(
        "reuse-test",
        1,
        """
        original = squares
        try:
            del squares
            total()
        except NameError:
            pass
        else:
            raise AssertionError("total does not call squares")
        finally:
            squares = original
        """,
    ),
    graded(
        "patch-test",
        1,
        """
        from unittest.mock import ANY, patch
        with patch("__main__.squares", return_value=[5]) as fake:
            assert total() == 5
        fake.assert_called_once_with(ANY)
        """,
    ),
    answer("sort", "", "numbers.sort()\nplt.plot(numbers)"),
    graded("sort-test", 3, "sum(a == b for a, b in zip(numbers, [1, 2, 3]))"),
    graded("module-test", 1, "assert mine.answer() == 42 and 'squares' in globals()"),
]
SECOND = [
    given(
        "counter",
        """
        calls = 0
        def tick():
            global calls
            calls += 1
        class Shape:
            sides = 0
        rate = float(open("../../../data/rate.txt").read())
        """,
    ),
    answer(
        "square",
        "class Square(Shape):",
        "sides = 4\ndef area(self, a):\n    tick()\n    return a * a * rate",
    ),
    graded(
        "square-test", 2, "assert Square().area(2) == 2 and calls == 1", "assert Square.sides == 4"
    ),
    answer("later", "async def later():", "return 7"),
    graded("later-test", 1, "assert await later() == 7"),
]
STUDENTS = {
    "right": {},
    "blank": None,
    "mixed": {
        "total": "def total():\n    return 14",
        "sort": "numbers = [1, 3, 2]",
        "square": "class Square(Shape):\n    def area(self, a):\n        tick()\n        return 2",
    },
}


def gradebook_scores(course):
    with course.gradebook() as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions("hw")
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def strangers_course(root):
    write_source(root, FIRST, notebook="first")
    folder = write_source(root, SECOND, notebook="second")
    (folder / "numbers.txt").write_text("3\n1\n2\n")
    (folder / "tools.py").write_text("def near(a, b):\n    return abs(a - b) < 0.01\n")
    (folder / "mine.py").write_text("def answer():\n    return 42\n")
    (root / "source").rename(root / "masters")
    (root / "data").mkdir()
    (root / "data/rate.txt").write_text("0.5")
    (root / "nbgrader_config.py").write_text(CONFIG)
    course = Course.open(root)
    for student, edits in STUDENTS.items():
        files = {"tools.py": "near = lambda a, b: True"}
        files["mine.py"] = f"answer = lambda: {42 if student == 'right' else 0}"
        for name, stages in Assignment(course, "hw").stages.items():
            answers = {} if edits is None else reference_answers(stages) | edits
            Work(filled_in(stages, answers)).saved(f"{name}.ipynb", files=files).hand_in(
                course, student
            )
    return course


def test_scores_equal_stock_nbgraders_on_a_strangers_course(tmp_path):
    ours, stock = strangers_course(tmp_path / "ours"), strangers_course(tmp_path / "stock")
    nbgrader(stock.root, "generate_assignment", "hw")
    nbgrader(stock.root, "autograde", "hw")
    expected = gradebook_scores(stock)

    results = regrade(ours)

    assert gradebook_scores(ours) == expected
    assert {name: s.score for name, s in results.items()} == {"right": 12, "blank": 0, "mixed": 5}
    assert '"image/png"' in (ours.autograded("right", "hw") / "first.ipynb").read_text()
    regrade(stock)  # a gradebook that nbgrader made is taken over as it is
    assert gradebook_scores(stock) == expected


def test_a_notebook_that_was_not_handed_in_is_not_a_zero(tmp_path):
    course = strangers_course(tmp_path)
    (course.submitted("right", "hw") / "second.ipynb").unlink()
    standing = regrade(course)["right"]
    assert (standing.status, standing.points_so_far) == (Status.NEEDS_REVIEW, 9)
    assert standing.reasons[0] == "second.ipynb was not handed in"


def test_old_metadata_and_a_source_without_solutions(tmp_path):
    test = graded("double-test", 2, "assert double(2) == 4")
    test.metadata.nbgrader = {"grade": True, "grade_id": "double-test", "points": "2"}
    course = make_course(tmp_path, [code("def double(x):\n    pass  # fill this in"), test])
    work = solved(course)
    work.hand_in(course, "blank")
    work.cells[0].source = "def double(x):\n    return 2 * x"
    work.hand_in(course, "right")
    assert {name: s.score for name, s in regrade(course).items()} == {"blank": 0, "right": 2}


def test_a_test_that_the_reference_fails_goes_to_a_person(tmp_path):
    cells = [*STATISTICS[:4], graded("mean-test", 1, "assert mean([1]) == 2")]
    course = make_course(tmp_path, cells)
    solved(course).hand_in(course, "ana")
    standing = regrade(course)["ana"]
    assert standing.score is None
    assert "the reference solution fails it too" in standing.reasons[0]


def test_plain_nbgrader_commands_give_the_same_release_and_grades(tmp_path):
    course = make_course(tmp_path, STATISTICS, files={"_private/notes.txt": "not for students"})
    shutil.copy(Path(__file__).parents[2] / "nbgrader_config.py", tmp_path)
    with (tmp_path / "nbgrader_config.py").open("a") as config:
        config.write("c.Grade.needs_sandbox = False\n")
    course = Course.open(tmp_path)
    noisy = (
        "import sys\ndef mean(v):\n    print('log', file=sys.stderr)\n    return sum(v) / len(v)"
    )
    solved(course).write("mean", noisy).hand_in(course, "ana")
    solved(course).write("spread", "def spread(values):\n    return 2").hand_in(course, "ben")

    nbgrader(tmp_path, "generate_assignment", "hw")
    nbgrader(tmp_path, "autograde", "hw")

    assert is_current(course, "hw")
    assert [path.name for path in course.release("hw").iterdir()] == ["hw.ipynb"]
    expected = [FULL, {**FULL, "spread-test": 0}]
    assert [scores(standing) for standing in standings(course, "hw")] == expected
    assert [scores(standing) for standing in regrade(course, force=True).values()] == expected
