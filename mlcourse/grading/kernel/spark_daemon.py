"""Start Spark's Python workers from the installed PySpark.

Spark puts a zip of PySpark's sources first on their path, which is compiled anew for every student.
"""

import runpy
import sys

if __name__ == "__main__":
    sys.path.sort(key=lambda entry: entry.endswith(("pyspark.zip", "-src.zip")))
    runpy.run_module("pyspark.daemon", run_name="__main__")
