"""Due dates and extensions, from nbgrader_config.py into nbgrader's gradebook."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from babel.dates import get_month_names
from nbgrader.api import Assignment, Student

from mlcourse.classroom.names import words
from mlcourse.classroom.record import kept_folder, write_if_changed
from mlcourse.errors import CourseError
from mlcourse.grading.course import Course
from mlcourse.grading.standings import save_late_penalties
from mlcourse.i18n import LANGUAGES
from mlcourse.sheets import fold

_SETTINGS = {"timezone", "due", "extensions"}
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::\d\d)? ?(?:([ap])\.? ?m\b)?")


@dataclass(frozen=True)
class Due:
    date: datetime
    extended: dict[str, datetime]  # by student

    def of(self, students: list[str]) -> datetime:
        """A team has the longest extension of any of its members."""
        return max(self.date, *(self.extended.get(student, self.date) for student in students))


@dataclass(frozen=True)
class Deadlines:
    """`c.Deadlines` in nbgrader_config.py. Times leave here in UTC, as nbgrader keeps them."""

    course: Course

    def __post_init__(self) -> None:
        if unknown := self._settings.keys() - _SETTINGS:
            raise CourseError(
                f"nbgrader_config.py: c.Deadlines has no setting {min(unknown)!r}. "
                f"It has: {', '.join(sorted(_SETTINGS))}."
            )

    @property
    def _settings(self) -> dict:
        return dict(self.course.config.get("Deadlines", {}))

    @property
    def zone(self) -> ZoneInfo | None:
        """None is this computer's."""
        name = self._settings.get("timezone")
        try:
            return ZoneInfo(str(name)) if name else None
        except (ZoneInfoNotFoundError, ValueError):
            raise CourseError(
                f"nbgrader_config.py: {name!r} is not a time zone. Write one like 'America/Bogota'."
            ) from None

    def moodle_time(self, text: str) -> datetime | None:
        """'Monday, 3 March 2025, 11:59 PM' or 'lunes, 3 de marzo de 2025, 23:59'."""
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d", text):  # a workbook's own date
            return self._read(text)
        if not (clock := _CLOCK.search(fold(text))):
            return None
        date = words(_CLOCK.sub("", fold(text)))
        months = [_months()[word] for word in date if word in _months()]
        numbers = sorted(int(word) for word in date if word.isdecimal())
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
        try:
            (month,), (day, year) = months, numbers
            return self._utc(datetime(year, month, day, hour, int(clock[2])))
        except ValueError:
            return None

    def due(self, name: str) -> Due | None:
        """None if the configuration has no date for this assignment."""
        due, extensions = self._settings.get("due", {}), self._settings.get("extensions", {})
        tables = [due, extensions, *(extensions.values() if isinstance(extensions, dict) else ())]
        if not all(isinstance(table, dict) for table in tables):
            raise CourseError(
                "nbgrader_config.py: give c.Deadlines.due by assignment, as {'trees': DATE}, "
                "and c.Deadlines.extensions as {'trees': {'ana': DATE}}."
            )
        if unknown := due.keys() - self.course.assignments():
            raise CourseError(f"nbgrader_config.py: there is no assignment {min(unknown)!r}.")
        if undated := extensions.keys() - due.keys():
            raise CourseError(
                f"nbgrader_config.py: {min(undated)!r} has extensions but no due date."
            )
        if name not in due:
            return None
        with self.course.gradebook() as gradebook:
            extended = self._extended(extensions.get(name, {}), gradebook.students)
        return Due(self._read(due[name]), extended)

    def apply(self, name: str, teams: dict[str, list[str]]) -> None:
        """Copy the dates into the gradebook. Without any, those set in the formgrader stand."""
        due, copied = self.due(name), kept_folder(self.course, name) / "due-date-was-copied"
        if due:
            write_if_changed(copied, b"")
        elif not copied.exists():
            return
        with self.course.gradebook() as gradebook:
            for assignment in gradebook.db.query(Assignment).filter_by(name=name):
                assignment.duedate = due.date if due else None
                for row in assignment.submissions:
                    members = [row.student_id, *teams.get(row.student_id, [])]
                    row.extension = (due.of(members) - due.date or None) if due else None
            gradebook.db.commit()
            save_late_penalties(self.course, gradebook, name)
        if not due:
            copied.unlink()

    def _extended(self, dates: dict[str, str], students: list[Student]) -> dict[str, datetime]:
        ids = {fold(key): s.id for s in students for key in (s.email, s.id) if key}
        if unknown := [who for who in dates if fold(str(who)) not in ids]:
            raise CourseError(
                f"nbgrader_config.py gives an extension to {unknown[0]!r}, who is not in the "
                "gradebook. Write the student's email, or the id that `mlcourse collect` prints."
            )
        return {ids[fold(str(who))]: self._read(date) for who, date in dates.items()}

    def _read(self, text: object) -> datetime:
        day_only = re.fullmatch(r"\d{4}-\d\d-\d\d", str(text))
        try:
            return self._utc(datetime.fromisoformat(f"{text} 23:59" if day_only else str(text)))
        except ValueError:
            raise CourseError(f"Write the date {text!r} like '2027-03-01 23:59'.") from None

    def _utc(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self.zone).astimezone(UTC).replace(tzinfo=None)


@cache
def _months() -> dict[str, int]:
    return {
        fold(month): number
        for code in LANGUAGES
        for number, month in get_month_names(locale=code).items()
    }
