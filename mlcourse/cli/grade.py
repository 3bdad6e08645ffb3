"""Grade what is new or changed in submitted/, into autograded/ and the gradebook."""

import argparse
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from mlcourse.cli._printing import say, say_stand_ins, some

if TYPE_CHECKING:
    from mlcourse.grading.results import Standing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment")
    parser.add_argument("--jobs", type=_positive, metavar="N", help="workers (default: one a core)")
    parser.add_argument("--force", action="store_true", help="also regrade what has not changed")
    parser.add_argument(
        "--no-sandbox", action="store_true", help="run the notebooks with all of your own rights"
    )


def run(args: argparse.Namespace) -> None:
    from rich import progress

    from mlcourse.classroom.grades import class_grades, stand_ins
    from mlcourse.errors import CourseError
    from mlcourse.grading.batch import grade
    from mlcourse.grading.course import Course

    course = Course.open(args.course)
    course.require(args.name)
    if not course.students_who_submitted(args.name):
        raise CourseError(
            f"There is nothing in {course.submitted('<student>', args.name)}. "
            f"Bring submissions in with `mlcourse collect {args.name} PATH`."
        )
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        "Grading", *columns, "left", transient=True, refresh_per_second=2
    ) as bar:
        task = bar.add_task("", total=None)
        done = grade(
            course,
            args.name,
            jobs=args.jobs,
            force=args.force,
            sandbox="off" if args.no_sandbox else "required",
            on_progress=lambda count, total: bar.update(task, completed=count, total=total),
        )
    confinement = f" (sandbox: {done.sandbox})" if done.sandbox else ""
    print(f"Ran {done.graded} submissions{confinement}; {done.unchanged} had not changed.")
    for path in sorted({*course.notebooks(args.name)} - {*course.released_notebooks(args.name)}):
        say(f"{path.name} was left out: it is not in the release.")
    standings = [grade.standing for grade in class_grades(course, args.name)]
    _summarise(standings)
    say_stand_ins(stand_ins(standings))


def _summarise(standings: "list[Standing]") -> None:
    counts = Counter(standing.status for standing in standings)
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())) + ".")
    attention = defaultdict(list)
    for standing in standings:
        for reason in standing.reasons:
            attention[f"{standing.status}: {reason}"].append(standing.student_id)
    for reason, students in sorted(attention.items(), key=lambda item: len(item[1])):
        say(f"  {reason}\n    {some(students)}")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)
