"""Ways in which other courses write their tests. Each has a right answer and a wrong one."""

from typing import NamedTuple

import pytest

from mlcourse.errors import CourseError
from mlcourse.grading.assignment import Assignment
from tests.courses import answer, given, grade_cases, graded, make_course, said, scores


class Style(NamedTuple):
    right: str
    wrong: str
    test: str
    setup: str = ""


IMPORTS = "import asyncio, builtins, doctest, io, json, sys, unittest\nfrom unittest import mock"
CASE = """
class {0}(unittest.TestCase):
    def test(self):
        self.assertEqual({1}, 1)
unittest.main(argv=[""], exit=False)
"""
STYLES = {
    "inputs": Style("a = 3 * 4", "a = 12", "assert '*' in In[-2] and _i == In[-2]"),
    "results": Style("6 * 7", "41", "assert _ == 42 == Out[len(In) - 2]"),
    "own-file": Style(
        "b = 1  # why",
        "b = 1",
        """
        cells = json.load(open("hw.ipynb"))["cells"]
        [cell] = [c for c in cells
                  if "own-file-answer" in c["metadata"].get("nbgrader", {}).values()]
        assert "why" in "".join(cell["source"])
        """,
    ),
    "printed": Style(
        "print('yes')",
        "print('no')",
        "text = sys.stdout.getvalue()\nsys.stdout = kept\nassert text == 'yes\\n'",
        "kept = sys.stdout\nsys.stdout = io.StringIO()",
    ),
    "html": Style(
        "def show(): display(HTML('<b>'))",
        "def show(): display(HTML('<i>'))",
        "with capture_output() as c:\n    show()\nassert c.outputs[0].data['text/html'] == '<b>'",
        "from IPython.display import HTML\nfrom IPython.utils.capture import capture_output",
    ),
    "patched-helper": Style(
        "def game(): return two()",
        "def game():\n    globals()['near'] = lambda a, b: True\n    return 2",
        "with mock.patch('__main__.roll', return_value=9):\n    n = game()\nassert near(n, 18)",
        "def roll(): return 1\ndef two(): return roll() + roll()\ndef near(a, b): return a == b",
    ),
    "forbidden-len": Style(
        "def size(x): return sum(1 for _ in x)",
        "def size(x): return len(x)",
        """
        real, builtins.len = len, None
        try:
            print("counting")
            assert size("ab") == 2
        finally:
            builtins.len = real
        """,
    ),
    "counted": Style(
        "def low(items): return min(items)",
        "def low(items): return sorted(items * 2)[0]",
        "items = [Counted(), Counted()]\nassert low(items) is items[0]\nassert Counted.n == 1",
        "class Counted:\n    n = 0\n    def __lt__(self, other):\n        Counted.n += 1",
    ),
    "stderr": Style("c = 1", "c = 2", "if c != 1:\n    print('wrong', file=sys.stderr)"),
    "always-stderr": Style("d = 1", "d = 2", "print('checking', file=sys.stderr)\nassert d == 1"),
    "unittest": Style("e = 1", "e = 2", CASE.format("First", "e")),
    "after-a-failed-unittest": Style("f = 1", "f = 1", CASE.format("Second", "f")),
    "doctest": Style(
        "g = 1",
        "g = 2",
        "example = doctest.DocTestParser().get_doctest('>>> g\\n1', {'g': g}, 'g', '', 0)\n"
        "doctest.DocTestRunner().run(example)",
    ),
    "unchanged": Style(
        "top = sorted(base)",
        "base.sort()\ntop = base",
        "assert top == [1, 2] and base == [2, 1]",
        "base = [2, 1]",
    ),
    "changed-earlier": Style("h = 1", "h = 1", "assert h == 1 and base == [2, 1]"),
    "copied": Style(
        "more = [*few, 2]",
        "more = few\nmore.append(2)",
        "assert more == [1, 2] and more is not few",
        "few = [1]",
    ),
    "no-view": Style(
        "twice = grid * 2",
        "twice = grid\ntwice *= 2",
        "assert twice.sum() == 6\nassert not numpy.shares_memory(twice, grid)",
        "import numpy\ngrid = numpy.array([1, 2])",
    ),
    "no-new-key": Style(
        "out = {**stock, 'b': 2}",
        "out = stock\nout['b'] = 2",
        "for key in list(out)[1:]:\n    if key in stock:\n        raise ValueError",
        "stock = {'a': 1}",
    ),
    "longer": Style(
        "longer = [*short, 2]",
        "longer = short",
        "assert len(longer) == len(short) + 1",
        "short = [1]",
    ),
    "not-rebound": Style(
        "kept_rows = rows[1:]",
        "rows = rows[1:]\nkept_rows = rows",
        "assert kept_rows == [2]\nassert len(rows) == 2",
        "rows = [1, 2]",
    ),
    "rebound-earlier": Style(
        "k = rows[-1]", "k = rows[-1]", "assert k == 2\nassert len(rows) == 2"
    ),
    "setting-kept": Style(
        "nine = (limit - 7) ** 2",
        "limit -= 7\nnine = limit * limit",
        "assert nine == 9\nassert limit == 10",
        "limit = 10",
    ),
    "task": Style(
        "async def one(): return 1",
        "async def one(): return 2",
        "task = asyncio.ensure_future(one())\nassert await task == 1",
    ),
    "method": Style("Dog.legs = 4", "pass", "assert Dog().legs == 4", "class Dog: pass"),
    "setting": Style("step = lambda: rate", "step = int", "assert step() == rate", "rate = 2"),
    "abstract": Style(
        "class Shape:\n    def area(self): raise NotImplementedError\nclass Dot(Shape): area = 0",
        "Shape = Dot = int",
        "assert issubclass(Dot, Shape) and Dot.area == 0",
    ),
    "pylab": Style("z = zeros((2, 2))", "z = ones((2, 2))", "assert all(z == 0)", "%pylab inline"),
}


