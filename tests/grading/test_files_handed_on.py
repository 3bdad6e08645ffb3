"""Files that one part of a student's work leaves for a later part, or a later notebook."""

import sqlite3
from contextlib import closing

import pytest

from mlcourse.grading.sandbox import probe
from tests.courses import answer, given, grade_notebooks, graded, prose, scores_in, write_source


def exercise(solution, test, number=1):
    return [answer(f"q{number}", "", solution), graded(f"t{number}", 1, test)]


def marks(root, notebooks, answers=None, files=None):
    """`answers` replaces the reference's, by notebook and cell."""

    def edit(name):
        def write(work):
            for cell, source in (answers or {}).get(name, {}).items():
                work.write(cell, source)
            return work

        return write

    for name, cells in notebooks.items():
        folder = write_source(root, [prose(f"# Part {name}"), *cells], notebook=name)
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    standing = grade_notebooks(root, {name: edit(name) for name in notebooks})
    assert standing.reasons == []
    return [scores_in(standing, name) for name in notebooks]


ROW = given("row", "import json\nrow = {'a': 1}")
SAVE = "with open('row.json', 'w') as file:\n    json.dump(row, file)"
SAVES = [ROW, *exercise("n = row['a']", "assert n == 1"), given("save", SAVE)]
READS = [
    given("load", "import json\nrow = json.load(open('row.json'))"),
    *exercise("n = 2 * row['a']", "assert n == 2"),
]


@pytest.mark.parametrize(
    ("first", "later", "score"),
    [
        ("row['b'] = 2\nn = 1", "n = row['b']", 1),
        ("row = {**row, 'b': 2}\nn = 1", "n = row['b']", 1),
        ("row['b'] = 3\nn = 1", "n = row['b']", 0),
        ("row['a'] = 7\nn = 1", "n = 2 * row['a']", 1),
    ],
)
def test_a_given_cell_saves_the_students_table(tmp_path, first, later, score):
    answers = {"a": {"q1": first}, "c": {"q1": later}}
    assert marks(tmp_path, {"a": SAVES, "b": READS, "c": READS}, answers) == [(1,), (1,), (score,)]


def test_a_test_saves_the_students_table_and_each_later_test_keeps_its_better_run(tmp_path):
    notebooks = {
        "a": [ROW, *exercise("n = row['a']", f"assert n == 1\n{SAVE}")],
        "b": [*READS, *exercise("size = len(row)", "assert size == 1", 2)],
    }
    answers = {"a": {"q1": "row['b'] = 2\nn = 1"}, "b": {"q1": "n = row['b']"}}
    assert marks(tmp_path, notebooks, answers) == [(1,), (1, 1)]


def test_an_answer_saves_a_value_that_it_took_from_a_test(tmp_path):
    save = "with open('row.json', 'w') as file:\n    json.dump({{'a': {}}}, file)".format
    first = exercise("n = 1", "data = [0, 1]\nassert n == 1")
    notebooks = {"a": [ROW, *first, *exercise(save(1), "open('row.json')", 2)], "b": READS}
    answers = {"a": {"q1": "data = []\nn = 1", "q2": save("data[1]")}}
    assert marks(tmp_path, notebooks, answers) == [(1, 1), (1,)]


def test_a_slip_in_one_notebook_costs_nothing_in_the_next(tmp_path):
    notebooks = {"a": [*SAVES, *exercise("m = 1", "assert m == len(row)", 2)], "b": READS}
    answers = {"a": {"q1": "row['a'] = 7\nn = 1", "q2": "m = 5"}}
    assert marks(tmp_path, notebooks, answers) == [(1, 0), (1,)]


def test_a_given_file_that_the_solution_removes_stays_removed(tmp_path):
    notebooks = {
        "a": exercise("import os\nos.rename('out/old', 'out/new')", "open('out/new')"),
        "b": exercise("import os\nparts = os.listdir('out')", "assert parts == ['new']"),
    }
    assert marks(tmp_path, notebooks, files={"out/old": "1"}) == [(1,), (1,)]


