"""A student's dry run: the grader's own steps, on the released notebook, on any system."""

import importlib
import json
import multiprocessing
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from mlcourse.errors import CourseError
from mlcourse.grading.blueprint import Blueprint, Role, build_blueprint
from mlcourse.grading.evidence import Expectation
from mlcourse.grading.key import Key
from mlcourse.grading.limits import Limits
from mlcourse.grading.matching import match
from mlcourse.grading.notebooks import Unreadable, read_notebook
from mlcourse.grading.outcomes import Message, Outcome, Stop
from mlcourse.grading.rebuild import rebuild
from mlcourse.grading.requests import options_for, requests_for
from mlcourse.grading.runner import run_steps
from mlcourse.grading.scoring import Attempt, Scored, score
from mlcourse.grading.submission import recognise
from mlcourse.i18n import LANGUAGES, _

CELL_SECONDS = 60  # this course's Execute.timeout
MAX_FILE_BYTES = 50_000_000


def rehearse(notebook: Path, material: Path) -> Scored:
    """Run `notebook` cleanly, in a scratch copy of its folder. `material` holds release/."""
    try:
        cells = read_notebook(notebook.read_bytes())
        blueprint = recognise(cells, notebook.stem, list(_released(material)))
    except FileNotFoundError:
        raise CourseError(
            _("There is no file {path}. Save the notebook, and give its name.").format(
                path=notebook
            )
        ) from None
    except Unreadable as error:
        problem = _("The grader could not read {path} as one of the course's assignments.")
        raise CourseError(f"{problem.format(path=notebook)} ({error})") from None
    found = match(blueprint, cells)
    steps = rebuild(blueprint, found)
    options = options_for(blueprint, given="", given_files=[], output=0, language=found.language)
    start = partial(_process, notebook.resolve().parent, options)
    outcomes = run_steps(start, start, requests_for(blueprint, steps, {}), Limits.notebook_seconds)
    expected = dict.fromkeys(blueprint.having(Role.TEST), Expectation())
    return score(Attempt(blueprint, found, steps, outcomes), Key(expected, {}, [], True, []), {})


def _released(material: Path) -> Iterator[Blueprint]:
    for path in sorted(material.glob("release/*/*.ipynb")):
        data = path.read_bytes()
        editions = {code: material / code / path.relative_to(material) for code in LANGUAGES}
        translations = {c: read_notebook(p.read_bytes()) for c, p in editions.items() if p.exists()}
        texts = [cell.text for cell in read_notebook(data)]
        yield build_blueprint(path.stem, json.loads(data), {}, texts, translations)


class _Process:
    def __init__(self, pipe: Any) -> None:
        self.seconds, self._pipe = 0.0, pipe

    def run(self, step: Message) -> Outcome:
        outcome, deadline = Outcome(), time.monotonic() + CELL_SECONDS
        try:
            self._pipe.send({**step, "token": ""})
            while not outcome.finished:
                if not self._pipe.poll(max(0.0, deadline - time.monotonic())):
                    self.seconds += CELL_SECONDS
                    return outcome.stopped(Stop.TIME)
                outcome.record(self._pipe.recv(), "")
        except (EOFError, OSError):
            return outcome.stopped(Stop.CRASH)
        return outcome


@contextmanager
def _process(folder: Path, options: Message) -> Iterator[_Process]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for path in folder.iterdir():
            if path.is_file() and path.suffix != ".ipynb" and path.stat().st_size < MAX_FILE_BYTES:
                shutil.copyfile(path, Path(scratch, path.name))
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        child = context.Process(target=_serve, args=(theirs, scratch, options))
        child.start()
        theirs.close()
        try:
            ours.recv()
            yield _Process(ours)
        finally:
            with suppress(psutil.Error):
                for process in psutil.Process(child.pid).children(recursive=True):
                    process.kill()
            child.kill()
            child.join()


def _serve(pipe: Any, folder: str, options: Message) -> None:
    os.chdir(folder)
    os.environ.update(
        NBGRADER_EXECUTION="validate",
        PIP_NO_INDEX="1",
        MPLBACKEND="module://matplotlib_inline.backend_inline",
        IPYTHONDIR=os.path.join(folder, ".ipython"),
    )
    from mlcourse.grading.kernel.interpreter import Interpreter
    from mlcourse.grading.kernel.shell import Shell
    from mlcourse.i18n import speaking

    for module in options["modules"]:
        with suppress(ImportError):
            importlib.import_module(module)
    interpreter = Interpreter(Shell.start(), pipe.send, options)
    pipe.send("ready")
    with speaking(options["language"]):
        while True:
            interpreter.run(pipe.recv())
