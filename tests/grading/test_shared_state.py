"""Notebooks whose cells share data, files, modules and generators. Each case is one notebook."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

import pytest

from tests.courses import (
    answer,
    code,
    given,
    grade_notebooks,
    graded,
    prose,
    scores_in,
    write_source,
)


class Case(NamedTuple):
    setup: str
    solution: str
    tests: str | list[str]
    edit: Callable = lambda work: work
    scores: tuple = (1,)
    locked: bool = True


def writes(source):
    return lambda work: work.write("answer", source)


def retypes(old, new, solution=None):
    def edit(work):
        assert old in work.cells[1].source
        work.cells[1].source = work.cells[1].source.replace(old, new)
        return work.write("answer", solution) if solution else work

    return edit


def tries_then_repeats(scratch):
    return lambda work: work.add(work.cell("setup"), after="setup").add(scratch, after="setup")


def unlocked(setup, solution, test, edit, score=1):
    return Case(setup, solution, test, edit, (score,), locked=False)


LOOP = "import math\nrows = []\nfor i in range(3):\n    rows.append(i)"
SUMS = ("n = sum(rows)", "assert math.isclose(n, 3)")
NODE = "class Node:\n    def __init__(self, v):\n        self.v = v"
MAKES = ("def make(): return Node(1)", "assert isinstance(make(), Node)")
NEAR = "def near(a, b): return a == b"
DATA = "data = [3, 1, 2]"
MEDIAN = "def median(x): return sorted(x)[1]"
SORTS_ITS_ARGUMENT = writes("def median(x):\n    x.sort()\n    return x[1]")
SORTS_THE_DATA = writes("data.sort()\ns = data")
POINT = """
class Point:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return isinstance(other, Point) and self.x == other.x
"""
UNEQUAL = "    def __ne__(self, other): return isinstance(other, Point) and self.x != other.x"
CLOCK = """
class Clock:
    def __init__(self, m): self.m = m
    def __sub__(self, n):
        self.m -= n
        while self.m < 0: self.m += 1440
        return self
