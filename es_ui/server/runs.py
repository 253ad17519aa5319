"""The steps from settings to a run, each cached under the settings that it depends on."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import streamlit as st

from es_lab import budget
from es_lab.experiment import Experiment, decide, trace, weight_count
from es_lab.features import Prepared, prepare
from es_lab.settings import NETWORK, RULE, TRAINING, Settings, at_defaults
from es_ui.server.memory import size_of
from es_ui.server.work import cached
from es_ui.widgets import own_data

PORTABLE_BYTES = 10_000_000


def data_key(settings: Settings) -> Hashable:
    return at_defaults(settings, *NETWORK, *TRAINING, *RULE), own_data.key(settings)


def prepared(settings: Settings) -> Prepared:
    return _preparing(settings)()


def experiment(settings: Settings) -> Experiment:
    """The run. The rule is no part of its key, so changing that never retrains."""
    run = later(settings)()
    if run.settings.max_epochs < settings.max_epochs:
        st.info(
            f"With this much data and this model the page trains for {run.settings.max_epochs:,} "
            f"epochs at most, not {settings.max_epochs:,}. `es-lab train` has no such limit."
        )
    return run


def later(settings: Settings) -> Callable[[], Experiment]:
    """Gives the run when it is called, which a download may do long after the page was drawn.

    A button that held the run itself would keep it in memory, beyond the cache's limit.
    """
    return partial(_experiment, settings, data_key(settings), _preparing(settings))


def _preparing(settings: Settings) -> Callable[[], Prepared]:
    """All that it needs of the session is looked up now."""
    key = "data", data_key(settings)
    own, size = own_data.loader(settings), own_data.file_size(settings)
    return lambda: cached(
        key, "Preparing the data", lambda _: prepare(settings, own()), file_size=size
    )


def _experiment(settings: Settings, key: Hashable, get_data: Callable[[], Prepared]) -> Experiment:
    data = get_data()
    epochs = min(settings.max_epochs, budget.epoch_limit(settings, data))
    settings = replace(settings, max_epochs=epochs)
    needed = replace(data.without_feature_map(), test=data.val)  # training needs no test set
    size = size_of(needed) + 8 * epochs * weight_count(settings, data)
    trajectory = cached(
        ("run", at_defaults(settings, *RULE), key),
        "Training",
        partial(trace, settings, needed),
        portable=size < PORTABLE_BYTES,
    )
    return decide(settings, data, trajectory)
