"""Write graded submissions: a student's folder first, then one transaction for all their grades."""

import hashlib
import json
import re
import shutil
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from nbgrader import api
from sqlalchemy import bindparam, select

from mlcourse.grading import cells
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.files import replacing
from mlcourse.grading.gradebook import results
from mlcourse.grading.notebooks import Unreadable, read_notebook, squeeze
from mlcourse.grading.results import Result
from mlcourse.grading.standings import overwritten
from mlcourse.grading.submission import Submission

if TYPE_CHECKING:
    from mlcourse.grading.engine import Graded

_STUDENTS, _SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
_NOTEBOOKS = api.SubmittedNotebook.__table__
_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__
_DOCUMENTS = (
    *(".txt", ".md", ".tex", ".py", ".sql", ".json", ".csv", ".tsv"),
    *(".pdf", ".docx", ".xlsx", ".pptx", ".odt", ".ods"),
)


class Recorder:
    def __init__(self, assignment: Assignment, gradebook: api.Gradebook) -> None:
        self.assignment, self._session = assignment, gradebook.db
        cells.sync_assignment(gradebook, assignment)
        owner = gradebook.find_assignment(assignment.name)
        self._assignment_id = owner.id
        self._notebook_ids = {notebook.name: notebook.id for notebook in owner.notebooks}
        self._graded = {
            c.id: (n.name, c.name) for n in owner.notebooks for c in n.grade_cells + n.task_cells
        }
        self._commented = {
            c.id: (n.name, c.name) for n in owner.notebooks for c in n.solution_cells + n.task_cells
        }
        self._source_digest = assignment.course.source_digest(assignment.name)
        columns = results.c.student, results.c.submission_digest, results.c.fingerprint
        rows = self._session.execute(select(*columns).filter_by(assignment=assignment.name))
        self._recorded = {student: (digest, fingerprint) for student, digest, fingerprint in rows}
        for student in overwritten(gradebook, assignment.name):
            del self._recorded[student]
        self._in_gradebook = set(
            self._session.scalars(
                select(_SUBMISSIONS.c.student_id).filter_by(assignment_id=owner.id)
            )
        )
        self._session.commit()

    def is_current(self, submission: Submission) -> bool:
        folder = self.assignment.course.autograded(submission.student, self.assignment.name)
        state = (submission.digest, self.assignment.fingerprint)
        is_recorded = self._recorded.get(submission.student) == state
        return is_recorded and submission.student in self._in_gradebook and folder.is_dir()

    def record(self, graded: "Graded") -> None:
        student, result = graded.submission.student, graded.result
        mine = {"assignment": self.assignment.name, "student": student}
        stored = self._session.scalar(select(results.c.answers).filter_by(**mine))
        before = json.loads(stored or "{}") | self._answers_graded_by_nbgrader(student)
        now = {f"{e.notebook}/{e.grade_id}": _digest(e.answer) for e in result.exercises}
        self._write_folder(graded)
        try:
            changed = {name for name in now if before.get(name, now[name]) != now[name]}
            self._write_grades(self._submitted_notebooks(graded), result, changed)
            self._session.execute(results.delete().filter_by(**mine))
            self._session.execute(
                results.insert(),
                mine
                | {
                    "submission_digest": graded.submission.digest,
                    "source_digest": self._source_digest,
                    "fingerprint": self.assignment.fingerprint,
                    "answers": json.dumps(before | now),
                    "result": result.to_json(),
                },
            )
            self._session.commit()
        except BaseException:
            self._session.rollback()
            raise

    def _answers_graded_by_nbgrader(self, student: str) -> dict[str, str]:
        answers: dict[str, str] = {}
        for path in self.assignment.course.autograded(student, self.assignment.name).glob(
            "*.ipynb"
        ):
            try:
                found = read_notebook(path.read_bytes())
            except Unreadable:
                continue
            if not all(re.fullmatch(r"cell-\d+", cell.id) for cell in found):  # as ours are
                answers |= {
                    f"{path.stem}/{c.grade_id}": _digest(c.text) for c in found if c.is_answer
                }
        return answers

    def _write_folder(self, graded: "Graded") -> None:
        from mlcourse.grading.autograded import IMAGES, to_notebook  # slow: it brings NumPy

        submission = graded.submission
        with replacing(
            self.assignment.course.autograded(submission.student, self.assignment.name)
        ) as new:
            files = {**submission.other_files, **self.assignment.provisions.given}
            for name, path in files.items() if graded.notebooks else ():
                # The formgrader serves this folder, so it gets no page or script of the student's.
                is_students = name not in self.assignment.provisions.given
                if path.suffix.lower() in IMAGES + (_DOCUMENTS if is_students else ()):
                    (new / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, new / name)
            for name, image in graded.images.items():
                with suppress(OSError):  # the notebook may have made a folder of a handed-in file
                    (new / name).parent.mkdir(parents=True, exist_ok=True)
                    (new / name).write_bytes(image)
            for scored in graded.notebooks:
                path = new / f"{scored.attempt.blueprint.name}.ipynb"
                path.write_text(to_notebook(scored), encoding="utf-8")

    def _submitted_notebooks(self, graded: "Graded") -> dict[str, str]:
        """The ids of the student's notebook rows, made along with their parents where missing."""
        student = graded.submission.student
        self._row(_STUDENTS, id=student)
        submission = self._row(_SUBMISSIONS, assignment_id=self._assignment_id, student_id=student)
        if graded.notebooks and (timestamp := graded.submission.timestamp()):
            self._session.execute(
                _SUBMISSIONS.update().filter_by(id=submission), {"timestamp": timestamp}
            )
        return {
            name: self._row(_NOTEBOOKS, assignment_id=submission, notebook_id=notebook)
            for name, notebook in self._notebook_ids.items()
        }

    def _row(self, table: Any, **values: str) -> str:
        found = self._session.scalar(select(table.c.id).filter_by(**values))
        return str(found or self._session.execute(table.insert(), values).inserted_primary_key[0])

    def _work(
        self, table: Any, notebooks: dict[str, str], names: dict[str, tuple[str, str]]
    ) -> dict[tuple[str, str], Any]:
        query = table.select().where(table.c.notebook_id.in_(notebooks.values()))
        present = {row.cell_id for row in self._session.execute(query)}
        missing = [
            {"cell_id": cell, "notebook_id": notebooks[names[cell][0]]}
            for cell in names.keys() - present
        ]
        if missing:
            self._session.execute(table.insert(), missing)
        return {
            names[row.cell_id]: row for row in self._session.execute(query) if row.cell_id in names
        }

    def _write_grades(self, notebooks: dict[str, str], result: Result, changed: set[str]) -> None:
        grades = self._work(_GRADES, notebooks, self._graded)
        comments = self._work(_COMMENTS, notebooks, self._commented)
        # Without a mark, as for an unreadable file, a grade is blank and not 0.
        new_grades = {
            row.id: {
                "auto_score": None,
                "needs_manual_grade": row.needs_manual_grade or row.manual_score is None,
            }
            for row in grades.values()
        }
        new_comments = {}
        for exercise in result.exercises:
            rows = [grades[exercise.notebook, mark.grade_id] for mark in exercise.marks]
            comment = comments.get((exercise.notebook, exercise.grade_id))
            has_comment = comment is not None and bool(comment.manual_comment)
            has_changed = f"{exercise.notebook}/{exercise.grade_id}" in changed
            for mark, row in zip(exercise.marks, rows, strict=True):
                if row.manual_score is None:
                    is_waiting = mark.auto_score is None
                else:
                    is_waiting = (
                        row.needs_manual_grade or has_changed or row.manual_score > mark.max_score
                    )
                new_grades[row.id] = {
                    "auto_score": mark.auto_score,
                    "needs_manual_grade": is_waiting,
                }
            if has_changed and (has_comment or any(row.manual_score is not None for row in rows)):
                flag = _NOTEBOOKS.update().filter_by(id=notebooks[exercise.notebook])
                self._session.execute(flag, {"flagged": True})
            if comment is not None:
                new_comments[comment.id] = {
                    "auto_comment": None if exercise.attempted else "No response."
                }
        for table, updates in ((_GRADES, new_grades), (_COMMENTS, new_comments)):
            if updates:
                values = [{"row": row, **columns} for row, columns in updates.items()]
                self._session.execute(table.update().where(table.c.id == bindparam("row")), values)


def _digest(answer: str) -> str:
    return hashlib.sha256(squeeze(answer).replace("\u2060", "").encode()).hexdigest()[:16]