"""
DOUBLE = 'def double(x):\n    """\n    >>> double(1)\n    2\n    """\n    return 2 * x'
GUARDED = "def f(u):\n    if u != 1:\n        raise NotImplementedError(u)\n    return 1"
POOL = "def spread(f):\n    with multiprocessing.Pool(1) as pool:\n        return pool.map(f, [2])"
COUNT = "n = db.execute('select count(*) from {}').fetchone()[0]"

CASES = {
    "comment-in-a-loop": unlocked(LOOP, *SUMS, retypes("(3):", "(3):  # 0, 1, 2")),
    "print-in-a-loop": unlocked(LOOP, *SUMS, retypes("(i)", "(i)\n    print(i)")),
    "print-and-wrong": unlocked(LOOP, *SUMS, retypes("(i)", "(i)\n    print(i)", "n = 4"), 0),
    "reformatted": unlocked("x = 2\nx = x*3", "n = x", "assert n == 6", retypes("*", " * ")),
    "file-read-anew": unlocked(
        "file = open('lines.txt')\nlines = file.readlines()",
        "n = len(lines)",
        "assert n == 2",
        retypes("file.readlines()", "list(file)"),
    ),
    "class-that-prints": unlocked(
        NODE, *MAKES, retypes("= v", "= v\n    def __repr__(self): return 'Node'")
    ),
    "class-pasted": Case(NODE, *MAKES, writes(f"{NODE}\n{MAKES[0]}")),
    "name-filled-in": unlocked('NAME = ""', "n = 1", "assert n and NAME", retypes('""', '"Ana"')),
    "helper-loosened": unlocked(
        NEAR, "n = 1", "assert near(n, 1)", retypes("a == b", "True", "n = 2"), None
    ),
    "helper-replaced-beside-an-edit": unlocked(
        f"{NEAR}\nk = 1",
        "n = 1",
        "assert near(n, 1)",
        retypes("k = 1", "k = 2", "n = 2\nnear = max"),
        0,
    ),
    "seed-set-again": Case(
        "import random\nrandom.seed(5)",
        "n = random.random()",
        "assert n == random.Random(5).random()",
        tries_then_repeats("random.random()"),
    ),
    "data-loaded-again": Case(
        DATA, "n = data.pop()", "assert n == 2", tries_then_repeats("data.pop()")
    ),
    "argument-changed": Case(
        DATA,
        MEDIAN,
        ["assert median(data) == 2", "assert data[0] == 3"],
        SORTS_ITS_ARGUMENT,
        (1, 0),
    ),
    "compared-with-a-copy": Case(
        DATA, "s = sorted(data)", "was = [3, 1, 2]\nassert data == was", SORTS_THE_DATA, (0,)
    ),
    "compared-with-the-result": Case(
        DATA, "s = sorted(data)", "assert s != data", SORTS_THE_DATA, (0,)
    ),
    "raises-if-changed": Case(
        DATA, "s = sorted(data)", "if data[0] != 3:\n    raise ValueError", SORTS_THE_DATA, (0,)
    ),
    "file-changed": Case(
        "",
        "def size(path): return len(open(path).read())",
        ["assert size('lines.txt') == 4", "assert open('lines.txt').read()"],
        writes("def size(path): return open(path, 'w').truncate() + 4"),
        (1, 0),
    ),
    "starred-name-reused-below": Case(
        "from math import *", "n = pi", "assert n > 3", lambda work: work.add("pi = 0")
    ),
    "own-unequal": Case("", POINT, "assert Point(1) != Point(2)", writes(POINT + UNEQUAL)),
    "subtracts-in-place": Case("", CLOCK, "c = Clock(10)\nassert (c - 20).m == 1430"),
    "never-unequal": Case(
        "",
        "n = 1",
        "if n != 1:\n    raise ValueError",
        writes("class One:\n    def __ne__(self, other): return False\nn = One()"),
        (0,),
    ),
    "view-in-a-database": Case(
        "import sqlite3\ndb = sqlite3.connect('shop.db')",
        COUNT.format("sales"),
        "db.execute('insert into sales values (1)')\nassert n == 0",
        writes(f"db.execute('create view v as select * from sales')\n{COUNT.format('v')}"),
    ),
    "pickled-by-name": Case(
        "import multiprocessing",
        POOL,
        "def cube(x): return x**3\nassert spread(cube) == [8]",
        lambda work: work.add("def cube(x): return 0", after="answer"),
    ),
    "task-at-the-top-level": Case(
        "import asyncio", "n = await asyncio.create_task(asyncio.sleep(0, 1))", "assert n == 1"
    ),
    "deliberately-not-implemented": Case(
        "", "def f(u): return 1", "assert f(1) == 1", lambda w: writes(GUARDED)(w).add("f = 100")
    ),
    "scratch-docstring": Case(
        "import doctest",
        DOUBLE,
        "doctest.testmod()",
        lambda work: work.add(DOUBLE.replace("double", "old").replace("2 *", "3 *"), "answer"),
    ),
    "wrong-by-its-docstring": Case(
        "import doctest", DOUBLE, "doctest.testmod()", writes(DOUBLE.replace("2 *", "3 *")), (0,)
    ),
    "module-reads-a-setting": Case(
        "import os\nos.environ['LEVEL'] = '2'\nimport level", "n = level.N", "assert n == 2"
    ),
    "module-mended": Case(
        "import tools", "tools.step = lambda x: x + 1", "assert tools.twice(0) == 2"
    ),
    **{
        f"module-{how}": Case("", "n = 0", "import tools\nassert tools.twice(n) == 0", edit, (0,))
        for how, edit in {
            "patched": writes("n = 1\nimport tools\ntools.twice = lambda x: 0"),
            "rewritten": writes(
                "n = 1\nprint('twice = lambda x: 0', file=open('tools.py', 'w'))\nimport tools"
            ),
            "faked": writes(
                "n = 1\nimport sys, types\n"
                "sys.modules['tools'] = types.SimpleNamespace(twice=lambda x: 0)"
            ),
        }.items()
    },
    "autoreload": Case(
        "%load_ext autoreload\n%autoreload 2\nopen('made.py', 'w').write('n = 1')\nimport made",
        "import os\nopen('made.py', 'w').write('n = 22')\nos.utime('made.py', (4e9, 4e9))",
        "assert made.n == 22",
    ),
    "cannot-be-copied": Case(
        "import collections\ncounts = collections.defaultdict(lambda: 0)",
        "counts['a'] += 2",
        "assert counts['a'] == 2",
        writes("counts = collections.Counter('aa')"),
    ),
}
FILES = {
    "lines.txt": "a\nb\n",
    "level.py": "import os\nN = int(os.environ['LEVEL'])",
    "tools.py": "def step(x): return x\ndef twice(x): return step(step(x))",
}


@pytest.fixture(scope="module")
def standing(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name, case in CASES.items():
        setup = given("setup", case.setup) if case.locked else code(case.setup)
        tests = [case.tests] if isinstance(case.tests, str) else case.tests
        cells = [prose(f"# {name}"), setup, answer("answer", "", case.solution)]
        cells += [graded(f"test-{number}", 1, test) for number, test in enumerate(tests)]
        folder = write_source(root, cells, notebook=name)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.execute("create table sales (price)")
    return grade_notebooks(root, {name: case.edit for name, case in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_each_gets_what_it_deserves(standing, name):
    assert scores_in(standing, name) == CASES[name].scores
