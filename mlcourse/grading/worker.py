"""One sandboxed zygote, seen from the grader: start it, fork it, talk to the fork, clean up."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from mlcourse import java
from mlcourse.errors import CourseError
from mlcourse.grading import sandbox as sandboxes
from mlcourse.grading.cores import default_jobs
from mlcourse.grading.limits import Limits
from mlcourse.grading.outcomes import Message, Outcome, Stop
from mlcourse.grading.watch import INTERVAL, Watch
from mlcourse.grading.workspace import Provisions, Workspace

START_SECONDS = 600
CLEAN_SECONDS = 60
HEAVY_DATA_BYTES, LONG_RUN = 1_000_000, 7
MAX_OBSERVED_BYTES = 50_000_000
_KEPT_VARIABLES = (
    "LANG",
    "LC_ALL",
    "TZ",
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
_JVM_FAULTS = (
    *("OutOfMemoryError", "StackOverflowError", "NoClassDefFoundError", "stopped SparkContext"),
    *("SparkContext was shut down", "Python worker failed to connect", "create local dir"),
)


class Worker:
    """Starts at once and in the background; replaces itself whenever it is no longer clean."""

    def __init__(
        self,
        sandbox: sandboxes.Sandbox,
        provisions: Provisions,
        limits: Limits,
        notebooks: int,
        core: int | None,
    ) -> None:
        self._core = core
        self._optimise_jvm = _is_worth_optimising(provisions, notebooks)
        self.sandbox, self.provisions, self.limits = sandbox, provisions, limits
        self.modules: list[str] = []
        self.served = 0  # notebooks since the last start
        self._process: subprocess.Popen[bytes] | None = None
        self._is_cancelled = False
        self._start()

    @contextmanager
    def notebook(
        self,
        files: Mapping[str, Path],
        dropped: Container[str],
        options: Message,
        leftovers: Path | None,
    ) -> Iterator["Fork"]:
        """A clean process, with the student's `files` and the given ones but for `dropped`."""
        watch = self._ready()
        self._workspace.add(files)
        given = {
            name: path
            for name, path in self.provisions.given.items()
            if name not in files and name not in dropped
        }
        size = sum(path.stat().st_size for path in (*files.values(), *given.values()))
        watch.begin_notebook(size)
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                self._ask({"do": "fork"}, CLEAN_SECONDS)
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            self._answer(CLEAN_SECONDS)
            inside = self.sandbox.inside(self._workspace.root) / "readable" / "given"
            options = {**options, "given": str(inside), "given_files": list(given)}
            options["leaves_files"] = leftovers is not None
            fork = Fork(ours, watch, self.limits, options, self.provisions.warm_jvm)
            yield fork
        self.served += 1
        if leftovers:
            self._workspace.copy_out(leftovers, room=size + self.limits.disk_mb * 2**20)
        is_suspect = fork.stop is Stop.PROCESSES or (fork.stop and self.provisions.warm_jvm)
        if is_suspect or not self._clean():
            self.retire()

    def retire(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        _kill(process)
        self._control.close()
        self._replies.close()
        self._workspace.remove()

    def cancel(self) -> None:
        """From another thread: make whatever is running end now, and start nothing more."""
        self._is_cancelled = True
        if (process := self._process) is not None:
            _kill(process)

    def _start(self) -> None:
        if self._is_cancelled:
            raise CourseError("Grading was stopped.")
        provisions = self.provisions
        java_home = [java.home()] if provisions.spark else []
        readable = sandboxes.readable_paths([*provisions.readable, *java_home], provisions.private)
        workspace = self._workspace = Workspace(provisions)
        inside = self.sandbox.inside(workspace.root)
        cwd = inside / workspace.working.relative_to(workspace.root)
        self._control, theirs = socket.socketpair()
        self._replies = self._control.makefile("rb")
        wrapper = self.sandbox.wrapper(workspace.root, cwd, readable)
        with theirs, (workspace.root / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [
                    *wrapper,
                    sys.executable,
                    "-P",
                    "-m",
                    "mlcourse.grading.kernel.zygote",
                    str(theirs.fileno()),
                ],
                cwd=workspace.working,
                env=_environment(inside, java_home, provisions.private),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._watch: Watch | None = None
        self._preloaded = self.served = 0
        settings = asdict(self.limits) | {
            "landlock": self.sandbox.self_confinement(workspace.root, readable),
            "warm_jvm": provisions.warm_jvm,
            "optimise_jvm": self._optimise_jvm,
            "core": self._core,
            "processors": default_jobs(),
            "modules": provisions.modules,
            "datasets": provisions.datasets,
        }
        self._control.sendall(_line(settings))

    def _ready(self) -> Watch:
        if self._process is None:
            self._start()
        assert self._process is not None
        try:
            if self._watch is None:
                self._answer(START_SECONDS)
                self._watch = Watch(self._process.pid, self._workspace.writable, self.limits)
                self._workspace.settle()
            if self._preloaded < len(modules := self.modules):
                self._ask({"do": "preload", "modules": modules}, START_SECONDS)
                self._preloaded = len(modules)
                self._workspace.settle()
        except OSError:
            said = (self._workspace.root / "log").read_text(errors="replace")[-2000:]
            raise CourseError(
                f"A grading process could not start ({self.sandbox.name}):\n{said}"
            ) from None
        return self._watch

    def _clean(self) -> bool:
        try:
            return self._ask({"do": "clean"}, CLEAN_SECONDS) and self._workspace.wipe()
        except OSError:
            return False

    def _ask(self, request: Message, seconds: float) -> bool:
        self._control.sendall(_line(request))
        return self._answer(seconds)

    def _answer(self, seconds: float) -> bool:
        self._control.settimeout(seconds)
        if not (reply := self._replies.readline()):
            raise ConnectionResetError("the grading process has ended")
        return reply == b"true\n"


class Fork:
    """The process that runs one notebook. It gets each step only when that step is due."""

    def __init__(
        self, channel: socket.socket, watch: Watch, limits: Limits, options: Message, has_jvm: bool
    ) -> None:
        self.stop: Stop | None = None
        self.seconds = 0.0
        self._channel, self._watch, self._has_jvm = channel, watch, has_jvm
        self._room = limits.output_mb * 2**20 + MAX_OBSERVED_BYTES
        self._outgoing = _line({**options, "output": limits.output_mb * 2**20})
        self._incoming = bytearray()
        channel.settimeout(INTERVAL)

    def run(self, step: Message) -> Outcome:
        outcome, token = Outcome(), secrets.token_hex(8)
        self._outgoing += _line({**step, "token": token})
        self._watch.begin_cell()
        try:
            while not outcome.finished and self.stop is None:
                for message in self._exchange():
                    outcome.record(message, token)
                    if "error" in message and self._has_jvm and self._jvm_failed(outcome):
                        self.stop = Stop.SPARK
                        break
                self.stop = self.stop or self._watch.check(at_end=outcome.finished)
        except (OSError, ValueError, TypeError, LookupError, RecursionError, OverflowError):
            self.stop = Stop.CRASH
        self.seconds += self._watch.seconds
        return outcome.stopped(self.stop) if self.stop else outcome

    def _exchange(self) -> Iterable[Message]:
        try:
            if self._outgoing:
                self._outgoing = self._outgoing[self._channel.send(self._outgoing) :]
            received = self._channel.recv(2**20)
        except TimeoutError:
            return []
        if not received:
            raise ConnectionResetError
        self._room -= len(received)
        if self._room < 0:
            self.stop = Stop.OUTPUT
        self._incoming += received
        if b"\n" not in received:
            return []
        *lines, self._incoming = self._incoming.split(b"\n")
        return map(json.loads, lines)

    def _jvm_failed(self, outcome: Outcome) -> bool:
        text = outcome.errors[-1].text
        return any(fault in text for fault in _JVM_FAULTS) or self._watch.has_lost_a_resident()


def _is_worth_optimising(provisions: Provisions, notebooks: int) -> bool:
    """Java's optimising compiler repays only many rows in many notebooks."""
    files = (*provisions.given.values(), *provisions.data.values())
    return notebooks >= LONG_RUN and sum(path.stat().st_size for path in files) > HEAVY_DATA_BYTES


def _line(message: Message) -> bytes:
    return json.dumps(message, default=str).encode() + b"\n"


def _environment(inside: Path, java_home: list[Path], private: tuple[Path, ...]) -> dict[str, str]:
    """Built from nothing, so that none of the instructor's secrets is in it."""
    programs = [Path(sys.executable).parent, *(home / "bin" for home in java_home)]
    one_thread = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    libraries = [str(inside / "readable" / "python"), *sandboxes.library_folders(private)]
    return {
        "LANG": "C.UTF-8",
        **{name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ},
        **dict.fromkeys(one_thread, "1"),
        **({"JAVA_HOME": str(java_home[0])} if java_home else {}),
        "PATH": os.pathsep.join(map(str, [*programs, "/usr/local/bin", "/usr/bin", "/bin"])),
        "HOME": f"{inside}/writable/home",
        "TMPDIR": f"{inside}/writable/tmp",
        # What `n_jobs=-1` means. Each of its processes counts against the memory limit.
        "LOKY_MAX_CPU_COUNT": "1" if java_home else "4",  # a Spark worker may have only one core
        "MALLOC_MMAP_THRESHOLD_": str(2**25),  # reuse freed memory instead of faulting in more
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
        "MLCOURSE_DATA": f"{inside}/readable/data",
        "MLCOURSE_OFFLINE": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": f"{inside}/writable/home/.matplotlib",
        "NBGRADER_EXECUTION": "autograde",
        "PIP_NO_INDEX": "1",
        "PIP_RETRIES": "0",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONHASHSEED": "0",
        "PYTHONNOUSERSITE": "1",
        "PYTHONPATH": os.pathsep.join(libraries),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }


def _kill(process: subprocess.Popen[bytes]) -> None:
    family = []
    if process.poll() is None:
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    process.wait()
