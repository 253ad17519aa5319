"""The most that one run may take on a shared server.

Work is counted, not timed, so that a link gives the same run on every machine. The count only
caps a run: it has no say in whose turn it is.
"""

from math import ceil

from es_lab.experiment import layer_sizes, weight_count
from es_lab.features import Prepared
from es_lab.settings import Settings

MAX_WEIGHTS = 6_100_000  # kept at once, over all epochs: 49 MB
# The unit of work is one row meeting one weight in a matrix product, about 0.1 ns on one core.
MAX_WORK = 120_000_000_000
UNIT_WORK = 60  # a unit's output for one row: an exp or a tanh costs as much as many products
UPDATE_WORK = 10  # changing one weight, which cannot use the fast matrix routines
CALL_WORK = 100_000  # Python's own time for one layer in one step, however small they are


def epoch_work(settings: Settings, data: Prepared) -> int:
    weights, units = weight_count(settings, data), layer_sizes(settings, data)[1:]
    rows = len(data.train.y)
    steps = ceil(rows / (settings.batch_size or rows))
    row_work = weights + UNIT_WORK * sum(units)
    step_work = UPDATE_WORK * weights + CALL_WORK * len(units)
    return (rows + len(data.val.y)) * row_work + steps * step_work


def epoch_limit(settings: Settings, data: Prepared) -> int:
    """The most epochs that the page trains this model on this data."""
    by_memory = MAX_WEIGHTS // weight_count(settings, data) - 1
    return max(1, min(MAX_WORK // epoch_work(settings, data), by_memory))
