"""One JVM for many students, each of whom gets a new SparkContext in it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from pyspark import SparkConf
from pyspark.java_gateway import launch_gateway

from mlcourse.grading.kernel.spark_classes import write_jar
from mlcourse.spark import LOCAL_JVM, SHORT_SESSION_JVM

_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+UseTransparentHugePages",
    "-XX:-UsePerfData",
    "-XX:MetaspaceSize=400m",
    "-XX:MaxTenuringThreshold=1",  # cached rows live long, so copy them only twice
    "-XX:SweeperThreshold=20",
    "-XX:SymbolTableSize=1048576",  # every task looks up its classes by name
    "-XX:-BytecodeVerificationRemote",  # the sandbox is what contains this JVM
    "-XX:MaxJavaStackTraceDepth=16",  # every RDD and job records where it was made
    # Else each new logger walks the stack.
    "-Dlog4j2.contextSelector=org.apache.logging.log4j.core.selector.BasicContextSelector",
)
# With less inlining and fewer loop passes, the optimising compiler does its work in half the time.
# It gives up on the largest methods, which are mostly queries that run once.
_LONG_SESSION_JVM = (
    f"{LOCAL_JVM} -XX:MaxInlineLevel=5 -XX:MaxRecursiveInlineLevel=0 -XX:FreqInlineSize=120 "
    "-XX:InlineSmallCode=700 -XX:LoopUnrollLimit=0 -XX:-LoopUnswitching -XX:-PartialPeelLoop "
    "-XX:TypeProfileLevel=0 -XX:MaxNodeLimit=12000 -XX:NodeLimitFudgeFactor=600"
)
# Much code that is run briefly: the optimising compiler would not earn back its time.
_NOT_OPTIMISED = (
    "jdk/internal/org/*.*",
    "org/apache/spark/sql/catalyst/analysis/*.*",
    "org/apache/spark/sql/catalyst/expressions/GeneratedClass*.processNext",
    "org/apache/spark/sql/catalyst/optimizer/*.*",
    "org/codehaus/*.*",
    "scala/reflect/internal/*.*",
    "scala/reflect/runtime/*.*",
)
# None of these may change a result, or even the order of its rows.
_SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.liveUpdate.period": "-1",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.codegen.cache.maxEntries": "1000",
    "spark.sql.dataFrameQueryContext.enabled": "false",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.python.daemon.module": "mlcourse.grading.kernel.spark_daemon",
    "spark.diskStore.subDirectories": "1",
    "spark.scheduler.listenerbus.metrics.maxListenerClassesTimed": "0",
    "spark.broadcast.blockSize": "64k",  # else every stage clears 4 MB first
    "spark.broadcast.checksum": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.shuffle.spill.diskWriteBufferSize": "64k",
}
_HEALTHY_HEAP_SHARE = 0.75


class WarmJvm:
    def __init__(self, heap_mb: int, optimise: bool, processors: int) -> None:
        options = _LONG_SESSION_JVM if optimise else SHORT_SESSION_JVM
        temporary = Path(os.environ["TMPDIR"])
        directives = temporary / "compiler-directives.json"
        directives.write_text(json.dumps([{"match": _NOT_OPTIMISED, "c2": {"Exclude": True}}]))
        options += f" {' '.join(_OPTIONS)} -Xms{heap_mb}m -Djava.io.tmpdir={temporary}"
        options += f" -XX:CompilerDirectivesFile={directives}"
        # What `local[*]` means must not depend on whether this worker is kept to one core.
        options += f" -XX:ActiveProcessorCount={processors}"
        settings = SparkConf(loadDefaults=False).setAll(
            [
                ("spark.driver.memory", f"{heap_mb}m"),
                ("spark.driver.defaultJavaOptions", options),
                ("spark.driver.extraClassPath", str(write_jar(temporary / "spark-classes.jar"))),
                *_SETTINGS.items(),
            ]
        )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._gateway: Any = launch_gateway(settings, quiet)
        self.pid: int = self._gateway.proc.pid
        java = self._gateway.jvm.java
        self._system, self._runtime = java.lang.System, java.lang.Runtime.getRuntime()
        self._properties = self._system.getProperties().clone()
        spark = self._gateway.jvm.org.apache.spark
        self._context, self._session = _companion(spark, "SparkContext"), spark.sql.SparkSession
        # Scala holds its knowledge of classes only weakly, and searches every jar to regain it.
        self._mirror = _companion(spark.sql.catalyst, "ScalaReflection").mirror()
        self._objects = self._gateway.java_gateway_server.getGateway().getBindings().keySet()
        self._own_objects = java.util.HashSet()
        self._own_objects.addAll(self._objects)
        parameters = self._gateway.gateway_parameters
        self.environment = {
            "PYSPARK_GATEWAY_PORT": str(parameters.port),
            "PYSPARK_GATEWAY_SECRET": parameters.auth_token,
        }

    def reset(self) -> bool:
        """Drop all that the last student left, and say whether the JVM is fit for the next."""
        try:
            active = self._context.getActive()
            if active.isDefined():
                active.get().stop()
            self._session.clearDefaultSession()
            self._system.setProperties(self._properties.clone())
            self._objects.retainAll(self._own_objects)
            if self._is_full():
                self._system.gc()
            return not self._is_full()
        except Exception:  # whatever went wrong, the answer is a new JVM
            return False

    def _is_full(self) -> bool:
        used = self._runtime.totalMemory() - self._runtime.freeMemory()
        return bool(used > _HEALTHY_HEAP_SHARE * self._runtime.maxMemory())


def _companion(package: Any, name: str) -> Any:
    """The object on which Scala keeps a class's static methods."""
    return getattr(getattr(package, f"{name}$"), "MODULE$")
