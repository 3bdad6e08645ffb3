"""What one student does to Spark touches neither their own grade nor the next student's."""

import os
import re
from pathlib import Path
from zipfile import ZipFile

import pyspark
import pytest

from mlcourse.grading.kernel.spark_classes import write_jar
from mlcourse.grading.kernel.spark_uids import seed_uids
from mlcourse.grading.kernel.warm_spark import warm_spark
from tests.courses import answer, given, grade_cases, graded, make_course, regrade, said, scores

CELLS = [
    given(
        "setup",
        """
        from pyspark.sql import functions as F

        from mlcourse import check
        from mlcourse.spark import session

        spark = session()
        numbers = spark.range(10)
        jvm = spark._jvm.java.lang.management.ManagementFactory.getRuntimeMXBean()
        print("JVM", jvm.getStartTime())
        numbers.selectExpr("sum(id * 7)").first()
        compiler = spark._jvm.org.apache.spark.metrics.source.CodegenMetrics
        compiled = compiler.METRIC_COMPILATION_TIME().getCount()
        numbers.selectExpr("sum(id * 11)").first()
        print("COMPILED", compiler.METRIC_COMPILATION_TIME().getCount() - compiled)
        """,
    ),
    graded(
        "clean-test",
        1,
        """
        assert not spark.catalog.listTables()
        assert not spark.sparkContext._jsc.getPersistentRDDs()
        assert spark.conf.get("spark.sql.caseSensitive") == "false"
        assert spark._jvm.System.getProperty("left.over") is None
        """,
    ),
    answer("evens", "def evens(table):", "return table.where(F.col('id') % 2 == 0)"),
    graded(
        "evens-test",
        2,
        "check.equal(evens(numbers).select('ID').count(), 5)",
        "check.like_reference('more', evens(spark.range(3, 9)), check.SameRows())",
    ),
    answer("total", "def total(table):", "return table.agg(F.sum('id')).first()[0]"),
    graded("total-test", 4, "assert total(numbers) == 45"),
]
FULL = {"clean-test": 1, "evens-test": 2, "total-test": 4}
OWN_SESSION = """
from pyspark import SparkContext
from pyspark.sql import SparkSession
spark.stop()
SparkContext("local[4]", "mine").stop()
builder = SparkSession.builder.master("local[*]")
spark = builder.config("spark.sql.shuffle.partitions", 900).getOrCreate()
"""
LEFTOVERS = """
numbers.cache().createOrReplaceTempView("mine")
numbers.createGlobalTempView("shared")
numbers.write.saveAsTable("stored")
numbers.count()
"""
CASES = {
    "a stops": lambda w: w.add("spark.stop()", after="evens").add(OWN_SESSION, after="evens-test"),
    "b leaves things": lambda w: w.add(LEFTOVERS, after="evens"),
    "c sets": lambda w: w.add("spark.conf.set('spark.sql.caseSensitive', 'true')", after="evens"),
    "d needs a setting": lambda w: w.write(
        "total",
        """
        spark.conf.set("spark.sql.ansi.enabled", "false")
        def total(table):
            return table.select(F.coalesce(F.col("id") / 0, F.col("id"))).groupBy().sum().first()[0]
        """,
    ),
    "e uses an RDD": lambda w: w.write(
        "total",
        """
        def number(row):
            import pyspark
            assert ".zip" not in pyspark.__file__  # it would be compiled for every student
            return row.id
        total = lambda table: table.rdd.map(number).sum()
        """,
    ),
    "f reaches in": lambda w: w.add("spark._jvm.System.setProperty('left.over', 'x')", "evens"),
    "g ends the JVM": lambda w: w.append("evens", "spark._jvm.System.exit(1)"),
    "h comes last": lambda w: w,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), CELLS, config="")


@pytest.fixture(scope="module")
def results(course):
    return grade_cases(course, CASES, jobs=1)


