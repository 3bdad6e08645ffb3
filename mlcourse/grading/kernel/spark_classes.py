"""A few of Spark's classes, adjusted for a JVM that runs many small Python notebooks.

Each change replaces one constant: a number, or the name of a method by another of the same type.
None alters a result, and a Spark that lacks the class or the constant is left as it is.
"""

import struct
import zipfile
from pathlib import Path

import pyspark


def _name(text: str) -> bytes:
    """As a class file stores it."""
    return struct.pack(">BH", 1, len(text)) + text.encode()


def _number(value: float) -> bytes:
    return struct.pack(">Bd", 6, value)


def _pool_of(threads: int) -> bytes:
    """The instruction that pushes a pool's size, and the start of the next."""
    return bytes([0x10, threads, 0xB2])


_CODEGEN = "org/apache/spark/sql/catalyst/expressions/codegen"
_REPLACEMENTS = (
    # Every job parses the bytecode of its Scala lambdas, to mend faults that only Scala programs
    # can have. No lambda is an interface, so this way none is parsed.
    (
        "spark-common-utils_",
        "org/apache/spark/util/IndylambdaScalaClosures$.class",
        _name("isSynthetic"),
        _name("isInterface"),
    ),
    # Compiled queries are cached by their text and class loader, and each SparkContext has a new
    # loader. With Spark's own loader, a query is compiled once for all students.
    (
        "spark-catalyst_",
        f"{_CODEGEN}/CodeGenerator$.class",
        _name("getContextOrSparkClassLoader"),
        _name("getSparkClassLoader"),
    ),
    # To choose where to split a long method, Spark measures its text without comments, which
    # takes a slow pattern. Counting them splits a little sooner.
    (
        "spark-catalyst_",
        f"{_CODEGEN}/CodegenContext.class",
        _name("stripExtraNewLinesAndComments"),
        _name("stripExtraNewLines"),
    ),
    # Rows that are being cached are weighed again whenever their number has grown by this factor.
    (
        "spark-core_",
        "org/apache/spark/util/collection/SizeTracker.class",
        _number(1.1),
        _number(1.5),
    ),
    # These pools start a thread for each message, up to their size, in every SparkContext.
    *(
        ("spark-core_", f"org/apache/spark/storage/{endpoint}.class", _pool_of(100), _pool_of(4))
        for endpoint in ("BlockManagerMasterEndpoint", "BlockManagerStorageEndpoint")
    ),
)


def write_jar(path: Path) -> Path:
    """A jar to put ahead of Spark's own."""
    jars = Path(pyspark.__file__).parent / "jars"
    with zipfile.ZipFile(path, "w") as ours:
        for prefix, member, old, new in _REPLACEMENTS:
            for jar in jars.glob(f"{prefix}*.jar"):
                with zipfile.ZipFile(jar) as theirs:
                    if member in theirs.namelist():
                        ours.writestr(member, theirs.read(member).replace(old, new))
    return path