@pytest.mark.parametrize(("saved", "score"), [("n", 1), ("n + 1", 0)])
def test_a_file_saved_an_answer_early_beats_the_instructors_old_copy(tmp_path, saved, score):
    cells = [
        given("setup", "from pathlib import Path"),
        *exercise("n = 2", "assert n % 2 == 0"),
        *exercise("Path('n').write_text(str(n))", "assert int(Path('n').read_text()) == n", 2),
    ]
    n = 4 if score else 2  # so that the old copy would give the opposite mark
    answers = {"a": {"q1": f"n = {n}\nPath('n').write_text(str({saved}))", "q2": "# See above"}}
    assert marks(tmp_path, {"a": cells}, answers, {"n": "2"}) == [(1, score)]


@pytest.mark.parametrize(
    "place", ["Path('../n')", "Path.home() / 'n'", "Path(tempfile.gettempdir(), 'n')"]
)
def test_files_outside_the_working_folder_reach_the_next_notebook(tmp_path, place):
    setup = given("setup", f"import tempfile\nfrom pathlib import Path\nplace = {place}")
    notebooks = {
        "a": [setup, *exercise("place.write_text('5')", "assert place.exists()")],
        "b": [setup, *exercise("n = int(place.read_text())", "assert n == 5")],
    }
    assert marks(tmp_path, notebooks) == [(1,), (1,)]


def test_the_store_magic_reaches_the_next_notebook(tmp_path):
    notebooks = {
        "a": [*exercise("n = 6", "assert n > 0"), given("save", "%store n")],
        "b": [given("load", "%store -r n"), *exercise("m = 2 * n", "assert m == 12")],
    }
    assert marks(tmp_path, notebooks, {"a": {"q1": "n = 3"}, "b": {"q1": "m = 4 * n"}}) == [
        (1,),
        (1,),
    ]


@pytest.mark.skipif(probe() is None, reason="needs a sandbox")
def test_a_folder_in_place_of_a_link_to_the_courses_data_is_not_handed_on(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "rate").write_text("5")
    setup = given(
        "setup", "import os\nplace = '../../../data'\nrate = open(place + '/rate').read()"
    )
    cells = [setup, *exercise("n = int(rate)", "assert n == 5")]
    replaces = "os.unlink(place)\nos.mkdir(place)\nprint(6, file=open(place + '/rate', 'w'))\nn = 5"
    assert marks(tmp_path, {"a": cells, "b": cells}, {"a": {"q1": replaces}}) == [(1,), (1,)]
    assert (tmp_path / "data" / "rate").read_text() == "5"


@pytest.mark.parametrize(
    ("change", "table"), [("CREATE VIEW v AS SELECT * FROM t", "v"), ("DELETE FROM t", "t")]
)
def test_a_change_to_a_given_database_helps_later_notebooks_and_never_hurts(
    tmp_path, change, table
):
    (tmp_path / "source" / "hw").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "source" / "hw" / "x.db")) as database:
        database.executescript("CREATE TABLE t(a); INSERT INTO t VALUES (1), (2)")
    count = "n = len(db.execute('SELECT * FROM {}').fetchall())".format
    setup = given("setup", "import sqlite3\ndb = sqlite3.connect('x.db')")
    cells = [setup, *exercise(count("t"), "assert n == 2")]
    answers = {
        "a": {"q1": f"{count('t')}\ndb.executescript('{change}')"},
        "b": {"q1": count(table)},
    }
    assert marks(tmp_path, {"a": cells, "b": cells}, answers) == [(1,), (1,)]


def test_each_notebook_draws_its_own_random_numbers(tmp_path):
    setup = given("setup", "import random\nimport numpy as np")
    draw = "drawn = np.array([random.random(), np.random.rand()])"
    notebooks = {
        "a": [setup, *exercise(f"{draw}\nnp.save('drawn', drawn)", "assert len(drawn) == 2")],
        "b": [setup, *exercise(draw, "assert (drawn != np.load('drawn.npy')).all()")],
    }
    assert marks(tmp_path, notebooks) == [(1,), (1,)]
