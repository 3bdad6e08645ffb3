"""The same engine for `nbgrader autograde` and the formgrader's Autograde button."""

import weakref
from contextlib import ExitStack
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from mlcourse.errors import CourseError
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.autograded import to_notebook
from mlcourse.grading.course import Course
from mlcourse.grading.engine import Engine, Graded
from mlcourse.grading.recorder import Recorder
from mlcourse.grading.standings import save_late_penalties
from mlcourse.grading.submission import Submission


class _Session:
    """One nbgrader command's engine and gradebook, kept from student to student."""

    def __init__(self, assignment: Assignment, needs_sandbox: bool) -> None:
        self.assignment, held = assignment, ExitStack()
        weakref.finalize(self, held.close)
        engine = Engine(assignment, "required" if needs_sandbox else "if available", 1)
        with assignment.course.lock():
            self._engine = held.enter_context(engine)
            self._gradebook = held.enter_context(assignment.course.gradebook())
            self._recorder = Recorder(assignment, self._gradebook)
        self._last: Graded | None = None

    def grade(self, student: str) -> Graded:
        course, name = self.assignment.course, self.assignment.name
        # nbgrader calls once for each notebook, but a student is graded whole.
        if self._last is None or self._last.submission.student != student:
            with course.lock():
                [graded] = self._engine.grade([Submission.of(course, student, name)])
                self._recorder.record(graded)
                save_late_penalties(course, self._gradebook, name)
            self._last = graded
        return self._last


_sessions: weakref.WeakKeyDictionary[Any, _Session] = weakref.WeakKeyDictionary()


class Grade(NbGraderPreprocessor):
    """Takes the place of all of Autograde's preprocessors."""

    needs_sandbox = Bool(True, help="Refuse to grade where there is no sandbox.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        converter, names = self.parent.parent, resources["nbgrader"]
        session = _sessions.get(converter)
        if session is None or session.assignment.name != names["assignment"]:
            assignment = Assignment(Course.of(converter), names["assignment"], as_released=True)
            session = _sessions[converter] = _Session(assignment, self.needs_sandbox)
        graded = session.grade(names["student"])
        for scored in graded.notebooks:
            if scored.attempt.blueprint.name == names["notebook"]:
                return nbformat.reads(to_notebook(scored), as_version=4), resources
        raise CourseError(f"The submission is unreadable: {graded.result.unreadable}")
