"""A page for each student. It is built from the safe fields of a result, never from a notebook."""

from dataclasses import dataclass
from pathlib import Path

from mlcourse.classroom.grades import Grade, graded_class, points
from mlcourse.classroom.pages import render
from mlcourse.classroom.record import write_if_changed
from mlcourse.grading.course import Course
from mlcourse.grading.results import Diagnosis, Exercise, Result, Standing, Status
from mlcourse.i18n import speaking


@dataclass
class _Card:
    title: str
    state: str  # "right", "partial", "wrong", "blank" or "pending"
    earned: float | None
    worth: float
    is_code: bool
    answer: str
    diagnoses: list[Diagnosis]
    messages: list[str]
    comment: str


def write_feedback(course: Course, name: str) -> dict[Path, Grade]:
    """A page for everyone whose submission has been through the grader."""
    with course.lock():
        grades = graded_class(course, name)
        # Named after a notebook, because `nbgrader release_feedback` looks for that.
        file_name, *others = (f"{path.stem}.html" for path in course.released_notebooks(name))
        pages = {course.feedback(g.standing.student_id, name) / file_name: g for g in grades}
        for path, grade in pages.items():
            for other in others:  # nbgrader's pages: out of date, and they may show hidden tests
                path.with_name(other).unlink(missing_ok=True)
            if grade.standing.result:
                write_if_changed(path, feedback_page(grade).encode())
            else:  # an earlier page would show work that turned out to be someone else's
                path.unlink(missing_ok=True)
    return {path: grade for path, grade in pages.items() if grade.standing.result}


def feedback_page(grade: Grade) -> str:
    standing = grade.standing
    result = standing.result or Result()
    cards = [_card(standing, exercise) for exercise in result.exercises]
    with speaking(result.language):
        return render(
            "feedback.html",
            name=standing.name,
            team=grade.team,
            assignment=standing.assignment,
            is_final=standing.status is Status.GRADED,
            unreadable=result.unreadable,
            total=standing.points_so_far,
            worth=standing.max_score,
            penalty=standing.late_penalty,
            notes=result.notes,
            stand_ins=result.stand_ins,
            cards=cards,
            lessons=sorted({d.lesson for card in cards for d in card.diagnoses if d.lesson}),
        )


def _card(standing: Standing, exercise: Exercise) -> _Card:
    earned, worth = points(standing, exercise)
    # A mark that the instructor raised to full is no longer a mistake.
    lost = [
        mark
        for mark in exercise.marks
        if (standing.scores.get((exercise.notebook, mark.grade_id)) or 0) < mark.max_score
    ]
    if earned is None:
        state = "pending"
    elif not exercise.attempted and not earned:
        state = "blank"
    else:
        state = "right" if earned >= worth else "partial" if earned else "wrong"
    return _Card(
        title=exercise.title,
        state=state,
        earned=earned,
        worth=worth,
        is_code=exercise.kind == "code",
        answer=exercise.answer if exercise.attempted else "",
        diagnoses=list({d.mistake: d for mark in lost for d in mark.diagnoses}.values()),
        messages=list(dict.fromkeys(message for mark in lost for message in mark.messages)),
        comment=standing.comments.get((exercise.notebook, exercise.grade_id), ""),
    )
