"""Seeded edits that leave the answers alone never change a score; nor does how grading is run."""

import copy
import random
import subprocess
import sys
from contextlib import ExitStack
from itertools import pairwise

import pytest

from mlcourse.grading.cores import default_jobs
from tests.courses import (
    FULL,
    STATISTICS,
    answer,
    code,
    given,
    grade_cases,
    graded,
    make_course,
    prose,
    regrade,
    scores,
    solved,
)

STUDENTS = {
    "right": (lambda w: w, FULL),
    "helper": (
        lambda w: w.add("def added(values):\n    return np.sum(values)", after="setup").write(
            "mean", "def mean(values):\n    return added(values) / len(values)"
        ),
        FULL,
    ),
    "half": (
        lambda w: w.write("spread", "def spread(values):\n    return 2").write("meaning", ""),
        {**FULL, "spread-test": 0, "meaning": 0},
    ),
}


def scrambled(edit, seed):
    def scramble(work):
        chance, cells = random.Random(seed), work.cells
        originals = {
            cell.id for cell in cells if not cell.metadata.get("nbgrader", {}).get("solution")
        }
        edit(work)
        for _ in range(chance.randint(1, 8)):
            others = [i for i, cell in enumerate(cells) if cell.id in originals]
            if not others:
                break
            index, action = (
                chance.choice(others),
                chance.choice(["move", "copy", "delete", "strip"]),
            )
            if action == "strip":
                cells[index].metadata = {}
                continue
            cell = copy.deepcopy(cells[index]) if action == "copy" else cells.pop(index)
            if action != "delete":
                cells.insert(chance.randint(0, len(cells)), cell)
        return work.strip() if seed % 3 == 0 else work

    return scramble


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), STATISTICS)


def test_edits_to_other_cells_never_change_a_score(course):
    cases = {
        f"{name}-{seed}": scrambled(edit, seed)
        for name, (edit, _expected) in STUDENTS.items()
        for seed in range(40)
    }
    results = {name: scores(standing) for name, standing in grade_cases(course, cases).items()}
    assert results == {name: STUDENTS[name.partition("-")[0]][1] for name in cases}


def test_an_answer_may_be_split_into_cells_anywhere(tmp_path):
    lines = ["counts = {}", "words = sorted(text)", "for w in words: counts[w] = words.count(w)"]
    lines += ["del counts['a']", "top = max(counts, key=counts.get)", "counts[top] += 1"]
    cells = [
        given("setup", "text = 'abacaba'"),
        prose("Count the letters, and find the commonest but for a."),
        answer("count", "", "\n".join(lines)),
        graded("count-test", 1, "assert (top, counts) == ('b', {'b': 3, 'c': 1})"),
    ]

    def split(seed):
        def edit(work):
            chance = random.Random(seed)
            cuts = [0, *sorted(chance.sample(range(1, 6), chance.randint(1, 5))), 6]
            pieces = [code("\n".join(lines[start:end])) for start, end in pairwise(cuts)]
            chance.choice(pieces).update(
                metadata=work.cell("count").metadata, id=work.cell("count").id
            )
            work.cells[2:3] = pieces
            return work.strip() if seed % 3 == 0 else work

        return edit

    results = grade_cases(make_course(tmp_path, cells), {str(s): split(s) for s in range(60)})
    assert [seed for seed, standing in results.items() if standing.score != 1] == []


def test_order_and_jobs_do_not_matter(course):
    before = {name: scores(standing) for name, standing in regrade(course).items()}
    students = random.Random(0).sample(sorted(before), min(30, len(before)))
    for jobs in (1, 3):
        after = regrade(course, force=True, jobs=jobs, students=students[::-jobs])
        assert {name: scores(standing) for name, standing in after.items()} == before


def test_a_busy_machine_times_nobody_out(tmp_path):
    course = make_course(tmp_path, STATISTICS, "c = get_config()\nc.Execute.timeout = 1")
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    solved(course).write("total", f"{work}\nresult = 12").hand_in(course, "ana")
    with ExitStack() as stack:

        def load(done, total):
            for _ in range(0 if done else default_jobs()):
                hog = stack.enter_context(
                    subprocess.Popen([sys.executable, "-c", "while True: pass"])
                )
                stack.callback(hog.kill)

        standing = regrade(course, on_progress=load)["ana"]
    assert (scores(standing), standing.result.notes) == (FULL, [])
