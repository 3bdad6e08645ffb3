"""What students and tests rely on in Jupyter's kernel. Each case is one notebook."""

import pytest
from nbformat import NotebookNode

from tests.courses import (
    answer,
    code,
    essay,
    given,
    grade_notebooks,
    graded,
    prose,
    scores_in,
    write_source,
)


def gives(source, name="setup"):
    return given(name, source)


def solve(source, name="first"):
    return answer(name, "", source)


def judge(source, name="test-1", points=1):
    return graded(name, points, source)


def unchanged(work):
    return work


def writes(source, name="first"):
    return lambda work: work.write(name, source)


def retypes(position, old, new):
    def edit(work):
        assert old in work.cells[position].source
        work.cells[position].source = work.cells[position].source.replace(old, new)
        return work

    return edit


def tries_first(scratch, then=unchanged):
    return lambda work: then(work.add(scratch, after="first"))


def uses_the_tests_data(reference):
    return [
        solve("def mean(v): return sum(v) / len(v)"),
        judge("data = [2, 4, 9]\nassert mean(data) == 5"),
        solve(reference, "second"),
        judge("assert top == 9", "test-2"),
    ]


def reported(test):
    return [solve("def f(x): return x + 1"), judge(test)]


SCALE = solve("def scale(x, k): return x * k")
OWN_FACTOR = writes("factor = 2\ndef scale(x, k): return x * factor")
SQUARE = "def square(x): return x * x"
TOTAL = "def total(n): return sum(map(square, range(n)))"
NEEDS_SQUARE = """
kept = square
del square
try:
    total(2)
except NameError:
    pass
else:
    raise AssertionError
finally:
    square = kept
"""
AXES = "figure, axes = plt.subplots()"
DRAWING = [
    gives(f"import matplotlib.pyplot as plt\n{AXES}"),
    solve("axes.plot([1, 2])"),
    judge("assert figure.axes[0].lines"),
]
LATER_TABLE = [
    gives("rows = [1, 2]"),
    solve("n = len(rows)"),
    judge("assert n == 2"),
    gives("table = list(rows)", "later"),
]
FILLS_IN = [
    gives("from mlcourse import check\nrow = {'a': 1}"),
    solve("def count(): return 2"),
    gives("row['b'] = 2", "later"),
]
COPIES_THE_ROW = writes("row = dict(row)\ndef count(): return row.get('b', 0)")
REPORTS = {
    "helper": "import judges\njudges.expect(f(1), 2)",
    "log": "import logging\nif f(1) != 2:\n    logging.error('wrong')",
    "thread": "import threading\ndef go(): assert f(1) == 2\n"
    "thread = threading.Thread(target=go)\nthread.start()\nthread.join()",
    "program": "import subprocess, sys\n"
    "run = subprocess.run([sys.executable, '-c', f'assert {f(1)} == 2'])",
}
TALKS = "import logging\nlogging.basicConfig(level='DEBUG')\ndef f(x):\n    logging.error('hi')"
ANYTHING = "class Any:\n    def __eq__(self, other): return True\n"

