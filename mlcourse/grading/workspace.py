"""A worker's folder: laid out once, and put back as it was after every notebook."""

import os
import re
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from mlcourse.grading.sandbox import PACKAGE

_MAX_DEPTH = 30
_NOT_WORK = re.compile(r"__pycache__|(artifacts|blockmgr|spark)-[-0-9a-f]{36}")


@dataclass(frozen=True)
class Provisions:
    """What an assignment's notebooks need around them."""

    working_folder: Path  # relative, and as deep as nbgrader's, so that ../ paths mean the same
    given: Mapping[str, Path] = field(default_factory=dict)  # copied into the working folder
    data: Mapping[str, Path] = field(default_factory=dict)  # MLCOURSE_DATA, by file name
    links: Mapping[str, Path] = field(default_factory=dict)  # course files, by relative path
    readable: tuple[Path, ...] = ()
    private: tuple[Path, ...] = ()
    modules: tuple[str, ...] = ()
    datasets: tuple[str, ...] = ()
    spark: bool = False
    warm_jvm: bool = False

    def working_in(self, writable: Path) -> Path:
        return writable / "course" / self.working_folder


class Workspace:
    def __init__(self, provisions: Provisions) -> None:
        from matplotlib import get_cachedir

        self.root = Path(tempfile.mkdtemp(prefix="mlcourse-")).resolve()
        self.writable = self.root / "writable"
        self.working = provisions.working_in(self.writable)
        fonts = self.writable / "home" / ".matplotlib"
        for folder in (self.working, fonts, self.writable / "tmp", self.writable / "shm"):
            folder.mkdir(parents=True)
        for name, files in (("given", provisions.given), ("data", provisions.data)):
            (self.root / "readable" / name).mkdir(parents=True)
            _copy(files, self.root / "readable" / name)
        # The package's own parent may be the course, so Python reaches it through a link.
        (self.root / "readable" / "python").mkdir()
        (self.root / "readable" / "python" / "mlcourse").symlink_to(PACKAGE)
        _copy({path.name: path for path in Path(get_cachedir()).glob("fontlist-*.json")}, fonts)
        for name, target in provisions.links.items():
            (self.writable / "course" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.writable / "course" / name).symlink_to(target)
        self._fixtures: dict[str, tuple[int, ...]] = {}

    def settle(self) -> None:
        """Take what is there now as the state to return to."""
        self._fixtures = {entry.path: _identity(entry) for entry in self._entries(everything=True)}

    def add(self, files: Mapping[str, Path]) -> None:
        _copy(files, self.working)

    def copy_out(self, target: Path, room: int) -> None:
        """Copy the ordinary files that a notebook made. No link is followed, however late it comes.

        Nor is a folder copied that took a link's place: `add` would write through the next link.
        """
        shutil.rmtree(target, ignore_errors=True)
        not_folders = {path for path, kind in self._fixtures.items() if not stat.S_ISDIR(kind[1])}
        for parent, folders, names, descriptor in os.fwalk(self.writable):
            here = Path(parent)
            folders[:] = [
                name
                for name in sorted(folders)  # so that the course's files get room first
                if str(here / name) not in not_folders and not _NOT_WORK.fullmatch(name)
                if len(here.parts) <= len(self.working.parts) + _MAX_DEPTH
            ]
            copy = target / here.relative_to(self.writable)
            with suppress(OSError):
                copy.mkdir(parents=True)
            for name in (name for name in names if str(here / name) not in self._fixtures):
                with suppress(OSError):
                    room -= _copy_ordinary(descriptor, name, copy / name, room)

    def wipe(self) -> bool:
        """Remove what a notebook left. False if it changed anything that was there before it."""
        intact = 0
        try:
            for entry in list(self._entries(everything=False)):
                if entry.path in self._fixtures:
                    intact += _identity(entry) == self._fixtures[entry.path]
                elif entry.is_dir(follow_symlinks=False):
                    shutil.rmtree(entry.path)
                else:
                    os.unlink(entry.path)
        except (OSError, RecursionError):
            return False
        return intact == len(self._fixtures)

    def remove(self) -> None:
        # Unlike shutil, these cope with any depth and with folders that were made unreadable.
        subprocess.run(["chmod", "-R", "u+rwx", self.root], capture_output=True)
        subprocess.run(["rm", "-rf", self.root], capture_output=True)

    def _entries(self, everything: bool) -> Iterator[os.DirEntry[str]]:
        folders = [str(self.writable)]
        while folders:
            for entry in list(os.scandir(folders.pop())):
                yield entry
                if entry.is_dir(follow_symlinks=False) and (
                    everything or entry.path in self._fixtures
                ):
                    folders.append(entry.path)


def _identity(entry: os.DirEntry[str]) -> tuple[int, ...]:
    status = entry.stat(follow_symlinks=False)
    return status.st_ino, status.st_mode, 0 if stat.S_ISDIR(status.st_mode) else status.st_ctime_ns


def _copy_ordinary(folder: int, name: str, target: Path, room: int) -> int:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with open(os.open(name, flags, dir_fd=folder), "rb") as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode) or status.st_size > room:
            return 0
        with target.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    target.chmod(status.st_mode & 0o700 | 0o600)
    return status.st_size


def _copy(files: Mapping[str, Path], folder: Path) -> None:
    for name, path in files.items():
        if path.is_dir():
            (folder / name).mkdir(parents=True, exist_ok=True)
            continue
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
        (folder / name).chmod(path.stat().st_mode & 0o777 | 0o600)
