"""Where each student stands: the grader's result, manual work and lateness, read in bulk."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import bindparam, select

from mlcourse.errors import CourseError
from mlcourse.grading.course import Course
from mlcourse.grading.gradebook import results
from mlcourse.grading.results import Result, Standing, Status
from mlcourse.grading.submission import Submission


@dataclass
class _Work:
    """A student's rows in nbgrader's tables."""

    submission: Any
    grades: dict[tuple[str, str], Any] = field(default_factory=dict)
    comments: dict[tuple[str, str], str] = field(default_factory=dict)


def standings(course: Course, name: str) -> list[Standing]:
    """For everybody in the gradebook or in submitted/, by student id."""
    course.require(name)
    with course.gradebook() as gradebook:
        session = gradebook.db
        people = {row.id: row for row in session.execute(api.Student.__table__.select())}
        stored = {
            r.student: r for r in session.execute(results.select().filter_by(assignment=name))
        }
        assignment = session.query(api.Assignment).filter_by(name=name).one_or_none()
        max_score = assignment.max_score if assignment else 0.0
        work = _work(gradebook, name)
        penalties = _Penalties(course, gradebook, name)
    submitted = set(course.students_who_submitted(name))
    source_digest = course.source_digest(name)
    found = []
    for student in sorted(people.keys() | submitted):
        person = people.get(student)
        full_name = " ".join(filter(None, (person.first_name, person.last_name))) if person else ""
        standing = Standing(student, full_name or student, name, Status.NEEDS_REVIEW, [], max_score)
        found.append(standing)
        row = stored.get(student)
        if row is None or student not in work:
            standing.reasons = [
                "not graded yet" if student in submitted else "nothing was handed in"
            ]
            standing.status = Status.NEEDS_REVIEW if student in submitted else Status.MISSING
            continue
        _fill(standing, result := Result.from_json(row.result), work[student], penalties)
        if (
            student in submitted
            and Submission.of(course, student, name).digest != row.submission_digest
        ):
            standing.status = Status.NEEDS_REVIEW
            standing.reasons = ["the submission has changed since it was graded: grade again"]
        elif row.source_digest != source_digest:
            standing.status = Status.NEEDS_REVIEW
            standing.reasons = ["the assignment has changed since this was graded: grade again"]
        elif _is_overwritten(result, work[student]):
            standing.status = Status.NEEDS_REVIEW
            standing.reasons = ["another grader has changed its automatic scores: grade again"]
    return found


def overwritten(gradebook: api.Gradebook, name: str) -> list[str]:
    """The students whose automatic scores are no longer ours, as after stock nbgrader's."""
    work = _work(gradebook, name)
    return [
        row.student
        for row in gradebook.db.execute(results.select().filter_by(assignment=name))
        if row.student in work and _is_overwritten(Result.from_json(row.result), work[row.student])
    ]


def _is_overwritten(result: Result, work: _Work) -> bool:
    ours = {(e.notebook, m.grade_id): m.auto_score for e in result.exercises for m in e.marks}
    pairs = ((ours.get(cell), row.auto_score) for cell, row in work.grades.items())
    return any(a != b if a is None or b is None else abs(a - b) > 1e-3 for a, b in pairs)


def save_late_penalties(course: Course, gradebook: api.Gradebook, name: str) -> None:
    """Store the penalties, which nbgrader's own pages and export read from the gradebook."""
    penalties = _Penalties(course, gradebook, name)
    values = []
    for student, work in _work(gradebook, name).items():
        rows = {notebook: row.notebook_id for (notebook, _cell), row in work.grades.items()}
        due = penalties.by_notebook(student, work)
        values += [{"row": row, "late_submission_penalty": due.get(n)} for n, row in rows.items()]
    if values:
        table = api.SubmittedNotebook.__table__
        gradebook.db.execute(table.update().where(table.c.id == bindparam("row")), values)
    gradebook.db.commit()


