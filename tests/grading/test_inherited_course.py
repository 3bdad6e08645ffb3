"""A course that stock nbgrader has worked on, or still does."""

import json

from mlcourse.authoring.release import release
from mlcourse.classroom.feedback import write_feedback
from mlcourse.cli import main
from mlcourse.grading.autograded import as_text
from mlcourse.grading.results import Status
from mlcourse.grading.standings import standings
from tests.courses import (
    CONFIG,
    FULL,
    STATISTICS,
    answer,
    given,
    grade_notebooks,
    graded,
    make_course,
    nbgrader,
    prose,
    regrade,
    score_by_hand,
    scores,
    scores_in,
    solved,
    write_source,
)

PLUG_IN = """
from nbgrader.plugins import BasePlugin

class ByAssignment(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return {("hw", "hw", "ana"): 2}[
            self.parent.assignment_id, self.parent.notebook_id, self.parent.student_id
        ]

c.AssignLatePenalties.plugin_class = ByAssignment
c.Deadlines.due = {"hw": "2027-03-01"}
"""


def run_grade(course):
    assert main(["grade", "hw", "--course", str(course.root), "--no-sandbox"]) == 0


def test_scores_that_stock_wrote_over_ours_are_not_exported_as_ours(tmp_path):
    course = make_course(tmp_path, STATISTICS, config="")
    release(course, "hw")
    noisy = "import warnings\ndef mean(v):\n    warnings.warn('x')\n    return sum(v) / len(v)"
    solved(course).write("mean", noisy).hand_in(course, "ana")
    regrade(course)
    nbgrader(tmp_path, "autograde", "hw", "--force")
    assert standings(course, "hw")[0].reasons[0].startswith("another grader has changed")
    assert scores(regrade(course)["ana"]) == FULL


def test_a_new_answer_that_was_marked_under_stock_is_not_flagged_again(tmp_path):
    course = make_course(tmp_path, STATISTICS, config="")
    release(course, "hw")
    solved(course).hand_in(course, "ana")
    regrade(course)
    solved(course).write("meaning", "A better answer.").hand_in(course, "ana")
    nbgrader(tmp_path, "autograde", "hw", "--force")
    score_by_hand(course, "ana", "meaning", 6)
    assert regrade(course)["ana"].score == 13


def test_a_plug_ins_penalty_is_in_the_gradebook_after_the_first_run(tmp_path):
    course = make_course(tmp_path, STATISTICS[:-2], CONFIG + PLUG_IN)
    solved(course).saved(files={"timestamp.txt": "2027-03-05 12:00:00 UTC"}).hand_in(course, "ana")
    run_grade(course)
    with course.gradebook() as gradebook:
        assert gradebook.find_submission("hw", "ana").late_submission_penalty == 2


def test_a_notebook_that_came_after_the_release_is_left_out(tmp_path, capsys):
    course = make_course(tmp_path, STATISTICS[:-2])
    release(course, "hw")
    solved(course).hand_in(course, "ana")
    write_source(tmp_path, STATISTICS, notebook="hw-Copy1")
    run_grade(course)
    assert "hw-Copy1.ipynb was left out" in capsys.readouterr().out
    assert [(s.score, s.max_score) for s in standings(course, "hw")] == [(7, 7)]

    (course.source("hw") / "hw.ipynb").unlink()  # now it is the same notebook, renamed
    assert regrade(course)["ana"].max_score == 15


def test_an_empty_notebook_in_source_does_no_harm_and_gets_no_stale_page(tmp_path):
    course = make_course(tmp_path, STATISTICS[:-2])
    solved(course).hand_in(course, "ana")
    write_source(tmp_path, [], notebook="untitled")
    assert regrade(course)["ana"].score == 7
    course.feedback("ana", "hw").mkdir(parents=True)
    (course.feedback("ana", "hw") / "untitled.html").write_text("nbgrader's page")
    write_feedback(course, "hw")
    assert [path.name for path in course.feedback("ana", "hw").iterdir()] == ["hw.html"]


def test_given_and_ignored_files_do_not_count_against_the_limit(tmp_path):
    config = CONFIG + "c.Limits.submission_mb = 1\nc.CourseDirectory.ignore = ['venv']"
    big = "0" * 2**21
    course = make_course(tmp_path, STATISTICS[:-2], config, files={"data.csv": big})
    solved(course).saved(files={"data.csv": big, "venv/lib.py": big}).hand_in(course, "ana")
    solved(course).saved(files={"own.csv": big}).hand_in(course, "ben")
    assert [s.status for s in regrade(course).values()] == [Status.GRADED, Status.UNREADABLE]


def test_a_file_that_the_first_notebook_writes_stays_the_students(tmp_path):
    save = given("save", "open('saved.txt', 'w').write(str(n))")
    write_source(tmp_path, [prose("# Save"), answer("n", "", "n = 1"), save], notebook="a")
    tests = [
        graded("test-1", 1, "assert open('saved.txt').read() == '1'"),
        graded("test-2", 1, "assert open('data.txt').read() == '1'"),
    ]
    folder = write_source(
        tmp_path, [prose("# Use"), answer("m", "", "m = 1"), *tests], notebook="b"
    )
    for name in ("saved.txt", "data.txt"):
        (folder / name).write_text("1")
    wrong = "n = 2\nopen('data.txt', 'w').write('2')"
    edits = {"a": lambda work: work.write("n", wrong), "b": lambda work: work}
    assert scores_in(grade_notebooks(tmp_path, edits), "b") == (0, 1)


def test_the_marker_sees_the_images_and_documents_of_a_written_answer(tmp_path):
    course = make_course(tmp_path, STATISTICS)
    text = "![photo](my%20photo.jpg) and ![plot](./out/plot.png)"
    work = solved(course).write("meaning", text)
    work.add("import os\nos.mkdir('out')\nopen('out/plot.png', 'w').write('saved')")
    files = dict.fromkeys(["my photo.jpg", "report.docx", "page.html", "drawing.svg"], "x")
    work.saved(files=files).hand_in(course, "ana")
    regrade(course)
    folder = course.autograded("ana", "hw")
    kept = {path.name for path in folder.rglob("*.*")}
    assert kept == {"hw.ipynb", "my photo.jpg", "plot.png", "report.docx"}
    assert text in [
        cell["source"] for cell in json.loads((folder / "hw.ipynb").read_text())["cells"]
    ]


def test_only_links_into_the_students_folder_are_left_alone():
    for target in ("javascript:x()", "javascript&#58;x", "../up.png", "/api/x", "a/../../b"):
        assert f"]({target}" not in as_text(f"[link]({target})")
