"""The instructor's view of the notebook's namespace."""

import builtins
import inspect
import pickle
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from mlcourse.check.plain import is_instance
from mlcourse.grading.kernel import guards

__builtins__ = guards.REAL_BUILTINS

MAX_SNAPSHOT_BYTES = 200_000_000
_IMMUTABLE = (bool, int, float, complex, str, bytes, tuple, frozenset, range, type(None))


class Scope(dict[str, Any]):
    """Globals for the instructor's cells.

    Names that those cells bound, and builtins, keep their meaning whatever the student does
    to them. Every other name is looked up in the student's namespace.
    """

    def __init__(self, student: dict[str, Any]) -> None:
        super().__init__()
        self.student = student
        self.own: dict[str, Any] = {}
        self.answers: set[str] = set()  # names that are the student's to bind
        self.shared: set[str] = set()  # names that the reference solution reads
        self.guarding = False  # off while the student's cells run, and call given helpers
        self.in_test = False
        self.publishing = True
        self.protects_data = True
        self.counters: Container[str] = ()  # answers' functions rebind them, whoever resets them
        # The same names in a real dict, where given functions look them up at full speed.
        self.plain: dict[str, Any] = {}
        self._students: set[str] = set()
        self._withheld: dict[str, Any] = {}  # what tests bound, where the student had the name
        self._displaced: dict[str, Any] = {}
        self._snapshots: dict[str, bytes] = {}
        self._restored: set[str] = set()  # since the student's last cell

    def __getitem__(self, name: str) -> Any:
        if self.guarding:
            if name in self.own:
                return self.own[name]
            if self._hides(name):
                raise KeyError(name)
        return self.student[name] if name in self.student else self.own[name]

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.plain[name] = value
        self._forget(name)
        if not self.in_test and name not in self.counters:
            self.answers.discard(name)
        if name not in self.answers and (self.protects_data or _is_tool(value)):
            self.own[name] = value
        is_free = self.publishing and name not in self._students
        if not self.in_test or is_free or name in self.shared or name not in self.own:
            self.student[name] = value
            self._students.discard(name)
            self._withheld.pop(name, None)
        elif self.publishing:
            self._withheld[name] = value
            if inspect.isfunction(value) and value.__qualname__ == name:
                # pickle, and so multiprocessing, looks a function up by name among the student's.
                value.__qualname__ = f"_given_{name}"
                self.student[value.__qualname__] = value

    def __delitem__(self, name: str) -> None:
        value = self[name]
        super().pop(name, None)
        self._forget(name)
        self.plain.pop(name, None)
        self._withheld.pop(name, None)
        if self.student.get(name) is value or name in self.shared or name in self._displaced:
            self.student.pop(name, None)

    def refresh(self) -> None:
        """Before each statement, bring up to date what does not go through `__getitem__`."""
        if self.guarding:
            view = {n: v for n, v in self.student.items() if not self._hides(n)} | self.own
        else:
            view = self.own | self.student
        view["__builtins__"] = builtins
        for names in (self, self.plain):  # class bodies and picklers read the dict itself
            for name in dict.keys(names) - view.keys():
                dict.pop(names, name)
            dict.update(names, view)

    def impose(self, names: Iterable[str]) -> None:
        """Let a test rebind these names of the student's, until the student's next cell."""
        for name in self._students.intersection(names) & self.student.keys():
            self._displaced[name] = self.student[name]
            self._students.remove(name)

    def catch_up(self, names: Iterable[str]) -> None:
        """Before a student's cell: for these names, it gets what the tests above it bound."""
        for name, value in self._displaced.items():
            if name in self.student:
                self._withheld[name] = self.student[name]
            self.student[name] = value
            self._students.add(name)
        self._displaced.clear()
        self._restored.clear()
        for name in self.withheld(names):
            self.student[name] = self._withheld.pop(name)
            self._students.discard(name)

    def withheld(self, names: Iterable[str]) -> list[str]:
        return sorted(self._withheld.keys() & set(names))

    def restore(self, names: Iterable[str]) -> None:
        """Where the student changed given data in place, the instructor gets a clean copy."""
        for name in self._snapshots.keys() & set(names):
            if _freeze(self.own[name]) != self._snapshots[name]:
                self.own[name] = pickle.loads(self._snapshots[name])
                self._restored.add(name)

    def altered(self, names: Iterable[str], remade: Container[str]) -> list[str]:
        """Of these, the given values that the latest answer changed or made anew."""
        return [n for n in self._replaced(names) if n in remade or n in self._restored]

    def aliased(self, names: Iterable[str], answers: Iterable[str]) -> list[str]:
        """Of these, the changed ones for which an answer is only another name."""
        values = {name: self.student[name] for name in self.student.keys() & set(answers)}
        return [
            name
            for name in self._replaced(names)
            if any(value is self.student[name] for other, value in values.items() if other != name)
        ]

    def diverged(self, names: Iterable[str], edited: Container[str]) -> list[str]:
        """Given data, settings and classes that the student has a version of their own of."""
        pairs = {
            n: (self.own[n], self.student[n]) for n in names if n in self.own and n in self.student
        }
        return sorted(
            name
            for name, (ours, theirs) in pairs.items()
            if ours is not theirs
            if (name in edited and not _is_tool(ours))
            or (name in self.shared and _is_setting(ours) and _is_setting(theirs))
            or (_is_collection(ours) and _is_collection(theirs))
            or (_is_notebook_class(ours) and _is_notebook_class(theirs))
            or (type(ours) is type(theirs) and self._is_opaque(name))
        )

    @contextmanager
    def borrowing(self, names: Iterable[str], keep: Container[str]) -> Iterator[None]:
        """Let one cell of the instructor's work on the student's data, as it does in Jupyter.

        A given cell that adds a column to the clean copy of a table leaves the student's without.
        """
        lent = {name: (self.own[name], self.student[name]) for name in names}
        self.own.update({name: theirs for name, (_ours, theirs) in lent.items()})
        try:
            yield
        finally:
            for name, (ours, theirs) in lent.items():
                if name not in keep and self.own.get(name) is theirs:
                    self.own[name] = ours

    def note_changes(self, before: dict[str, Any]) -> None:
        """Remember which names the student's cell bound, so that no test overwrites them."""
        for name in rebound(before, self.student):
            self._students.add(name)
            self._withheld.pop(name, None)

    def hand_over(self, names: Iterable[str]) -> None:
        for name in names:
            self.answers.add(name)
            self._forget(name)

    def share(self, mentions: Mapping[str, Iterable[str]]) -> None:
        """Of what the reference reads, hand over each object whose changes cannot be seen.

        Those that it was made with go too, such as the figure of some axes.
        """
        self.shared.update(mentions)
        related = [n for name in filter(self._is_opaque, mentions) for n in (name, *mentions[name])]
        self.hand_over(list(filter(self._is_opaque, related)))

    def reset(self, names: Iterable[str]) -> None:
        for name in self.own.keys() & set(names):
            self.restore([name])
            self.student[name] = self.own[name]

    def snapshot(self, names: Iterable[str], again: Iterable[str]) -> None:
        """Keep copies of given data, so that later cells get it as it was given."""
        for name in self.own.keys() & ((set(names) - self._snapshots.keys()) | set(again)):
            if (frozen := _freeze(self.own[name])) is not None:
                self._snapshots[name] = frozen

    def changed(self) -> list[str]:
        """Given names whose value has been changed in place."""
        return [n for n, frozen in self._snapshots.items() if _freeze(self.own[n]) != frozen]

    def _replaced(self, names: Iterable[str]) -> list[str]:
        return [name for name in self.diverged(names, ()) if not _is_tool(self.own[name])]

    def _is_opaque(self, name: str) -> bool:
        value = self.own.get(name)
        return not (
            isinstance(value, _IMMUTABLE)
            or _is_tool(value)
            or name in self._snapshots
            or _freeze(value) is not None
            or is_instance(value, "pyspark.sql", "DataFrame", "SparkSession")
        )

    def _hides(self, name: str) -> bool:
        if name not in vars(builtins) or name in self.answers or name.startswith("__"):
            return False
        return self.protects_data or callable(self.student.get(name))

    def _forget(self, name: str) -> None:
        self.own.pop(name, None)
        self._snapshots.pop(name, None)


def rebound(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [name for name, value in after.items() if before.get(name, before) is not value]


def _is_tool(value: object) -> bool:
    return inspect.ismodule(value) or inspect.isroutine(value) or inspect.isclass(value)


def _is_setting(value: object) -> bool:
    return isinstance(value, int | float | str | tuple)


def _is_notebook_class(value: object) -> bool:
    return inspect.isclass(value) and value.__module__ == "__main__"


def _is_data(value: object) -> bool:
    return (
        isinstance(value, list | dict | set | bytearray)
        or is_instance(value, "numpy", "ndarray")
        or is_instance(value, "pandas", "DataFrame", "Series")
    )


def _is_collection(value: object) -> bool:
    return _is_data(value) or is_instance(value, "pyspark.sql", "DataFrame")


def _freeze(value: object) -> bytes | None:
    """These pickles never leave the process that made them."""
    if not _is_data(value):
        return None
    try:
        frozen = pickle.dumps(value)
    except Exception:  # it holds something that cannot be copied, such as a lambda
        return None
    return frozen if len(frozen) <= MAX_SNAPSHOT_BYTES else None
