"""Time `mlcourse grade` beside stock nbgrader. The method is in docs/benchmarks.md."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from nbformat import v4

from mlcourse.authoring.samples import filled_in, reference_answers
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.cores import default_jobs
from mlcourse.grading.course import Course
from mlcourse.grading.standings import standings

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = Path(sys.executable).parent
STOCK_CONFIG = """
c = get_config()
c.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", "_private"]
c.Execute.timeout = 60
"""
SHARE_OF_MISTAKES, SHARE_OF_ALTERNATIVES = 0.15, 0.35


def invented_class(folder: Path, name: str, size: int, seed: int, config: str) -> Course:
    """Each student mixes reference answers, alternatives and mistakes, and adds a cell."""
    shutil.copytree(ROOT / "source" / name, folder / "source" / name)
    (folder / "nbgrader_config.py").write_text(config)
    course = Course.open(folder)
    assignment, chance = Assignment(course, name), random.Random(seed)
    for number in range(size):
        submitted = course.submitted(f"s{number:04}", name)
        submitted.mkdir(parents=True)
        for notebook_name, stages in assignment.stages.items():
            answers = reference_answers(stages)
            for cell, reference in answers.items():
                draw = chance.random()
                kind = "mistake" if draw < SHARE_OF_MISTAKES else "alternative"
                codes = [v.code for v in assignment.variants if (v.cell, v.kind) == (cell, kind)]
                is_variant = codes and draw < SHARE_OF_MISTAKES + SHARE_OF_ALTERNATIVES
                text = chance.choice(codes) if is_variant else reference
                answers[cell] = f"{text}\n# Invented student {number}"
            notebook = filled_in(stages, answers)
            notebook.cells.append(v4.new_code_cell(f"print(sum(range({chance.randrange(9999)})))"))
            (submitted / f"{notebook_name}.ipynb").write_text(json.dumps(notebook))
    return course


def timed(folder: Path, *commands: list[str], watch_memory: bool = False) -> tuple[float, float]:
    """Seconds until all the commands have ended, and the peak memory of their processes in MB."""
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    peak, start = 0, time.perf_counter()
    with (folder / "log").open("w") as log:
        running = [
            subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            for command in commands
        ]
        while watch_memory and running[0].poll() is None:
            with suppress(psutil.Error):
                tree = psutil.Process().children(recursive=True)
                peak = max(peak, sum(_memory(process) for process in tree))
            with suppress(subprocess.TimeoutExpired):
                running[0].wait(timeout=2)
        if any(process.wait() for process in running):
            raise SystemExit((folder / "log").read_text()[-3000:])
    return time.perf_counter() - start, peak / 2**20


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().pss)
    except psutil.AccessDenied:
        return int(process.memory_info().rss)


def time_ours(folder: Path, name: str, size: int, seed: int) -> tuple[float, float, float]:
    course = invented_class(folder, name, size, seed, (ROOT / "nbgrader_config.py").read_text())
    seconds, memory = timed(folder, ["mlcourse", "grade", name], watch_memory=True)
    results = [standing.result for standing in standings(course, name)]
    if len(results) != size or not all(r and r.exercises and not r.review for r in results):
        raise SystemExit(f"Not every submission of {name} was graded.")
    return seconds, memory, timed(folder, ["mlcourse", "grade", name])[0]


def time_stock(name: str, students: range, seed: int, processes: int) -> float:
    """Seconds for these students, without nbgrader's own start-up."""
    if not students:
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        invented_class(folder, name, students.stop, seed, STOCK_CONFIG)
        for earlier in sorted((folder / "submitted").iterdir())[: students.start]:
            shutil.rmtree(earlier)
        timed(folder, ["nbgrader", "generate_assignment", name])
        shares = {"".join(map(str, range(10)[n % 10 % processes :: processes])) for n in students}
        commands = [["nbgrader", "autograde", name, "--student", f"s*[{s}]"] for s in shares]
        seconds = timed(folder, *commands)[0]
        start_up = timed(folder, *commands)[0]  # a second run skips every submission
    return seconds - start_up


def compare(name: str, size: int, sample: int, seed: int, stock_processes: list[int]) -> str:
    """Stock grades half of its sample before ours and half after, as a host's speed drifts."""
    halves = {count: sample // (2 * count) * count for count in stock_processes}
    before = {count: time_stock(name, range(half), seed, count) for count, half in halves.items()}
    with tempfile.TemporaryDirectory() as scratch:
        seconds, memory, rerun = time_ours(Path(scratch), name, size, seed)
    line = (
        f"{name}: {size} submissions in {seconds:.1f} s ({seconds / size:.3f} each), "
        f"{memory:.0f} MB on {default_jobs()} workers, rerun {rerun:.1f} s"
    )
    for count, half in halves.items():
        after = time_stock(name, range(half, sample), seed, count)
        each = (before[count] + after) / sample
        line += f"; stock x{count} on {sample}: {before[count]:.0f} s + {after:.0f} s, "
        line += f"{each:.2f} s each, {each * size / seconds:.1f}x"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["practice", "clustering", "envigado"])
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--stock", type=int, help="how many of them stock grades (default: all)")
    parser.add_argument("--one-process", action="store_true", help="skip stock's one a core")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    size, sample = args.students, args.students if args.stock is None else args.stock
    cores = min(default_jobs(), 10)
    processes = [] if not sample else [1] if args.one_process else [1, cores]
    for name in args.names:
        print(compare(name, size, sample, args.seed, processes), flush=True)


if __name__ == "__main__":
    main()
