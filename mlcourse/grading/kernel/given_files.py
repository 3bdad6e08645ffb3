"""The assignment's own files in the working folder, kept as the instructor gave them."""

import shutil
import tempfile
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

FILE_PREFIX = "file:"  # sets files apart from variables in a list of names
_DATABASE = b"SQLite format 3"


def is_database(path: Path) -> bool:
    """Answers add views and indexes to one, and a connection does not survive a new file."""
    with path.open("rb") as file:
        return file.read(len(_DATABASE)) == _DATABASE


class GivenFiles:
    def __init__(self, originals: Path, names: Iterable[str]) -> None:
        self._originals, self._folder = originals, Path.cwd()
        self._stamps = {name: self._copy(name) for name in names}
        self._displaced: dict[str, Path] = {}  # the student's versions; absent if they deleted it

    def modules(self, imported: Iterable[str]) -> list[str]:
        """The helper modules among them."""
        tops = {
            Path(name).parts[0].removesuffix(".py") for name in self._stamps if name[-3:] == ".py"
        }
        return sorted(module for module in imported if module.partition(".")[0] in tops)

    def changed(self) -> list[str]:
        return [FILE_PREFIX + n for n, stamp in self._stamps.items() if self._stamp(n) != stamp]

    def hand_over(self, names: Iterable[str], to_student: bool = False) -> None:
        """A student may have saved the file sooner than the reference does, and gets that back."""
        for name in (n.removeprefix(FILE_PREFIX) for n in names if n.startswith(FILE_PREFIX)):
            is_ours = name in self._stamps and self._stamps.pop(name) == self._stamp(name)
            if to_student and is_ours and name in self._displaced:
                with suppress(OSError):
                    (self._folder / name).unlink()
                    shutil.move(self._displaced[name], self._folder / name)

    def restore(self, but: Container[str] = ()) -> None:
        for name in (changed.removeprefix(FILE_PREFIX) for changed in self.changed()):
            with suppress(OSError):  # the test that needs the file will fail
                if name not in but and not is_database(self._originals / name):
                    self._set_aside(name)
                    self._stamps[name] = self._copy(name)

    def _set_aside(self, name: str) -> None:
        with suppress(OSError):
            if name not in self._displaced:
                self._displaced[name] = Path(tempfile.mkdtemp(), "file")
            self._displaced[name].unlink(missing_ok=True)
            shutil.move(self._folder / name, self._displaced[name])

    def _copy(self, name: str) -> tuple[int, int] | None:
        target = self._folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        shutil.copyfile(self._originals / name, target)
        shutil.copymode(self._originals / name, target)
        return self._stamp(name)

    def _stamp(self, name: str) -> tuple[int, int] | None:
        try:
            status = (self._folder / name).stat()
        except OSError:
            return None
        return status.st_ctime_ns, status.st_size
