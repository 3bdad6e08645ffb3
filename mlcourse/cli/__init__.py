"""The `mlcourse` command. Each public module here is one subcommand.

A subcommand's docstring is its help. It has `configure(parser)` and `run(args)`, and imports
what it needs inside `run`, which keeps `--help` instant.
"""

import argparse
import atexit
import gc
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path

from mlcourse import __version__


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    # jsonschema, under nbformat, spends most of a second building this optional grammar for IRIs,
    # which no notebook schema uses. Marking it absent spares every command that wait.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # most of a short command is imports, which make no garbage
    atexit.register(gc.freeze)  # nor need Python search them for any as it exits
    try:
        return args.run(args) or 0
    except KeyboardInterrupt:
        print("\nStopped. Finished work is saved: run the command again to go on.", file=sys.stderr)
        return 130
    except Exception as error:
        from mlcourse.cli._failures import explain

        if (message := explain(error)) is None:
            raise
        print(f"mlcourse: {message}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    course_help = "the course's folder (default: the current one)"
    parser = argparse.ArgumentParser(prog="mlcourse", description="A course that grades itself.")
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--course", type=Path, default=Path(), metavar="DIR", help=course_help)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        if found.name.startswith("_"):
            continue
        module = importlib.import_module(f"{__name__}.{found.name}")
        command = commands.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        command.add_argument(
            "--course", type=Path, default=argparse.SUPPRESS, metavar="DIR", help=course_help
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser
