"""What is known of a piece of work, and of the visitors who wait for it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Condition, Event
from time import monotonic
from typing import Any

from es_core.history import Progress
from es_ui.server.cache import Result

TRIAL = 0.02  # seconds of work, after which a job's pace tells its length
SHORT = 0.1  # jobs with less left, and those not yet tried, are served as they came
SMALL = 6_000_000  # bytes that any job or result may hold
KEPT_UNWANTED = 2.0  # seconds for which a job is only paused, in case the next rerun wants it too


@dataclass(eq=False)
class Request:
    """All the work for one action of one visitor. It may be many jobs."""

    began: float = field(default_factory=monotonic)
    held: dict[Hashable, int] = field(default_factory=dict)  # the size of each result so far
    is_answered: bool = False  # the visitor has a result to look at, and the rest only refines it

    def large_held(self) -> int:
        return sum(size for size in self.held.values() if size > SMALL)


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[Progress], Any]
    turn: Condition
    is_portable: bool
    reads_large_file: bool
    waiting: list[Request] = field(default_factory=list)
    done: Event = field(default_factory=Event)
    result: Result | None = None
    error: BaseException | None = None
    share: float = 0.0
    seconds: float = 0.0  # of the processor, since it last started
    length: float = 0.0  # its seconds in all, at the pace that it has reported
    grown: int = 0  # what the server's memory has grown by in this job's turns
    is_started: bool = False
    is_set_back: bool = False
    is_forgotten: bool = False  # its file has gone, so its result must not be cached
    unwanted_since: float = 0.0
    # The clock, this thread's processor time and the server's memory, as its turn began.
    turn_began: float = 0.0
    seconds_before: float = 0.0
    memory_before: int = 0

    def began(self) -> float:
        return min(request.began for request in self.waiting)

    def by_age(self) -> tuple[bool, float]:
        """A place in the line of first come, first served."""
        return min((request.is_answered, request.began) for request in self.waiting)

    def by_work_left(self, holds_others_up: bool) -> tuple[bool, float, float]:
        """A place in the line of shortest first. Equal shares would leave every job half done."""
        is_answered, began = self.by_age()
        return is_answered and not holds_others_up, max(self.length - self.seconds, SHORT), began

    def charge(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > TRIAL:  # without a share, it is taken to be half done
            self.length = self.seconds / (self.share or 0.5)

    def can_move(self) -> bool:
        return self.is_portable and bool(self.waiting) and self.seconds < 2 * TRIAL

    def waits_for_room(self) -> bool:
        return self.is_set_back and not self.is_started

    def is_abandoned(self) -> bool:
        return not self.waiting and monotonic() > self.unwanted_since + KEPT_UNWANTED

    def size(self) -> int:
        """With the large results that its page holds while it waits."""
        return self.grown + max((request.large_held() for request in self.waiting), default=0)