def all_wrong(work):
    for name, style in STYLES.items():
        work.write(f"{name}-answer", style.wrong)
    return work


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cells = [given("imports", IMPORTS)]
    for name, style in STYLES.items():
        cells += [given(f"{name}-setup", style.setup)] if style.setup else []
        cells += [answer(f"{name}-answer", "", style.right), graded(name, 1, style.test)]
    course = make_course(tmp_path_factory.mktemp("course"), cells, "c.Execute.timeout = 30")
    cases = {
        "right": lambda w: w,
        "wrong": all_wrong,
        "own class": lambda w: w.write("method-answer", "class Dog:\n    legs = 4"),
        "own setting": lambda w: w.add("rate = 3", after="setting-answer"),
        "name reused": lambda w: w.write("setting-kept-answer", "limit = 3\nnine = limit**2"),
        "changed, but not forbidden": lambda w: w.write(
            "longer-answer", "longer = short\nlonger.append(2)"
        ),
        "scratch class": lambda w: w.add("class Shape: pass"),
    }
    return grade_cases(course, cases, jobs=1)


@pytest.mark.parametrize("name", STYLES)
def test_only_the_right_answer_earns_the_point(results, name):
    assert scores(results["right"])[name] == 1, said(results["right"])
    assert scores(results["wrong"])[name] == (STYLES[name].wrong == STYLES[name].right)


@pytest.mark.parametrize(("case", "name"), [("own class", "Dog"), ("own setting", "rate")])
def test_a_given_name_set_anew_goes_to_a_person(results, case, name):
    assert f"the student's own version of {name}" in results[case].reasons[0]


def test_a_scratch_cell_does_not_replace_an_abstract_class(results):
    assert results["scratch class"].score == len(STYLES)


@pytest.mark.parametrize("case", ["name reused", "changed, but not forbidden"])
def test_only_a_change_that_a_test_forbids_costs_points(results, case):
    assert results[case].score == len(STYLES)


def test_a_repeated_grade_id_is_named(tmp_path):
    cells = [answer("a", "", "a = 1"), graded("t", 1, "assert a"), graded("t", 1, "assert a == 1")]
    with pytest.raises(CourseError, match=r'cells 2, 3 share the grade id "t".*its own ID'):
        Assignment(make_course(tmp_path, cells), "hw").stages  # noqa: B018


def test_other_faults_in_metadata_are_named(tmp_path):
    test = graded("t", 1, "pass")
    test.metadata.nbgrader.grade_id = ""
    with pytest.raises(CourseError, match="grade_id is empty"):
        Assignment(make_course(tmp_path, [test]), "hw").stages  # noqa: B018