@pytest.mark.parametrize("case", CASES)
def test_full_marks_on_a_warm_jvm(results, case):
    assert scores(results[case]) == FULL, said(results[case])


def test_a_jvm_serves_until_somebody_reaches_into_it(results, course):
    notebooks = (course.autograded(case, "hw") / "hw.ipynb" for case in CASES)
    jvms = [re.search(r"JVM (\d+)", notebook.read_text())[1] for notebook in notebooks]
    assert [jvms.index(jvm) for jvm in jvms] == [0, 0, 0, 0, 0, 0, 6, 7]


def test_a_query_is_compiled_once_for_all_the_students_of_a_jvm(results, course):
    notebooks = (course.autograded(case, "hw") / "hw.ipynb" for case in CASES)
    counts = [int(re.search(r"COMPILED (\d+)", path.read_text())[1]) for path in notebooks]
    assert [count > 0 for count in counts] == [*[False] * 6, True, True]  # on new JVMs


def test_the_warm_up_runs_a_pipeline(spark):
    import pyspark.ml  # noqa: F401

    tracker = spark.sparkContext.statusTracker()
    before = max(tracker.getJobIdsForGroup(), default=-1)
    warm_spark()
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    assert max(tracker.getJobIdsForGroup()) >= before + 3  # one query and two fits


def test_stages_get_the_same_ids_in_every_run_of_a_notebook_and_no_id_twice(spark, monkeypatch):
    from pyspark.ml.feature import Binarizer
    from pyspark.ml.util import Identifiable

    monkeypatch.setattr(Identifiable, "_randomUID", vars(Identifiable)["_randomUID"])

    def ids(notebook):
        seed_uids(notebook)
        return [Binarizer().uid for _ in range(3)]

    assert ids("first") == ids("first")
    assert len({*ids("first"), *ids("second")}) == 6


def test_every_adjustment_fits_this_version_of_spark(tmp_path):
    jars = Path(pyspark.__file__).parent / "jars"
    with ZipFile(write_jar(tmp_path / "ours.jar")) as ours:
        changed = {entry.filename: entry.CRC for entry in ours.infolist()}
    originals = {}
    for jar in jars.glob("spark-*.jar"):
        with ZipFile(jar) as theirs:
            originals |= {entry.filename: entry.CRC for entry in theirs.infolist()}
    assert [checksum != originals[name] for name, checksum in changed.items()] == [True] * 6


def test_only_the_cell_that_ended_the_jvm_gets_a_note(results):
    assert [name for name, standing in results.items() if standing.result.notes] == [
        "g ends the JVM"
    ]
    assert "It brought Spark down" in said(results["g ends the JVM"])


def test_a_fresh_jvm_gives_the_same_result(results, course):
    (course.root / "nbgrader_config.py").write_text("get_config().Limits.warm_jvm = False")
    fresh = regrade(type(course).open(course.root), students=["c sets"])
    assert fresh["c sets"].result == results["c sets"].result


def test_a_worker_kept_to_one_core_gives_spark_as_many_threads_as_a_free_one(tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:2]
    setup = """
    import os
    from pyspark.sql import SparkSession
    spark = SparkSession.builder.master("local[*]").getOrCreate()
    print("CORES", len(os.sched_getaffinity(0)))
    """
    cells = [
        given("setup", setup),
        answer("parts", "", "parts = spark.range(9).rdd.getNumPartitions()"),
        graded("parts-test", 1, f"assert parts == {len(cores)}"),
    ]
    course = make_course(tmp_path, cells, config="")
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        results = grade_cases(course, dict.fromkeys("ab", lambda w: w), jobs=len(cores))
    finally:
        os.sched_setaffinity(0, allowed)
    for student, standing in results.items():
        assert scores(standing) == {"parts-test": 1}, said(standing)
        assert "CORES 1" in (course.autograded(student, "hw") / "hw.ipynb").read_text()
