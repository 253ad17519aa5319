"""From settings to a data set."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from es_lab.data.dataset import Dataset, OwnData, Part, Table
from es_lab.data.points import read_points
from es_lab.errors import InputError
from es_lab.settings import Settings, applies


def load(settings: Settings, own: OwnData = None) -> Dataset:
    """The data set that the settings name. `own` is the visitor's table or text."""
    source = settings.source
    # Imported on demand, because scikit-learn and pandas are slow to load.
    loader = getattr(import_module(f"es_lab.data.{source.module}"), source.module)
    if source.own == "table" and not isinstance(own, Table):
        raise InputError("Choose a table to train on.")
    dataset = loader(settings, own) if source.own else loader(settings)
    if settings.wrong_labels and applies("wrong_labels", settings):
        return with_wrong_labels(dataset, settings.wrong_labels, settings.seed)
    return dataset


def added_points(settings: Settings, classes: int, inputs: int) -> Part:
    """The training points that the visitor has added, but for those of classes that are gone."""
    listed = read_points(settings.points) if applies("points", settings) else []
    used = [point for point in listed if point.label < classes]
    x = np.reshape([point[:2] for point in used], (-1, inputs))
    return Part(x, np.array([point.label for point in used], int))


def with_wrong_labels(dataset: Dataset, share: float, seed: int) -> Dataset:
    """That share of the training rows gets another class. Validation and test stay true."""
    rng, classes = np.random.RandomState([seed, 3]), len(dataset.classes)
    x, y = dataset.train.x, dataset.train.y.copy()
    rows = rng.permutation(len(y))[: round(share * len(y))]
    y[rows] = (y + rng.randint(1, classes, len(y)))[rows] % classes
    note = f"{len(rows):,} of the {len(y):,} training labels were made wrong on purpose."
    return replace(dataset, train=Part(x, y), notes=(*dataset.notes, note))
