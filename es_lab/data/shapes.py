"""Points in the plane. Each shape takes (count, classes, overlap, rng) and returns (x, y)."""

import numpy as np
from numpy.random import RandomState
from sklearn.datasets import make_blobs, make_circles, make_moons

from es_core.checks import Floats
from es_lab.data.dataset import Dataset, Part
from es_lab.data.loading import added_points
from es_lab.settings import Settings, applies

TEST_POINTS = 2000


def on_circle(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(count: int, classes: int, overlap: float, rng: RandomState) -> Part:
    radius = np.sqrt(3) / np.sin(np.pi / classes)  # keeps neighbours equally far apart
    centres = on_circle(radius, 2 * np.pi * np.arange(classes) / classes)
    spread = 0.3 + 2.4 * overlap
    return Part(*make_blobs(count, centers=centres, cluster_std=spread, random_state=rng))


def moons(count: int, classes: int, overlap: float, rng: RandomState) -> Part:
    return Part(*make_moons(count, noise=0.03 + 0.7 * overlap, random_state=rng))


def circles(count: int, classes: int, overlap: float, rng: RandomState) -> Part:
    return Part(*make_circles(count, noise=0.02 + 0.45 * overlap, factor=0.4, random_state=rng))


def spirals(count: int, classes: int, overlap: float, rng: RandomState) -> Part:
    arm, along = np.arange(count) % classes, rng.uniform(0.1, 1, count)
    points = on_circle(along, 2 * np.pi * arm / classes + 5 * along)
    return Part(rng.normal(points, (0.02 + 0.6 * overlap) / classes), arm)


def xor(count: int, classes: int, overlap: float, rng: RandomState) -> Part:
    corner = rng.choice([-1, 1], size=(count, 2))
    return Part(rng.normal(corner, 0.15 + 1.1 * overlap), (corner.prod(axis=1) < 0).astype(np.intp))


MAKERS = {maker.__name__: maker for maker in (blobs, moons, circles, spirals, xor)}


def shapes(settings: Settings) -> Dataset:
    classes = settings.classes if applies("classes", settings) else 2

    def draw(stream: int, count: int) -> Part:
        # Each set has a random stream of its own, so that resizing one leaves the others alone.
        # RandomState, because NumPy promises that its streams never change, and links rely on it.
        rng = RandomState([settings.seed, stream])
        x, y = MAKERS[settings.data](count + -count % classes, classes, settings.overlap, rng)
        kept = rng.permutation(len(y))[:count]
        wrong = rng.random(count) < settings.label_noise
        return Part(x[kept], (y[kept] + wrong * rng.randint(1, classes, count)) % classes)

    sizes = settings.n_train, settings.n_val, TEST_POINTS
    train, val, test = (draw(stream, count) for stream, count in enumerate(sizes))
    added = added_points(settings, classes, inputs=2)
    train = Part(np.vstack([train.x, added.x]), np.concatenate([train.y, added.y]))
    names = tuple(map(str, range(classes)))
    return Dataset(train, val, test, names, ("x1", "x2"), sum(sizes) + len(added.y))
