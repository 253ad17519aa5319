"""Jobs take turns, and no one has to guess how long a job is.

Threads that run NumPy at once mostly fight over the interpreter, so one job runs at a time. When
it reports its progress, its pace tells how much is left, and it gives way to any job with less.

While others wait, portable jobs also go to the helper processes, oldest first, so that a stream of
short jobs cannot starve a longer one.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from threading import Condition, Lock, Thread
from time import monotonic, thread_time
from typing import Any

from es_core.history import Progress
from es_lab.errors import InputError
from es_ui.server import memory, room
from es_ui.server.cache import Cache, Result
from es_ui.server.helper import Helper
from es_ui.server.jobs import KEPT_UNWANTED, SMALL, Job, Request

SLICE = 0.01  # seconds between two looks at who is next
BETWEEN_JOBS = 0.5  # seconds that a busy page may take from one job to its next
LARGE_FILE = 1_000_000  # bytes
OVERDUE = 0.1  # jobs that have not reported for this long get another one beside them
MOST_AT_ONCE = 3


class Interrupted(BaseException):
    """Unwinds a job from its progress callback. It is no Exception, so no job catches it."""


class Turns:
    def __init__(self, cache: Cache, helpers: Sequence[Helper] = ()) -> None:
        self.cache, self.idle_helpers = cache, list(helpers)
        self.helped: list[Job] = []
        self.lock = Lock()
        self.jobs: dict[Hashable, Job] = {}
        self.running: list[Job] = []
        self.no_file_before = 0.0

    @contextmanager
    def wanting(
        self,
        key: Hashable,
        work: Callable[[Progress], Any],
        request: Request,
        portable: bool = False,
        file_size: int = 0,
    ) -> Iterator[Job]:
        """The job for this key, which gets turns for as long as anyone is in this block."""
        with self.lock:
            job = self.jobs.get(key) or Job(
                key, work, Condition(self.lock), portable, file_size > LARGE_FILE
            )
            job.waiting.append(request)
            if key not in self.jobs and (result := self.cache.get(key)):  # it has just finished
                job.result = result
                job.done.set()
            else:
                self.jobs[key] = job
                self._give_turn()
        try:
            yield job
        finally:
            with self.lock:
                job.unwanted_since = monotonic()
                job.waiting.remove(request)
                if not (job.waiting or job.is_started or job.done.is_set()):
                    del self.jobs[key]

    def look_again(self) -> None:
        """For those who wait to call now and then, since a running job may never report."""
        with self.lock:
            if self._has_a_free_turn():
                self._give_turn()

    def forget(self, name: str) -> None:
        with self.lock:
            for job in self.jobs.values():
                job.is_forgotten |= name in repr(job.key)

    def _has_a_free_turn(self) -> bool:
        overdue = all(monotonic() > job.turn_began + OVERDUE for job in self.running)
        return overdue and len(self.running) < MOST_AT_ONCE

    def _give_turn(self) -> None:
        ready = self._ready()
        if ready and self._has_a_free_turn():
            job = ready.pop(0)
            job.turn_began = monotonic()
            self.running.append(job)
            if job.is_started:
                job.turn.notify()
            else:
                self._start(job, self._run)
        portable = [job for job in ready if job.is_portable and not job.is_started]
        for job in sorted(portable, key=Job.by_age)[: len(self.idle_helpers)]:
            self.helped.append(job)
            self._start(job, partial(self._run_in_helper, self.idle_helpers.pop()))

    def _ready(self) -> list[Job]:
        """The jobs that wait for a turn, the shortest first."""
        busy = [*self.running, *self.helped]
        wanted = [job for job in self.jobs.values() if job.waiting and job not in busy]
        line = room.line_of(self.jobs.values())
        ready = [job for job in wanted if room.may_run(job, line, self.running)]
        in_the_way = line if len(ready) < len(wanted) else []
        if monotonic() < self.no_file_before:
            ready = [job for job in ready if not job.reads_large_file]
        return sorted(ready, key=lambda job: job.by_work_left(job in in_the_way))

    def _start(self, job: Job, run: Callable[[Job], None]) -> None:
        job.is_started = True
        Thread(target=run, args=(job,), daemon=True).start()

    def _run(self, job: Job) -> None:
        def report(share: float) -> None:
            job.share = share
            if monotonic() > job.turn_began + SLICE:
                self._give_way(job)

        job.seconds_before, result = thread_time(), None
        try:
            if job.reads_large_file:
                room.clear_for_a_file(self.cache)
            job.memory_before = memory.in_use()
            result = measured(job.work(report))
        except Interrupted:
            pass
        except InputError as error:  # it would only come again; a copy holds no frames' data
            result = measured(copy(error))
        except BaseException as error:
            job.error = error
        if job.grown > SMALL or job.reads_large_file:
            memory.release()
        with self.lock:
            self._charge(job)
            if job.reads_large_file:
                self.cache.lent = 0
            if job in self.running:
                self.running.remove(job)
            self._end(job, result)

    def _run_in_helper(self, helper: Helper, job: Job) -> None:
        def report(share: float) -> None:
            job.share = share
            if job.is_abandoned():
                raise Interrupted

        result = None
        # If the helper fails or is killed, the job runs here, where any error of its own shows.
        with suppress(Interrupted, Exception):
            result = measured(helper.call(job.work, report))
        with self.lock:
            job.is_portable = result is not None
            self.helped.remove(job)
            self.idle_helpers.append(helper)
            self._end(job, result)

    def _give_way(self, job: Job) -> None:
        job.grown = max(0, job.grown + memory.in_use() - job.memory_before)
        with self.lock:
            self._charge(job)
            if not room.fits(job, self.jobs.values()):
                job.is_set_back = True
                raise Interrupted
            room.clear_for_half_done(self.jobs.values(), self.cache)
            self.running.remove(job)
            self._give_turn()
            if job.can_move() and job not in self.running:
                raise Interrupted  # little is lost, and a helper may be free before its next turn
            while job not in self.running:
                if job.is_abandoned():
                    raise Interrupted
                job.turn.wait(KEPT_UNWANTED)
        job.memory_before = memory.in_use()

    def _charge(self, job: Job) -> None:
        now = thread_time()
        job.charge(now - job.seconds_before)
        job.seconds_before = now

    def _end(self, job: Job, result: Result | None) -> None:
        job.grown = result.size if result else 0
        if result and (room.fits(job, self.jobs.values()) or not job.waiting):
            job.result = result
            if result.size > room.ROOM / 2:  # its page holds it unseen, until it asks for more
                self.no_file_before = monotonic() + BETWEEN_JOBS
            if not job.is_forgotten:
                self.cache.put(job.key, result._replace(seconds=job.seconds))
        elif result:
            job.is_set_back = True
        if job.result or job.error or not job.waiting:
            del self.jobs[job.key]
            job.done.set()
        else:
            job.grown, job.share, job.seconds, job.is_started = 0, 0.0, 0.0, False
        self._give_turn()


def measured(value: Any) -> Result:
    return Result(value, memory.size_of(value))
