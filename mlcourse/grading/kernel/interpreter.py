"""Run a rebuilt notebook one top-level statement at a time, and report what happens."""

import __future__

import ast
import asyncio
import builtins
import inspect
import linecache
import numbers
import os
import random
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from mlcourse.check import hidden
from mlcourse.grading.kernel import complaints, guards
from mlcourse.grading.kernel.error_reports import describe
from mlcourse.grading.kernel.given_files import GivenFiles
from mlcourse.grading.kernel.guards import INSTRUCTOR_FILE
from mlcourse.grading.kernel.helper_modules import HelperModules
from mlcourse.grading.kernel.history import History
from mlcourse.grading.kernel.honesty import HONEST, Honesty
from mlcourse.grading.kernel.open_files import close_written_files
from mlcourse.grading.kernel.scope import Scope, rebound
from mlcourse.grading.kernel.shell import Shell, Stream
from mlcourse.grading.kernel.spark_keeper import SparkKeeper
from mlcourse.grading.kernel.spark_uids import seed_uids

__builtins__ = guards.REAL_BUILTINS

Message = dict[str, Any]
Namespaces = tuple[dict[str, Any], dict[str, Any]]  # of a statement's functions, and its own

# These mean that this is not the student's machine: no Drive, no network, nobody to type.
_ELSEWHERE = (ImportError, OSError, EOFError, MemoryError, SystemExit, KeyboardInterrupt)
_FUTURE_FLAGS = __future__.annotations.compiler_flag
_REDIRECTS = re.compile(r"sys\.std(out|err) *=")
_USE_THE_LOOP = frozenset({"ensure_future", "gather", "get_event_loop"})
_NEED_IT_RUNNING = frozenset({"create_task", "get_running_loop"})