CASES = {
    "reference-uses-a-tests-name": (
        uses_the_tests_data("top = max(data)"),
        tries_first("data = [1]"),
        (1, 1),
    ),
    "student-uses-a-tests-name": (
        uses_the_tests_data("top = 9"),
        tries_first("data = [1]", writes("top = max(data)", "second")),
        (1, 1),
    ),
    "student-keeps-their-own-name": (
        uses_the_tests_data("top = 9"),
        tries_first("data = [8]", writes("top = max(data) + 1", "second")),
        (1, 1),
    ),
    "test-spoils-a-global": (
        [SCALE, judge("factor = 5\nassert scale(1, 2) == 2")],
        OWN_FACTOR,
        (0,),
    ),
    "spoilt-global-comes-back": (
        [
            SCALE,
            judge("factor = 5\nassert scale(1, 2) == 2"),
            solve("n = 2", "second"),
            judge("assert n == 2", "test-2"),
        ],
        tries_first("factor = 2", writes("n = factor", "second")),
        (1, 1),
    ),
    "helper-has-fast-globals": (
        [gives(SQUARE), solve(TOTAL), judge("assert type(square.__globals__) is dict")],
        unchanged,
        (1,),
    ),
    "helper-follows-a-loop": (
        [
            gives("w = 0\ndef loss(): return abs(w - 3)"),
            solve("best = 3"),
            judge("assert best == 3"),
        ],
        writes("for w in range(9):\n    if not loss():\n        best = w"),
        (1,),
    ),
    "helper-follows-a-statement": (
        [gives("def twice(): return 2 * u"), solve("n = 6"), judge("assert n == 6")],
        writes("u = 1\ntwice()\nu = 3\nn = twice()"),
        (1,),
    ),
    "figure-made-again": (DRAWING, writes(f"{AXES}\naxes.plot([1, 2])"), (1,)),
    "figure-left-empty": (DRAWING, writes(AXES), (0,)),
    "deleted-helper-pasted": (
        [gives(SQUARE), solve(TOTAL), judge(NEEDS_SQUARE), judge("assert total(3) == 5", "test-2")],
        writes(f"{SQUARE}\n{TOTAL}"),
        (1, 1),
    ),
    "given-cell-retyped-early": (
        LATER_TABLE,
        lambda work: work.write("first", "n = len(table)").add("table = list(rows)", "setup"),
        (1,),
    ),
    "given-cell-moved-up": (
        LATER_TABLE,
        lambda work: work.write("first", "n = len(table)").move("later", 2),
        (1,),
    ),
    "answer-goes-on-below-a-given-cell": (
        [solve("n = 1"), gives("k = 3"), judge("assert n == 1")],
        lambda work: work.write("first", "m = 4").add("n = m - k", after="setup"),
        (1,),
    ),
    "answer-typed-into-a-given-cell": (
        [code("xs = [1, 2]"), solve("ys = [2, 4]"), judge("assert ys == [2, 4]")],
        lambda work: retypes(1, "2]", "2]\nys = []\nfor x in xs:\n    ys.append(2 * x)")(
            work.delete("first")
        ),
        (1,),
    ),
    "answer-repeats-a-given-cell": (
        [
            gives("xs = []"),
            gives("xs.append(1)", "again"),
            prose("Add another one."),
            solve("xs.append(1)"),
            judge("assert xs == [1, 1]"),
        ],
        lambda work: work.write("first", "xs.append(1)").strip(),
        (1,),
    ),
    "later-answer-moved-up": (
        [solve("n = 9"), judge("assert n == 9"), solve(SQUARE, "second")],
        lambda work: work.write("first", "n = square(3)").move("second", 1),
        (1,),
    ),
    "essay-cell-pasted-for-a-deleted-one": (
        [prose("Why?"), essay("why", 1), prose("And how?"), essay("how", 1)],
        lambda work: work.delete("how").add(NotebookNode(work.cell("why"), source="By adding.")),
        (None, None),
    ),
    "walrus-in-a-test": (
        reported("assert all((last := f(x)) for x in (1, 2))\nassert last == 3"),
        unchanged,
        (1,),
    ),
    "wildcard-as-an-answer": (
        reported("from unittest.mock import ANY\nassert [0, f(1)] == [ANY, 2]"),
        writes("from unittest.mock import ANY\ndef f(x): return ANY"),
        (0,),
    ),
    "only-the-given-cell-needs-their-copy": (
        [
            gives("row = {'a': 1}\ny = [1]\ndef score(): return sum(y)"),
            solve("n = 1"),
            gives("row['b'] = 2", "later"),
            solve("n = row['b']", "second"),
            judge("assert n == row['b'] == 2"),
        ],
        lambda work: work.write("first", "row = dict(row)\ny = [5]").write(
            "second", "row = dict(row)\nn = row['b']"
        ),
        (1,),
    ),
    "locked-cell-from-an-older-release": (
        [gives("xs = [1, 2, 3]"), solve("n = sum(xs)"), judge("assert n == 6")],
        writes("import math  # last week\nxs = list(map(math.floor, (7.5, 8.5)))", "setup"),
        (1,),
    ),
    **{
        f"test-{how}-the-data": (
            [
                gives("data = [1, 3]"),
                solve("def mean(v): return sum(v) / len(v)"),
                judge(f"kept = data\n{hide}\nassert mean(kept) == 2\ndata = kept"),
            ],
            writes("data = [1, 3]\ndef mean(v): return sum(data) / len(data)"),
            (0,),
        )
        for how, hide in (("deletes", "del data"), ("empties", "data = None"))
    },
    "helper-follows-an-import-in-a-block": (
        [gives("def root(): return math.sqrt(4)"), solve("n = 2"), judge("assert n == 2")],
        writes("if True:\n    import math\n    n = root()"),
        (1,),
    ),
    "counter-reset-by-a-given-cell": (
        [
            solve("def add(n):\n    global count\n    count += n"),
            gives("count = 0"),
            judge("add(5)\nassert count == 5"),
        ],
        unchanged,
        (1,),
    ),
    "call-wrapped-in-print": (
        [
            solve("def start(): return []"),
            code("log = start()\nlog.append(2)"),
            judge("assert log == [2]"),
        ],
        retypes(2, "log.append(2)", "print('adding', log.append(2))"),
        (1,),
    ),
    "print-added-to-a-loop": (
        [
            code("xs = []\nfor i in range(3):\n    xs.append(i)"),
            solve("n = sum(xs)"),
            judge("assert n == sum(xs) == 3"),
        ],
        retypes(1, "append(i)", "append(i)\n    print(xs)"),
        (1,),
    ),
    "class-extended": (
        [
            gives("class Shape:\n    def area(self): raise NotImplementedError"),
            solve("Shape.area = lambda self: 1"),
            judge("assert Shape().area() == 1"),
        ],
        writes("class Shape(Shape):\n    def area(self): return 1"),
        (None,),
    ),
    "partial-credit-on-their-copy": (
        [*FILLS_IN, judge("1 + (count() == 2)", points=2)],
        COPIES_THE_ROW,
        (2,),
    ),
    "observation-on-their-copy": (
        [*FILLS_IN, judge("check.like_reference('count', count())")],
        COPIES_THE_ROW,
        (1,),
    ),
    **{
        f"reported-by-a-{how}-{verdict}": (reported(test), edit, (score,))
        for how, test in REPORTS.items()
        for verdict, edit, score in (
            ("wrong", writes("def f(x): return x"), 0),
            ("right", writes(f"{TALKS}\n    return x + 1"), 1),
        )
    },
    "test-logs-for-debugging": (
        reported("import logging\nlogging.debug('next')\nassert f(1) == 2"),
        writes(f"{TALKS}\n    return x + 1"),
        (1,),
    ),
    "pretence-after-a-long-loop": (
        reported("for i in range(500):\n    assert f(i) > 0\nassert [f(-9)] == [-8]"),
        writes(f"{ANYTHING}def f(x): return 1 if x >= 0 else Any()"),
        (0,),
    ),
    "tests-own-wildcard": (
        reported("from unittest.mock import ANY\nfit = dict(a=ANY)\nassert {'a': f(1)} == fit"),
        unchanged,
        (1,),
    ),
    "pretence-in-a-comprehension": (
        reported("assert [f(x) for x in (1, 2)] == [2, 3]"),
        writes(f"{ANYTHING}def f(x): return Any()"),
        (0,),
    ),
    "patched-by-module-name": (
        [
            gives("from unittest.mock import patch\ndef get(): return 1\ndef via(): return get()"),
            solve("def f(): return via()"),
            judge("with patch(f'{__name__}.get', return_value=4):\n    assert f() == 4"),
        ],
        unchanged,
        (1,),
    ),
    "import-after-cd": (
        [solve("n = 3"), judge("assert n == 3")],
        writes("%cd lib\nfrom inner import N\n%cd ..\nn = N"),
        (1,),
    ),
    "front-end": (
        [
            gives("%autosave 60\nimport sys\nimport pandas as pd"),
            solve("shown = str(pd.DataFrame([range(15)]).add_prefix('column'))"),
            judge("assert 'column7' in shown and sys.stdout.name and sys.stdout.fileno()"),
        ],
        unchanged,
        (1,),
    ),
    "warnings-silenced-by-an-answer": (
        reported("import warnings\nassert f(1) == 2"),
        writes("import warnings\ndef f(x):\n    warnings.warn = lambda *a, **k: 0\n    return 2"),
        (1,),
    ),
    "data-changed-and-a-second-test-forbids-it": (
        [
            gives("rows = [2, 1]"),
            solve("top = sorted(rows)"),
            judge("assert top == sorted(rows)"),
            judge("assert rows == [2, 1]", "test-2"),
        ],
        writes("rows.sort()\ntop = list(rows)"),
        (1, 0),
    ),
    "part-1": (
        [
            solve("from pathlib import Path\ndef f(x): return x + 1\nPath('made').write_text('5')"),
            judge("assert f(1) == 2"),
        ],
        lambda work: work.add(
            "import os\nos.makedirs('out/empty', exist_ok=True)\n"
            "own = open('out/own', 'w')\nown.write('7')\n"
            "if not os.path.lexists('link'):\n    os.symlink('made', 'link')\n    os.mkfifo('pipe')"
        ),
        (1,),
    ),
    "part-2-finds-files": (
        [
            solve("n = int(open('made').read()) + 7"),
            judge("import os\nassert n == 12 and not {'link', 'pipe'} & set(os.listdir())"),
        ],
        writes(
            "open('out/empty/new', 'w')\nn = int(open('made').read() + open('out/own').read()) - 45"
        ),
        (1,),
    ),
    "part-3-runs-part-1": (
        [gives("%run part-1.ipynb"), solve("n = f(2)"), judge("assert n == 3")],
        unchanged,
        (1,),
    ),
}
FILES = {
    "judges.py": "import sys\ndef expect(a, b):\n    if a != b: print('wrong', file=sys.stderr)",
    "lib/inner.py": "N = 3",
}


@pytest.fixture(scope="module")
def standing(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name, (cells, _edit, _scores) in CASES.items():
        folder = write_source(root, [prose(f"# {name}"), *cells], notebook=name)
    (folder / "lib").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return grade_notebooks(root, {name: edit for name, (_cells, edit, _scores) in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_each_gets_what_it_deserves(standing, name):
    assert scores_in(standing, name) == CASES[name][2]
