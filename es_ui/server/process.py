"""What the server changes about its process. Nothing happens until `set_up` is called."""

import gc
import os
import time
from threading import Lock, Thread

from threadpoolctl import threadpool_limits

from es_ui.server import files, internals, memory, work

TIDY_EVERY = 10  # seconds
_once = Lock()


def set_up() -> None:
    """Every page calls this, as any may be the first. Only the first call does anything."""
    if not _once.acquire(blocking=False):
        return
    # The cores are for the visitors. SciPy brings a BLAS of its own, which loads later and reads
    # the environment; the call is for NumPy's, which has loaded already.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", OMP_NUM_THREADS="1")
    threadpool_limits(1, "blas")
    memory.tune_allocator()
    Thread(target=_keep_tidy, daemon=True).start()


def _keep_tidy() -> None:
    while True:
        time.sleep(TIDY_EVERY)
        tidy()


def tidy() -> None:
    """Let go of closed tabs, removed files and old results, even if no one else comes."""
    if internals.end_expired_sessions():
        gc.collect()  # a session refers to itself
    while files.gone:
        work.forget(files.gone.pop())
    work.results.expire()
    work.results.set_aside = internals.published_bytes()  # each open player's frames
    work.results.leave_room(0)
    memory.release()
