"""Share the machine's cores among the workers."""

import os


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def own_cores(jobs: int, has_jvm: bool) -> list[int | None]:
    """For each worker, the core that it is kept to, if any.

    Python and the JVM's threads hand work to each other thousands of times a second, which costs
    less on one core. With fewer workers than cores, the JVM's compiler can use the spare ones.
    """
    if has_jvm and hasattr(os, "sched_getaffinity") and jobs == default_jobs():
        return [*sorted(os.sched_getaffinity(0))]
    return [None] * jobs
