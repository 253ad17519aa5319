"""Which jobs there is memory for. No one has to guess how much a job needs.

Half-done jobs hold memory. Of the large ones, the first in line may grow freely, and the rest
share ROOM. One that does not fit is set back: it starts again when it is first in line.

Reading a large file takes much memory at once, with no report on which to set the job back, so
its room is found beforehand.
"""

from collections.abc import Iterable

from es_ui.server import memory
from es_ui.server.cache import Cache
from es_ui.server.jobs import SMALL, Job

ROOM = 60_000_000  # bytes
# The server's whole memory. With what can then come between two reports, it stays under 690 MB.
MOST_BEFORE_A_FILE, MOST_IN_A_RUN = 500_000_000, 590_000_000


def line_of(jobs: Iterable[Job]) -> list[Job]:
    """The large jobs, in the order in which their visitors asked."""
    large = [job for job in jobs if job.waiting and (job.is_set_back or job.size() > SMALL)]
    return sorted(large, key=Job.began)


def fits(job: Job, jobs: Iterable[Job]) -> bool:
    if job.grown <= SMALL or job.is_portable:  # setting it back would free little
        return True
    if not job.waiting:
        return False
    first, *others = line_of(jobs)
    return job is first or sum(other.size() for other in others) <= ROOM


def may_run(job: Job, line: list[Job], running: list[Job]) -> bool:
    if job.waits_for_room() and job is not line[0]:
        return False
    if not job.reads_large_file:
        return True
    ahead = sum(other.size() for other in line if other.began() < job.began())
    return ahead <= ROOM / 2 and not any(other.reads_large_file for other in running)


def clear_for_half_done(jobs: Iterable[Job], cache: Cache) -> None:
    """Drop old results as jobs grow, and more if the server as a whole is short of memory."""
    cache.leave_room(sum(job.grown for job in jobs))
    may_be_short = cache.can_shrink() and memory.in_use() > MOST_BEFORE_A_FILE  # quick to find
    if may_be_short and (excess := memory.in_use_with_helpers() - MOST_IN_A_RUN) > 0:
        cache.leave_room(cache.unused() + excess)
        memory.release()


def clear_for_a_file(cache: Cache) -> None:
    """Drop old results if memory is short. Their room stays free until `cache.lent` is reset."""
    for_pages = int(cache.small.currsize)  # a class needs about as much again as its runs take
    spare = MOST_BEFORE_A_FILE - memory.in_use_with_helpers() - for_pages
    cache.lent = max(0, cache.unused() - spare)
    cache.leave_room(0)
    memory.release()