def _fill(standing: Standing, result: Result, work: _Work, penalties: "_Penalties") -> None:
    standing.result, standing.comments = result, work.comments
    standing.submitted_at, standing.seconds_late = work.submission.timestamp, _seconds_late(work)
    if result.unreadable:
        standing.status, standing.reasons = Status.UNREADABLE, [result.unreadable]
        return
    standing.scores = {key: _score(row) for key, row in work.grades.items()}
    standing.late_penalty = sum(penalties.by_notebook(standing.student_id, work).values())
    unscored = [cell for (_notebook, cell), score in standing.scores.items() if score is None]
    outdated = [
        cell
        for (_notebook, cell), row in work.grades.items()
        if row.needs_manual_grade and row.manual_score is not None
    ]
    if unscored:
        standing.reasons += [*result.review, f"to grade by hand: {', '.join(unscored)}"]
    if outdated:
        standing.reasons.append(f"changed since it was scored by hand: {', '.join(outdated)}")
    if not standing.reasons:
        standing.status = Status.GRADED


def _score(grade: Any) -> float | None:
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if base is None else base + (grade.extra_credit or 0.0)


def _seconds_late(work: _Work) -> float:
    row = work.submission
    if row.timestamp is None or row.duedate is None:
        return 0.0
    return max(0.0, (row.timestamp - row.duedate - (row.extension or timedelta())).total_seconds())


class _Penalties:
    """The course's nbgrader plug-in, applied to the scores as they are now."""

    def __init__(self, course: Course, gradebook: api.Gradebook, name: str) -> None:
        quiet = logging.Logger("nbgrader", logging.CRITICAL)
        step = self._step = AssignLatePenalties(config=course.config, log=quiet)
        # A plug-in finds these on its parent.
        step.assignment_id, step.db_url, step.gradebook = name, course.directory.db_url, gradebook
        step.init_plugin()

    def by_notebook(self, student: str, work: _Work) -> Mapping[str, float]:
        if not (late := _seconds_late(work)):
            return {}
        scores: dict[str, float] = defaultdict(float)
        for (notebook, _cell), row in work.grades.items():
            scores[notebook] += _score(row) or 0.0
        due = {}
        for notebook, score in scores.items():
            self._step.student_id, self._step.notebook_id = student, notebook
            try:
                due[notebook] = self._step.plugin_inst.late_submission_penalty(student, score, late)
            except Exception as error:
                problem = f"The course's late-penalty plug-in failed for {student}: {error!r}"
                raise CourseError(problem) from error
        return {n: min(max(p, 0.0), scores[n]) for n, p in due.items() if p is not None}


def _work(gradebook: api.Gradebook, name: str) -> dict[str, _Work]:
    assignments, submissions = api.Assignment.__table__, api.SubmittedAssignment.__table__
    submitted, notebooks = api.SubmittedNotebook.__table__, api.Notebook.__table__
    cells = api.BaseCell.__table__
    of_assignment = select(submissions, assignments.c.duedate).join(assignments)
    rows = gradebook.db.execute(of_assignment.where(assignments.c.name == name))
    work = {row.student_id: _Work(row) for row in rows}

    def each(table: Any) -> Any:
        names = notebooks.c.name.label("notebook"), cells.c.name.label("cell")
        return gradebook.db.execute(
            select(table, submissions.c.student_id, *names)
            .join(cells, table.c.cell_id == cells.c.id)
            .join(submitted, table.c.notebook_id == submitted.c.id)
            .join(notebooks, submitted.c.notebook_id == notebooks.c.id)
            .join(submissions, submitted.c.assignment_id == submissions.c.id)
            .join(assignments, submissions.c.assignment_id == assignments.c.id)
            .where(assignments.c.name == name)
            .order_by(*names)
        )

    for row in each(api.Grade.__table__):
        work[row.student_id].grades[row.notebook, row.cell] = row
    for row in each(api.Comment.__table__):
        if row.manual_comment:
            work[row.student_id].comments[row.notebook, row.cell] = row.manual_comment
    return work
