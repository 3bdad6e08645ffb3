"""Seed the ids of Spark ML's stages, as `random` is seeded.

A stage's id ends up in the code that Spark generates, which would be new for every student.
"""

import random
import sys
from functools import cache


def seed_uids(notebook: str) -> None:
    """Ids differ between notebooks, as one may load a model that another saved."""
    if (util := sys.modules.get("pyspark.ml.util")) is None:
        return

    @cache
    def sequence(kind: str) -> random.Random:
        return random.Random(f"{notebook} {kind}")

    def next_uid(cls: type) -> str:
        return f"{cls.__name__}_{sequence(cls.__name__).getrandbits(48):012x}"

    util.Identifiable._randomUID = classmethod(next_uid)