class Interpreter:
    def __init__(self, shell: Shell, send: Callable[[Message], None], options: Message) -> None:
        self.shell, self.send, self.options = shell, send, options
        self.student: dict[str, Any] = shell.user_ns
        self.scope = Scope(self.student)
        self.scope.protects_data = options["protect_data"]
        self.scope.counters = options["counters"]
        self.honesty = Honesty()
        self.scope.own[HONEST] = self.student[HONEST] = self.honesty.look
        self.files = GivenFiles(Path(options["given"]), options["given_files"])
        self.spark = SparkKeeper(options["restore_spark_settings"])
        self.own_streams = (
            Stream("stdout", shell.outputs),
            Stream("stderr", shell.outputs, self._note_stderr),
        )
        self.streams: tuple[Any, Any] = self.own_streams
        self.history = History(self.student)
        self.complained = False
        self.skipped_names: set[str] = set()
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.pid = os.getpid()
        self.preloaded = set(sys.modules)

        shell.outputs.begin_notebook(lambda output: send({"output": output}), options["output"])
        if options["html"]:
            shell.offer_html()
        sys.path[:0] = [os.getcwd(), ""]
        sys.stdout, sys.stderr = self.streams
        seed = zlib.crc32(options["name"].encode(), options["seed"])  # each notebook draws anew
        random.seed(seed)
        np.random.seed(seed)
        seed_uids(options["name"])
        self.patches = guards.PatchGuard(options["modules"])
        helpers = self.helper_names = self.files.modules(options["modules"])
        complaints.watch_threads(self._complain)
        self.helpers = HelperModules(helpers, self._before_import, self.patches.remember_module)
        self.patches.remember()

    def run(self, step: Message) -> None:
        self.shell.outputs.begin_cell()
        self.honesty.begin_cell(step["wildcards"])
        if step["students"]:
            self.scope.catch_up([*step["mentions"], *(step["needs"] if step["borrow"] else ())])
        self.scope.share(step["mentions"])
        self.scope.hand_over(step["hand_over"])
        self.scope.impose(step["imposes"])
        self.scope.reset(step["resets"])
        self.files.hand_over(step["hand_over"], to_student=step["students"])
        self.patches.hand_over(step["hand_over"])
        for name, text in step["files"].items():
            Path(name).write_text(text)
        if step["is_cell"]:
            self.history.add_cell(step["python"])
            self.shell.announce(step["python"])
        self.complained = False
        report: Message = {"done": step["token"]}
        if step["students"]:
            report["diverged"] = self.scope.withheld(step["needs"])
            before = dict(self.student)
            if step["supplies"] not in self.student:
                self._statements(step, self.student)
            self.scope.note_changes(before)
            changed = rebound(before, self.student)
        else:
            self.scope.restore(step["reads"])
            diverged = self.scope.diverged([*step["reads"], *step["watched"]], step["edited"])
            lent = diverged if step["tests_borrow" if step["test"] else "borrow"] else []
            with self.scope.borrowing(lent, keep=step["refresh"]):
                report["value"] = self._instructors_cell(step)
            theirs = {*lent, *step["retyped"]} - {*step["copied"]} if step["borrow"] else ()
            report |= {"diverged": diverged, "borrowed": sorted(theirs)}
            changed = []
        with suppress(Exception):
            self.shell.draw_figures()
        self.shell.outputs.flush()
        if step["is_last"] and self.options["leaves_files"]:
            close_written_files()
        if self.options["learning"]:
            changed += self.scope.changed()
            report["changed"] = changed + self.files.changed() + self.patches.changed()
            report["changed"] += [complaints.USUAL] if self.complained else []
            report["modules"] = self._new_libraries()
            self.scope.hand_over(changed if step["students"] or step["test"] else ())
            self.files.hand_over(report["changed"])
            self.patches.hand_over(report["changed"])
        if not step["students"]:
            self.scope.snapshot(step["keep"], again=step["refresh"] + changed)
        report["spark_changed"] = self.spark.student_changed_settings
        self.send(report)

    def _before_import(self) -> None:
        if not self.options["learning"]:
            self.files.restore()

    def _note_stderr(self) -> None:
        if self.scope.in_test and complaints.is_instructor_writing(self.helper_names):
            self._complain()

    def _complain(self) -> None:
        self.complained |= self.scope.in_test

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.new_event_loop()

    def _new_libraries(self) -> list[str]:
        new = {name: m for name, m in list(sys.modules.items()) if name not in self.preloaded}
        self.preloaded.update(new)
        files = {
            name: str(getattr(module, "__dict__", {}).get("__file__"))
            for name, module in new.items()
        }
        return [
            name for name, file in files.items() if file.startswith((sys.prefix, sys.base_prefix))
        ]

    def _instructors_cell(self, step: Message) -> list[Any] | None:
        scope = self.scope
        self.helpers.drop_impostors()
        self.patches.restore()
        self.files.restore(but=step["watched"])
        self.spark.before_instructor()
        sys.stdout, sys.stderr = self.streams
        sys.settrace(None)
        sys.setprofile(None)
        hidden.observer = lambda observation: self.send({"observation": observation})
        scope.guarding, scope.in_test, scope.publishing = True, step["test"], True
        with complaints.watching_programs(step["python"], self._complain):
            if step["real_globals"]:
                value = self._in_real_globals(step)
            else:
                value = self._statements(step, scope)
        scope.guarding, scope.in_test, hidden.observer = False, False, None
        if _REDIRECTS.search(step["python"]):  # a given cell may capture what an answer prints
            self.streams = self.own_streams if step["test"] else (sys.stdout, sys.stderr)
        is_usual = scope.protects_data and complaints.USUAL in step["hand_over"]
        if self.complained and not (is_usual or self.options["learning"]):
            self._report(AssertionError("the test reported a failure without raising it"), -1)
        if self.patches.restore(only_students=True) or sys.gettrace() is not None:
            self._report(AssertionError("the test's own functions were replaced as it ran"), -1)
        self.patches.remember(scope.own.values())
        self.spark.after_instructor()
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return [float(value), isinstance(value, np.generic)]
        return None

    def _in_real_globals(self, step: Message) -> object:
        """Lend the student's namespace the instructor's names, for this cell only."""
        scope, student = self.scope, self.student
        scope.hand_over(step["globals"])
        lent = {name: scope[name] for name in list(scope.own)}
        lent |= {
            n: vars(builtins)[n]
            for n in student
            if n in vars(builtins) and n not in scope.answers and n[0] != "_"
        }
        displaced = {n: student[n] for n in lent if n in student and student[n] is not lent[n]}
        student.update(lent)
        before = dict(student)
        scope.guarding = False  # so that given functions see what the cell patches
        with self.shell.reporting(lambda error: self._report(error, -1)):
            value = self._statements(step, student)
        bound = {name: student[name] for name in rebound(before, student)}
        own_binds = {name for names in step["binds"] for name in names}
        for name in (bound.keys() & lent) - own_binds:
            if step["test"] and callable(lent[name]) and guards.is_students(bound[name]):
                self._report(AssertionError(f"{name} was replaced as the test ran"), -1)
                del bound[name]
        student.update(displaced)
        for name in bound.keys() - set(step["globals"]):
            scope[name] = bound[name]
        return value

    def _statements(self, step: Message, namespace: dict[str, Any]) -> object:
        """Run a cell, and give the value of its last line."""
        python = step["python"]
        name = f"{guards.STUDENT_FILE if step['students'] else INSTRUCTOR_FILE} {step['number']}>"
        linecache.cache[name] = (len(python), None, python.splitlines(keepends=True), name)
        try:
            body = ast.parse(python, name).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self._report(error, -1)
            return None
        value, stale = None, set[str]()
        classes = [node.name for node in body if isinstance(node, ast.ClassDef)]
        for number, node in enumerate(body):
            # A given statement runs again only on what the student's edit has made anew.
            if number in step["skip"] or stale.intersection(step["inputs"][number]):
                stale.update(step["binds"][number])
                continue
            self.send({"at": number})
            self.scope.publishing = number not in step["private"]
            try:
                is_plain = namespace is self.scope and not step["live"][number]
                names = (self.scope.plain if is_plain else namespace, namespace)
                value = self._execute(node, name, names, step["test"])
                if theirs := self._asserted_untouched(step, number):
                    with self.scope.borrowing(theirs, keep=()):
                        self._execute(node, name, names, test=True)
                if step["test"] and value is not None:
                    self.complained |= complaints.is_failed_run(value, classes, step["under_test"])
                if number < len(body) - 1 or python.rstrip().endswith(";"):
                    value = None
                if value is not None:
                    self.history.add_result(value)
                    self.shell.outputs.display(self.shell.represent(value))
            except BaseException as error:
                self._report(error, number)
                if not (step["go_on"] or (step["students"] and self._is_excused(error))):
                    return None
                self.skipped_names.update(step["binds"][number])
                stale.update(step["binds"][number])
            finally:
                if os.getpid() != self.pid:  # the student's code forked
                    os._exit(0)
                self.shell.outputs.flush()
        return value

    def _asserted_untouched(self, step: Message, number: int) -> list[str]:
        """Given names on whose student's version this statement of a test must pass too."""
        if number >= len(step["described"]):
            return []
        altered = self.scope.altered(step["described"][number], step["remade"])
        return altered + self.scope.aliased(step["denied"][number], step["under_test"])

    def _execute(self, node: ast.stmt, file: str, names: Namespaces, test: bool) -> object:
        self.scope.refresh()
        if test:
            node = self.honesty.visit(node)
        if isinstance(node, ast.Expr):
            code = compile(ast.Expression(node.value), file, "eval", self.flags, True)
        else:
            code = compile(ast.Module([node], []), file, "exec", self.flags, True)
        self.flags |= code.co_flags & _FUTURE_FLAGS
        awaits = code.co_flags & inspect.CO_COROUTINE
        if awaits or not _USE_THE_LOOP.isdisjoint(code.co_names):
            asyncio.set_event_loop(self._loop)
        if _NEED_IT_RUNNING.isdisjoint(code.co_names):
            value = eval(code, *names)
        else:
            value = self._loop.run_until_complete(_evaluate(code, names))
        return self._loop.run_until_complete(value) if awaits else value

    def _is_excused(self, error: BaseException) -> bool:
        if isinstance(error, NameError):
            return not self.skipped_names.isdisjoint((error.name, "*"))
        return isinstance(error, _ELSEWHERE) or type(error).__name__ == "UsageError"

    def _report(self, error: BaseException, statement: int) -> None:
        self.shell.outputs.flush()
        self.send({"error": {"statement": statement, **describe(error)}})


async def _evaluate(code: CodeType, names: Namespaces) -> Any:
    return eval(code, *names)
