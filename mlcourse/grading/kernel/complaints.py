"""Tests that report a failure without raising: a runner's result, or their own line on stderr."""

import io
import logging
import os
import re
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from mlcourse.check.plain import is_instance
from mlcourse.grading.kernel import guards

__builtins__ = guards.REAL_BUILTINS

USUAL = "test:complains"  # among the reference's changes, where it draws a complaint too
_NOT_THE_TEST = (guards.STUDENT_FILE, "<frozen importlib")
_STARTS_A_PROGRAM = re.compile(r"subprocess|os\.system")


def is_failed_run(
    value: object, defined_here: Collection[str], under_test: Collection[str]
) -> bool:
    """Whether `value` is the result of a run of unittest, doctest or pytest that failed."""
    if is_instance(value, "unittest", "TestProgram"):
        value = getattr(value, "result", None)
    if is_instance(value, "unittest", "TestResult"):
        problems = [*getattr(value, "failures", ()), *getattr(value, "errors", ())]
        failed = {type(getattr(test, "test_case", test)).__name__ for test, _trace in problems}
        # unittest.main() also runs the classes of earlier exercises, and the student's own.
        return bool(failed.intersection(defined_here) if defined_here else failed)
    if is_instance(value, "doctest", "TestResults"):
        failed = _failed_in_testmod()
        is_elsewhere = failed and under_test and failed.isdisjoint([*under_test, *defined_here])
        return bool(getattr(value, "failed", 0) and not is_elsewhere)
    return is_instance(value, "pytest", "ExitCode") and value != 0


def _failed_in_testmod() -> set[str]:
    """testmod() also runs the docstrings of earlier exercises and of scratch work."""
    doctest: Any = sys.modules["doctest"]
    runner, doctest.master = doctest.master, None
    with redirect_stdout(io.StringIO()) as summary:
        if runner is not None:
            runner.summarize(verbose=False)
    return set(re.findall(r" in __main__\.(\w+)", summary.getvalue()))


def is_instructor_writing(helper_modules: Collection[str]) -> bool:
    """For a stream's listener: the text is the test's own, not a library's or the student's."""
    frames = [frame for frame, _line in traceback.walk_stack(sys._getframe(3))]
    if any(frame.f_code.co_filename.startswith(_NOT_THE_TEST) for frame in frames):
        return False
    for frame in frames:
        module = frame.f_globals.get("__name__")
        if module == "logging":
            if getattr(frame.f_locals.get("record"), "levelno", logging.ERROR) < logging.ERROR:
                return False
        elif module != "traceback":
            is_cell = frame.f_code.co_filename.startswith(guards.INSTRUCTOR_FILE)
            return is_cell or module in helper_modules
    return False


def watch_threads(complain: Callable[[], None]) -> None:
    """An assertion that fails in a test's own thread is only printed."""
    show = threading.excepthook

    def hook(failure: threading.ExceptHookArgs) -> None:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(failure.exc_traceback))
        cells = (file for file in files if file.startswith("<"))
        if next(cells, "").startswith(guards.INSTRUCTOR_FILE):
            complain()
        show(failure)

    threading.excepthook = hook


@contextmanager
def watching_programs(test: str, complain: Callable[[], None]) -> Iterator[None]:
    """So is the traceback of a Python that a test starts."""
    if not _STARTS_A_PROGRAM.search(test):
        yield
        return
    with tempfile.TemporaryFile() as said:
        before = os.dup(2)
        os.dup2(said.fileno(), 2)
        yield
        os.dup2(before, 2)
        os.close(before)
        said.seek(0)
        if b"Traceback (most recent call last)" in said.read(2**20):
            complain()
