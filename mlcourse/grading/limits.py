"""What one notebook may use. Set these in nbgrader_config.py, as `c.Limits.memory_mb = 4096`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from mlcourse.errors import CourseError


@dataclass(frozen=True)
class Limits:
    cell_seconds: float | None = 30  # nbgrader's Execute.timeout
    notebook_seconds: float = 1800
    memory_mb: int = 2048
    jvm_heap_mb: int = 1024
    processes: int = max(64, 2 * (os.cpu_count() or 1))  # a pool starts one for each core
    disk_mb: int = 1024
    output_mb: int = 20
    submission_mb: int = 200
    warm_jvm: bool = True
    readable: Sequence[str] = ()  # further paths that notebooks may read

    @classmethod
    def from_config(cls, settings: Mapping[str, Any], cell_seconds: float | None) -> "Limits":
        known = [field.name for field in fields(cls) if field.name != "cell_seconds"]
        for name, value in settings.items():
            if name not in known:
                raise CourseError(
                    f"c.Limits.{name} is not a setting. They are: {', '.join(known)}."
                )
            if name == "readable" and not isinstance(value, list | tuple):
                raise CourseError("c.Limits.readable must be a list of paths.")
            is_number = isinstance(value, int | float) and value > 0
            if name not in ("readable", "warm_jvm") and not is_number:
                raise CourseError(f"c.Limits.{name} must be a positive number, not {value!r}.")
        return cls(cell_seconds if cell_seconds and cell_seconds > 0 else None, **settings)
