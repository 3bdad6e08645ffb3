"""Grade submissions of one assignment on a pool of workers. Writes nothing but its key's cache."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Semaphore
from typing import Self

from mlcourse.errors import CourseError
from mlcourse.grading import key as keys
from mlcourse.grading import sandbox
from mlcourse.grading.assignment import Assignment
from mlcourse.grading.blueprint import Blueprint, Role
from mlcourse.grading.cores import default_jobs, own_cores
from mlcourse.grading.desk import Desk, in_turn
from mlcourse.grading.evidence import KnownMistake, diagnose
from mlcourse.grading.files import replacing
from mlcourse.grading.notebooks import Cell, Unreadable
from mlcourse.grading.rebuild import Step, reference_steps
from mlcourse.grading.requests import options_for, requests_for
from mlcourse.grading.results import Diagnosis, Result
from mlcourse.grading.scoring import Scored
from mlcourse.grading.series import score_all
from mlcourse.grading.submission import Submission
from mlcourse.grading.variants import Variant
from mlcourse.grading.worker import Worker
from mlcourse.i18n import _

_WARM_SPARK = "from mlcourse.grading.kernel.warm_spark import warm_spark\nwarm_spark()"


@dataclass
class Graded:
    submission: Submission
    result: Result
    notebooks: list[Scored] = field(default_factory=list)
    images: dict[str, bytes] = field(
        default_factory=dict
    )  # that its code saved and its prose shows


class Engine:
    def __init__(
        self,
        assignment: Assignment,
        policy: sandbox.Policy,
        jobs: int,
        trusted: bool = False,
        expected: int = 0,
    ) -> None:
        """With `trusted`, all notebooks are the instructor's and may share the reference's JVM."""
        self._expected = expected  # submissions
        self._keeps_key_apart = assignment.provisions.warm_jvm and not trusted
        self.assignment, self.jobs = assignment, jobs
        self.sandbox = sandbox.choose(policy, assignment.provisions.spark)
        self._workers: list[Worker] = []
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._threads, self._key_thread = ThreadPoolExecutor(jobs), ThreadPoolExecutor(1)
        # Every student waits for the key, so warm-ups leave it a core.
        self._spare_cores = Semaphore(max(1, default_jobs() - 1))
        self._mistakes: Future[dict[str, list[KnownMistake]]] = Future()
        self._cache = assignment.course.state / "keys" / assignment.name / assignment.fingerprint
        self.keys: dict[str, keys.Key] = {}
        self._scratch = TemporaryDirectory(prefix="mlcourse-")

    def __enter__(self) -> Self:
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.cancel()
        self._threads.shutdown(cancel_futures=True)
        self._key_thread.shutdown()
        for worker in self._workers:
            worker.retire()
        self._scratch.cleanup()

    @property
    def mistakes(self) -> dict[str, list[KnownMistake]]:
        return self._mistakes.result()

    def grade(self, submissions: Iterable[Submission]) -> Iterator[Graded]:
        """Each result as it is ready. Only a few are in flight, so memory stays flat."""
        waiting = iter(submissions)
        running: set[Future[Graded]] = set()
        while True:
            for submission in islice(waiting, 3 * self.jobs - len(running)):
                running.add(self._threads.submit(self._grade, submission))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield self._diagnosed(future.result())

    def try_out(self, blueprint: Blueprint, variants: Sequence[Variant]) -> list[KnownMistake]:
        """What other mistakes than the assignment's own would lose. For trusted engines only."""
        worker = self._idle.get()
        try:
            run = Desk(worker, self._editable_files).run
            return keys.find_mistakes(blueprint, self.keys[blueprint.name], variants, run)
        finally:
            self._idle.put(worker)

    def _prepare(self) -> None:
        cores = own_cores(self.jobs, self.assignment.provisions.warm_jvm)
        workers = [self._new_worker(self._expected // self.jobs, core) for core in cores]
        if self._cache.exists():
            self.keys, mistakes = keys.from_json(self._cache.read_text())
            self._mistakes.set_result(mistakes)
        else:
            # A fork forgets the reference when it ends, but a JVM might not.
            own = self._new_worker() if self._keeps_key_apart else workers.pop()
            if self._keeps_key_apart:
                for _job in range(self.jobs):
                    self._threads.submit(self._warm_up, workers.pop())
            references = [(b, reference_steps(b)) for b in self.assignment.blueprints]
            scratch = Path(self._scratch.name)
            turns = in_turn(own, self._editable_files, references, self.keys, scratch)
            desks = {}
            for blueprint, _steps, desk in turns:
                self.keys[blueprint.name] = keys.make_key(blueprint, desk.run)
                desks[blueprint.name] = replace(desk, leftovers=None)
            self._mistakes = self._key_thread.submit(self._find_mistakes, own, desks)
        self._blueprints = [
            blueprint if self.keys[blueprint.name].is_solved else blueprint.with_open_cells()
            for blueprint in self.assignment.blueprints
        ]
        for worker in self._workers:
            worker.modules = [module for key in self.keys.values() for module in key.modules]
        for worker in workers:
            self._idle.put(worker)

    def _warm_up(self, worker: Worker) -> None:
        """While the key is made, have the JVM load what every notebook needs."""
        try:
            blueprint = self.assignment.blueprints[0]
            steps = [s for s in reference_steps(blueprint) if s.part in blueprint.independent]
            steps.append(Step(Role.ADDED, Cell("code", _WARM_SPARK)))
            requests = requests_for(blueprint, steps, {})
            with self._spare_cores:
                Desk(worker, self._editable_files).run(requests, options_for(blueprint))
        except Exception:  # it will recur for a student, and be reported then
            worker.retire()
        finally:
            self._idle.put(worker)

    def _new_worker(self, notebooks: int = 1, core: int | None = None) -> Worker:
        assignment = self.assignment
        self._workers.append(
            Worker(self.sandbox, assignment.provisions, assignment.limits, notebooks, core)
        )
        return self._workers[-1]

    @property
    def _editable_files(self) -> dict[str, Path]:
        """Given files that a student may replace with their own."""
        given = self.assignment.provisions.given
        return {name: p for name, p in self.assignment.source_files.items() if name not in given}

    def _find_mistakes(
        self, worker: Worker, desks: Mapping[str, Desk]
    ) -> dict[str, list[KnownMistake]]:
        variants = self.assignment.variants
        try:
            mistakes = {
                b.name: keys.find_mistakes(b, self.keys[b.name], variants, desks[b.name].run)
                for b in self.assignment.blueprints
            }
        finally:
            if self._keeps_key_apart:
                worker.retire()
            else:
                self._idle.put(worker)
        # A failure may be passing, such as a data folder that was not mounted.
        if not any(
            key.errors or any(e.failure for e in key.expected.values())
            for key in self.keys.values()
        ):
            self.assignment.course.make_state_folder()
            with replacing(self._cache.parent) as folder:
                (folder / self._cache.name).write_text(keys.to_json(self.keys, mistakes))
        return mistakes

    def _grade(self, submission: Submission) -> Graded:
        try:
            return self._read_and_run(submission)
        except Unreadable as error:
            cause = str(error)
        except CourseError:  # not about this submission, so the next would fare no better
            raise
        except Exception as error:  # one strange submission must not stop a whole class
            failed = _("the grader failed on it ({error}): try --force, or report it")
            cause = failed.format(error=type(error).__name__)
        return Graded(submission, Result(unreadable=cause))

    def _read_and_run(self, submission: Submission) -> Graded:
        submission.timestamp()
        replaced = self.assignment.provisions.given
        found = submission.notebooks(
            self._blueprints, self.assignment.limits.submission_mb, replaced
        )
        given = [Path(name) for name in self.assignment.source_files]
        blocked = {folder for name in given for folder in name.parents}
        files = self._editable_files | {
            name: path
            for name, path in submission.other_files.items()
            if name not in replaced
            if Path(name) not in blocked and not set(Path(name).parents).intersection(given)
        }
        worker = self._idle.get()
        try:
            catalogues = self.assignment.catalogues
            notebooks, images = score_all(
                worker, files, self._blueprints, found, self.keys, catalogues
            )
        except Exception:
            worker.retire()
            raise
        finally:
            self._idle.put(worker)
        result = Result(
            exercises=[exercise for scored in notebooks for exercise in scored.exercises],
            language=max(
                notebooks, key=lambda s: len(s.attempt.match.places)
            ).attempt.match.language,
            notes=[note for scored in notebooks for note in scored.notes],
            review=[reason for scored in notebooks for reason in scored.review],
            stand_ins=[name for name, path in self.assignment.data_files.items() if path is None],
        )
        return Graded(submission, result, notebooks, images)

    def _diagnosed(self, graded: Graded) -> Graded:
        variants = {(variant.cell, variant.slug): variant for variant in self.assignment.variants}
        catalogue = self.assignment.catalogues[graded.result.language]
        for scored in graded.notebooks:
            name = scored.attempt.blueprint.name
            for index, evidence in scored.evidence.items():
                expected = self.keys[name].expected[index]
                for mistake in diagnose(index, evidence, expected, self.mistakes[name]):
                    variant = variants[mistake.cell, mistake.slug]
                    text = catalogue.get(variant.diagnosis, variant.diagnosis)
                    diagnosis = Diagnosis(variant.slug, variant.lesson, text, variant.diagnosis)
                    scored.marks[index].diagnoses.append(diagnosis)
        return graded
