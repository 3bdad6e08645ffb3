"""Defences for plain `assert` tests, which are judged inside the student's process."""

import builtins
import operator
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

# Tests forbid builtins such as len by replacing them. The grader's modules keep the real ones.
REAL_BUILTINS: Any = dict(vars(builtins))
__builtins__ = REAL_BUILTINS

STUDENT_FILE = "<student cell"
INSTRUCTOR_FILE = "<given cell"

_JUDGES = (
    "builtins",
    "math",
    "mlcourse.check",
    "mlcourse.check.by_hand",
    "mlcourse.check.hidden",
    "mlcourse.check.plain",
    "mlcourse.check.rules",
    "mlcourse.check.visible",
    "nose.tools",
    "numpy",
    "numpy.testing",
    "numpy.testing._private.utils",
    "pandas._testing",
    "pandas.testing",
    "unittest.case",
)
_JUDGE_CLASSES = ("TestCase", "Rule", "Close", "SameRows")
# Answers replace these to keep a library quiet, which deceives no test.
_SILENCERS = ("patch:warnings.warn", "patch:warnings.showwarning")


class PatchGuard:
    """Puts back functions that the tests rely on, if the student replaces them."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._names = {*_JUDGES, *modules}
        self._modules: dict[str, ModuleType] = {}
        self._saved: dict[Any, dict[str, Any]] = {}
        self._bodies: dict[FunctionType, Any] = {}
        self._handed_over: set[str] = set()

    def remember(self, helpers: Iterable[object] = ()) -> None:
        """Accept the present state, after a cell of the instructor's."""
        for name in (self._names & sys.modules.keys()) - self._modules.keys():
            self.remember_module(name)
        for owner in self._touched():
            self._saved[owner] = dict(vars(owner))
        self._remember_bodies(helpers)

    def remember_module(self, name: str) -> None:
        module = self._modules[name] = sys.modules[name]
        classes = (vars(module).get(judge) for judge in _JUDGE_CLASSES)
        for owner in (module, *filter(None, classes)):
            self._saved[owner] = dict(vars(owner))
            self._remember_bodies(vars(owner).values())

    def changed(self) -> list[str]:
        return [_label(owner, name) for owner, name, _original in self._patches()]

    def hand_over(self, names: Iterable[str]) -> None:
        """Leave alone the functions that the reference solution replaces too."""
        self._handed_over.update(names)

    def restore(self, only_students: bool = False) -> bool:
        """Undo patches, and say whether any was the student's own code."""
        sys.modules.update(self._modules)
        tampered = False
        for owner, name, original in self._patches():
            patch = vars(owner).get(name)
            tampered |= is_students(patch) and _label(owner, name) not in _SILENCERS
            if is_students(patch) or not (only_students or _is_self_update(owner, patch)):
                setattr(owner, name, original)
        for function, body in self._bodies.items():
            if function.__code__ is not body:
                function.__code__, tampered = body, True
        return tampered

    def _remember_bodies(self, values: Iterable[object]) -> None:
        self._bodies |= {f: f.__code__ for f in values if type(f) is FunctionType}

    def _patches(self) -> Iterator[tuple[Any, str, Any]]:
        for owner in self._touched():
            for name, original in self._saved[owner].items():
                is_tool = callable(original) or type(original) is ModuleType
                is_patched = is_tool and vars(owner).get(name) is not original
                if is_patched and _label(owner, name) not in self._handed_over:
                    yield owner, name, original

    def _touched(self) -> list[Any]:
        return [
            owner
            for owner, saved in self._saved.items()
            if len(vars(owner)) != len(saved)
            or not all(map(operator.is_, vars(owner).values(), saved.values()))
        ]


def _label(owner: Any, name: str) -> str:
    return f"patch:{owner.__name__}.{name}"


def is_students(value: object) -> bool:
    return type(value) is FunctionType and value.__code__.co_filename.startswith(STUDENT_FILE)


def _is_self_update(owner: Any, patch: object) -> bool:
    """Libraries replace their own functions, as pyplot does when it picks a backend."""
    package = str(getattr(patch, "__module__", "")).partition(".")[0]
    return owner.__name__ not in _JUDGES and package == owner.__name__.partition(".")[0]
