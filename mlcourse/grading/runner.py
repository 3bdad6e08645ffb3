"""Run a notebook's steps. After a crash, start again without the statement that caused it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from mlcourse.grading.outcomes import Message, Outcome

MAX_RESTARTS = 30
MAX_STOPS_IN_A_CELL = 3

Loss = Callable[[int, Outcome], float]  # the share of a step's points that an outcome loses


class Process(Protocol):
    seconds: float

    def run(self, step: Message) -> Outcome: ...


Start = Callable[[], AbstractContextManager[Process]]


def raised(number: int, outcome: Outcome) -> float:
    return float(bool(outcome.errors))


def run_steps(
    start: Start,
    start_again: Start,
    requests: Sequence[Message | None],
    seconds: float,
    is_doubtful: Callable[[Outcome], bool] = lambda outcome: False,
    loss: Loss = raised,
) -> list[Outcome]:
    """An outcome for each request. One that is neither finished nor stopped was never reached.

    A doubtful stop may be the grader's fault, so that statement gets another try. So does a test
    with a `loss` after the student's notebook and the rebuilt one parted ways. The given cells then
    run as they were typed (`Step.as_typed`), on the student's data (`Scope.borrowing`); and if
    that is not enough, the tests get the student's data too.
    """
    stops: dict[int, list[Outcome]] = defaultdict(list)
    best, seconds = _run_through(start, requests, seconds, is_doubtful, stops)
    tests = {n for n, request in enumerate(requests) if request and request["test"]}
    retyped = [n for n, request in enumerate(requests) if request and request["as_typed"]]
    if not any(request and request["may_borrow"] for request in requests):
        return best
    latest = best
    for tests_borrow in (False, True):
        diverged = [n for n, o in enumerate(latest) if o.diverged and (n in tests) == tests_borrow]
        parted = min([len(best), *diverged, *(() if tests_borrow else retyped)])
        failed = [
            number
            for number in tests
            if number >= parted and best[number].finished and loss(number, best[number]) > 0
            if not _is_unattempted(best[number])
        ]
        if not failed:
            continue
        again = as_typed(requests, tests_borrow)
        for number in retyped:  # its statements are numbered anew
            stops[number].clear()
        latest, seconds = _run_through(start_again, again, seconds, is_doubtful, stops)
        better = {
            number
            for number, (old, new) in enumerate(zip(best, latest, strict=True))
            if old.finished and new.is_clean and loss(number, new) < loss(number, old)
        }
        if not better.isdisjoint(failed):
            best = [latest[n] if n in better else old for n, old in enumerate(best)]
    return best


def as_typed(requests: Sequence[Message | None], tests_borrow: bool) -> list[Message | None]:
    """The requests of a run that follows the student's notebook, and gets no second try."""
    changes = {"borrow": True, "tests_borrow": tests_borrow, "may_borrow": False}
    return [request and {**request, **request["as_typed"], **changes} for request in requests]


def _is_unattempted(outcome: Outcome) -> bool:
    errors = outcome.errors
    return bool(errors) and all(e.kind == "NotImplementedError" and e.step >= 0 for e in errors)


def _run_through(
    start: Start,
    requests: Sequence[Message | None],
    seconds: float,
    is_doubtful: Callable[[Outcome], bool],
    stops: dict[int, list[Outcome]],
) -> tuple[list[Outcome], float]:
    """The outcomes, and the time that is left."""
    outcomes = [Outcome(finished=request is None) for request in requests]
    for _attempt in range(MAX_RESTARTS):
        with start() as process:
            stopped_at = None
            for number, request in enumerate(requests):
                if request is None or process.seconds > seconds:
                    continue
                outcome = process.run({**request, "skip": _skipped(request, stops[number])})
                if outcome.stop is not None:
                    stopped_at = number
                    if not is_doubtful(outcome):
                        stops[number].append(outcome)
                        outcomes[number] = stops[number][0]
                    break
                if stops[number]:
                    outcome.stop, outcome.statement = (
                        stops[number][0].stop,
                        stops[number][0].statement,
                    )
                outcomes[number] = outcome
            seconds -= process.seconds
        if stopped_at is None or seconds < 0:
            break
    return outcomes, seconds


def _skipped(request: Message, stops: list[Outcome]) -> list[int]:
    count = len(request["binds"])
    if len(stops) > MAX_STOPS_IN_A_CELL:
        return list(range(count))
    if request["test"] and stops:  # it is lost already, and may hang again
        return list(range(min(stop.statement for stop in stops), count))
    return [stop.statement for stop in stops]
