"""An IPython with no kernel around it, whose output is collected for the graded notebook."""

import base64
import io
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mlcourse.grading.kernel import guards

__builtins__ = guards.REAL_BUILTINS

MAX_TEXT = 50_000  # characters a cell
KEPT_FORMATS = ("text/plain", "text/markdown", "text/latex", "image/png", "image/jpeg")
_FRONT_END_MAGICS = ("autosave", "clear", "connect_info")


class Outputs:
    """Sends one cell's outputs on, until its share is used up."""

    def __init__(self) -> None:
        self.begin_notebook(lambda output: None, 0)

    def begin_notebook(self, send: Callable[[dict[str, Any]], None], characters: int) -> None:
        self._send, self._room = send, characters
        self.begin_cell()

    def begin_cell(self) -> None:
        self._text_room = min(MAX_TEXT, self._room)
        self._stream, self._pending = "stdout", list[str]()

    def write(self, stream: str, text: str) -> None:
        if self._text_room > 0:
            if stream != self._stream:
                self.flush()
            self._stream = stream
            self._pending.append(self._fit(text))

    def display(self, data: dict[str, Any]) -> None:
        self.flush()
        kept = {}
        for kind in KEPT_FORMATS:
            content = data.get(kind)
            if isinstance(content, bytes):
                content = base64.b64encode(content).decode()
            if isinstance(content, str) and kind.startswith("image/"):
                self._room -= len(content)
                if self._room >= 0:
                    kept[kind] = content
            elif isinstance(content, str) and self._text_room > 0:
                kept[kind] = self._fit(content)
        if kept:
            self._send({"output_type": "display_data", "data": kept})

    def flush(self) -> None:
        if self._pending:
            text, self._pending = "".join(self._pending), []
            self._send({"output_type": "stream", "name": self._stream, "text": text})

    def _fit(self, text: str) -> str:
        room = self._text_room
        self._text_room -= len(text)
        self._room -= min(len(text), room)
        return text if len(text) < room else text[:room] + "\n[output cut short]\n"


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(
        self, name: str, outputs: Outputs, listener: Callable[[], None] = lambda: None
    ) -> None:
        self.name, self._outputs, self._listener = name, outputs, listener

    def write(self, text: str) -> int:
        self._listener()
        self._outputs.write(self.name, text)
        return len(text)

    def fileno(self) -> int:
        return 2 if self.name == "stderr" else 1

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """The next cell needs it too."""


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if isinstance(self.shell, Shell):
            self.shell.outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        """The instructor sees everything."""


class Shell(InteractiveShell):
    outputs: Outputs

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Shell = cls.instance(config=config, display_pub_class=_Publisher)
        shell.outputs = Outputs()
        # HTML and scripts are never kept, as they would run in the instructor's browser.
        shell.display_formatter.active_types = list(KEPT_FORMATS)  # type: ignore[union-attr]
        for name in _FRONT_END_MAGICS:
            shell.register_magic_function(lambda line: None, magic_name=name)
        shell.run_line_magic("load_ext", "storemagic")
        return shell

    def offer_html(self) -> None:
        """For tests that capture it. It is slow to make, and still never kept."""
        self.display_formatter.active_types = [*KEPT_FORMATS, "text/html"]  # type: ignore[union-attr]

    def represent(self, value: object) -> dict[str, Any]:
        return self.display_formatter.format(value)[0] if self.display_formatter else {}

    def announce(self, python: str) -> None:
        """What Jupyter does before each cell, and %autoreload waits for."""
        info = SimpleNamespace(raw_cell=python, transformed_cell=python, cell_id=None)
        self.events.trigger("pre_run_cell", info)

    def draw_figures(self) -> None:
        """What Jupyter does after each cell."""
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and self.display_formatter:
            from mlcourse.grading.kernel.figures import Figure, to_png

            self.display_formatter.formatters["image/png"].for_type(Figure, to_png)
            pyplot.uninstall_repl_displayhook()  # it would draw each figure for a window too
        self.events.trigger("post_execute")

    @contextmanager
    def reporting(self, report: Callable[[BaseException], None]) -> Iterator[None]:
        """Magics such as %run and %%capture show an error instead of raising it."""

        def show(*args: Any, **kwargs: Any) -> None:
            report(sys.exception() or RuntimeError("a magic failed"))

        vars(self).update(showtraceback=show, showsyntaxerror=show)
        yield
        del vars(self)["showtraceback"], vars(self)["showsyntaxerror"]

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to join."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, cmd: str) -> None:
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            while process.stdout and (text := process.stdout.read(8192)):
                self.outputs.write("stdout", text)
        self.user_ns["_exit_code"] = process.returncode
