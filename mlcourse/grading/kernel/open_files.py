"""A kernel that shuts down closes the files that a notebook forgot. A fork just ends."""

import gc
import io
from contextlib import suppress


def close_written_files() -> None:
    files = [found for found in gc.get_objects() if issubclass(type(found), io.IOBase)]
    for file in sorted(files, key=_depth):
        with suppress(Exception):
            if file.writable():
                file.close()


def _depth(file: io.IOBase) -> int:
    """Each layer must pass its bytes on before the one under it closes."""
    if isinstance(file, io.TextIOBase):
        return 0
    if isinstance(file, io.BufferedWriter | io.BufferedRandom):
        return 2
    return 3 if isinstance(file, io.RawIOBase) else 1
