"""A worker's first process: it imports once, then forks a clean IPython for each notebook.

It never sees a notebook. The grader passes it one end of a socket for each fork, and talks
to the fork through the other.
"""

import ctypes
import gc
import importlib
import io
import json
import os
import resource
import socket
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from typing import Any, NoReturn

import psutil

from mlcourse.grading.kernel import landlock
from mlcourse.grading.kernel.interpreter import Interpreter
from mlcourse.grading.kernel.shell import Shell
from mlcourse.grading.kernel.warm_up import warm_up

_SET_DUMPABLE, _SET_CHILD_SUBREAPER = 4, 36
_MB = 2**20


def main() -> None:
    gc.set_threshold(50_000)  # imports and short-lived forks gain little by collecting often
    control = socket.socket(fileno=int(sys.argv[1]))
    control.set_inheritable(False)
    requests = control.makefile("rb")
    settings = json.loads(requests.readline())
    if settings["landlock"]:
        landlock.confine(**settings["landlock"])
    _prctl(_SET_CHILD_SUBREAPER, 1)  # so that orphans can be found and ended
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (settings["disk_mb"] * _MB,) * 2)
    if settings["core"] is not None:
        os.sched_setaffinity(0, [settings["core"]])
    jvm = None
    if settings["warm_jvm"]:
        from mlcourse.grading.kernel import java_names
        from mlcourse.grading.kernel.warm_jvm import WarmJvm

        jvm = WarmJvm(settings["jvm_heap_mb"], settings["optimise_jvm"], settings["processors"])
        java_names.remember()
    shell = Shell.start()
    _preload(shell, settings["modules"], settings["datasets"])
    _prctl(_SET_DUMPABLE, 0)  # keeps a fork from reading or writing this process's memory
    control.sendall(b"true\n")

    while line := requests.readline():
        request = json.loads(line)
        if request["do"] == "preload":
            _preload(shell, request["modules"], [])
        elif request["do"] == "fork":
            control.sendall(b"true\n")
            _, (channel,), _, _ = socket.recv_fds(control, 1, 1)
            if os.fork() == 0:
                _serve(shell, channel, settings, jvm.environment if jvm else {})
            os.close(channel)
        healthy = request["do"] != "clean" or _clean(jvm)
        control.sendall(json.dumps(healthy).encode() + b"\n")
    _end_descendants(keep=None)
    os._exit(0)


def _preload(shell: Shell, modules: Iterable[str], datasets: Iterable[str]) -> None:
    loaded = len(sys.modules)
    with redirect_stdout(io.StringIO()):
        for name in modules:
            with suppress(Exception):  # a name that is no module, or the notebook will report it
                importlib.import_module(name)
        for name in datasets:
            with suppress(Exception):
                importlib.import_module("mlcourse.datasets").load(name)
        if len(sys.modules) > loaded:
            warm_up(shell)
    gc.freeze()  # collections in a fork would copy every page


def _serve(shell: Shell, channel: int, settings: dict[str, Any], spark: dict[str, str]) -> NoReturn:
    try:
        _prctl(_SET_DUMPABLE, 1)
        _limit(settings)
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in map(int, os.listdir("/dev/fd")):
            # Fonts and other files that libraries hold open stay; links to other processes go.
            if (
                descriptor != channel and not os.path.isfile(f"/dev/fd/{descriptor}")
            ) or descriptor < 3:
                os.dup2(nothing, descriptor)
        os.set_inheritable(channel, False)
        os.environ.update(spark)
        connection, lock, encode = socket.socket(fileno=channel), threading.Lock(), json.dumps

        def send(message: dict[str, Any]) -> None:
            with lock:
                connection.sendall(encode(message).encode() + b"\n")

        messages = map(json.loads, connection.makefile("rb"))
        interpreter = Interpreter(shell, send, next(messages))
        for step in messages:
            interpreter.run(step)
    except BaseException:
        with suppress(BaseException):
            os.write(channel, json.dumps({"broken": traceback.format_exc()}).encode() + b"\n")
    finally:
        os._exit(0)


def _limit(settings: dict[str, Any]) -> None:
    os.nice(5)  # the grader must get to run, to enforce the other limits
    if settings["landlock"]:
        landlock.isolate_from_parent()
    if sys.platform == "linux":
        allowed = psutil.Process().memory_info().data + settings["memory_mb"] * _MB
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))


def _clean(jvm: Any) -> bool:
    keep = jvm.pid if jvm else None
    _end_descendants(keep, spare_its_children=True)
    healthy = jvm is None or jvm.reset()
    _end_descendants(keep)
    return healthy


def _end_descendants(keep: int | None, spare_its_children: bool = False) -> None:
    while True:
        children = psutil.Process().children(recursive=not spare_its_children)
        if not (doomed := [child for child in children if _is_doomed(child, keep)]):
            return
        for child in doomed:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        for child in doomed:
            with suppress(ChildProcessError):  # it becomes ours once its parent has gone
                os.waitpid(child.pid, 0)


def _is_doomed(process: psutil.Process, keep: int | None) -> bool:
    """The JVM's dead children stay listed, and only the JVM can collect them."""
    with suppress(psutil.NoSuchProcess):
        is_dead = process.status() == psutil.STATUS_ZOMBIE
        return process.pid != keep and not (is_dead and process.ppid() == keep)
    return False


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


if __name__ == "__main__":
    main()
