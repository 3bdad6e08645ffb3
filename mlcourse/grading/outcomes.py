"""What a notebook's process reported about each step. Any of it may have been forged."""

import time
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from mlcourse.check.plain import Plain

Message = dict[str, Any]


class Stop(StrEnum):
    """Why the grader ended a process."""

    CRASH = "crash"
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    DISK = "disk"
    OUTPUT = "output"
    SPARK = "Spark"


@dataclass(frozen=True)
class Error:
    statement: int
    kind: str
    text: str
    name: str  # the variable or module that was not found
    step: int  # where it passed through the student's code last, or -1
    line: int
    own_line: int  # in the cell that was being run
    trace: str


@dataclass(frozen=True)
class Observation:
    statement: int
    value: Plain
    rule: Message
    hint: str


@dataclass
class Outcome:
    finished: bool = False
    stop: Stop | None = None
    statement: int = -1  # the one that began last
    errors: list[Error] = field(default_factory=list)
    observations: dict[str, Observation] = field(default_factory=dict)
    outputs: list[Message] = field(default_factory=list)
    value: float | None = None  # of the last line, if that is a number
    value_is_numpy: bool = False
    changed: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    diverged: list[str] = field(default_factory=list)  # given names where the student's differ
    borrowed: list[str] = field(default_factory=list)  # names whose value was the student's
    spark_changed: bool = False
    _seconds: dict[int, float] = field(default_factory=dict)
    _since: float = field(default_factory=time.monotonic)
    _labels: Counter[str] = field(default_factory=Counter)

    @property
    def is_clean(self) -> bool:
        return self.finished and not self.errors and self.stop is None

    def record(self, message: Message, token: str) -> None:
        """Take in one message. A malformed one raises, which counts as a crash."""
        if "at" in message:
            self._clock()
            self.statement = int(message["at"])
        elif "output" in message:
            self.outputs.append(dict(message["output"]))
        elif "observation" in message:
            seen = message["observation"]
            label = str(seen["label"])
            self._labels[label] += 1
            label += f" ({self._labels[label]})" if self._labels[label] > 1 else ""
            self.observations[label] = Observation(
                self.statement, seen["value"], dict(seen["rule"]), str(seen["hint"])
            )
        elif "error" in message:
            kinds = Error.__annotations__.items()
            self.errors.append(Error(**{n: kind(message["error"][n]) for n, kind in kinds}))
        elif message["done"] == token:
            self.finished = True
            if message.get("value"):
                self.value, self.value_is_numpy = float(message["value"][0]), message["value"][1]
            self.changed = list(map(str, message.get("changed", [])))
            self.modules = list(map(str, message.get("modules", [])))
            self.diverged = list(map(str, message.get("diverged", [])))
            self.borrowed = list(map(str, message.get("borrowed", [])))
            self.spark_changed = bool(message["spark_changed"])

    def stopped(self, reason: Stop) -> "Outcome":
        """A limit is blamed on the longest statement, and a crash on the last."""
        self._clock()
        self.finished, self.stop = False, reason
        if reason not in (Stop.CRASH, Stop.SPARK, Stop.MEMORY, Stop.OUTPUT):
            self.statement = max(self._seconds, key=self._seconds.__getitem__)
        return self

    def _clock(self) -> None:
        now = time.monotonic()
        self._seconds[self.statement], self._since = now - self._since, now
