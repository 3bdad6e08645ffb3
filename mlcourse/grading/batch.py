"""Grade everything in submitted/ that has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlcourse.grading.assignment import Assignment
from mlcourse.grading.cores import default_jobs
from mlcourse.grading.course import Course
from mlcourse.grading.recorder import Recorder
from mlcourse.grading.sandbox import Policy
from mlcourse.grading.standings import save_late_penalties
from mlcourse.grading.submission import Submission


@dataclass(frozen=True)
class Run:
    graded: int
    unchanged: int
    sandbox: str  # empty if nothing had to run


def grade(
    course: Course,
    name: str,
    jobs: int | None = None,
    force: bool = False,
    sandbox: Policy = "required",
    on_progress: Callable[[int, int], None] | None = None,
    students: Sequence[str] | None = None,
) -> Run:
    """`on_progress` gets the number done and the number to do, first with none done."""
    assignment = Assignment(course, name, as_released=True)
    report = on_progress or (lambda done, total: None)
    with course.lock(), course.gradebook() as gradebook:
        recorder = Recorder(assignment, gradebook)
        everybody = course.students_who_submitted(name) if students is None else students
        submissions = [Submission.of(course, student, name) for student in everybody]
        due = [s for s in submissions if force or not recorder.is_current(s)]
        confinement = ""
        if due:
            from mlcourse.grading.engine import Engine  # slow, and an unchanged class needs none

            report(0, len(due))
            workers = min(jobs or default_jobs(), len(due))
            with Engine(assignment, sandbox, workers, expected=len(due)) as engine:
                confinement = engine.sandbox.name
                for done, graded in enumerate(engine.grade(due), start=1):
                    recorder.record(graded)
                    report(done, len(due))
        save_late_penalties(course, gradebook, name)
    return Run(len(due), len(submissions) - len(due), confinement)
