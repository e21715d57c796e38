"""Array types and the little vector algebra that the generators share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Point = Sequence[float] | Array
Points = Sequence[Point] | Array

UP = np.array([0.0, 1.0, 0.0])
SIDES = (-1, 1)


def array(values: ArrayLike | Points | Sequence[Points]) -> Array:
    return np.array(values, dtype=np.float64)


def unit(vectors: Array) -> Array:
    return array(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def cross(a: Array, b: Array) -> Array:
    return array(np.cross(a, b))


def length(vector: Array) -> float:
    return float(np.linalg.norm(vector))


def spaced(start: float, stop: float, count: int) -> list[float]:
    return [start + (stop - start) * i / (count - 1) for i in range(count)]


def lerp(a: Point, b: Point, t: float) -> Array:
    return array(a) * (1 - t) + array(b) * t


def smoothstep(start: float, stop: float, x: Array) -> Array:
    t = np.clip((x - start) / (stop - start), 0, 1)
    return array(t * t * (3 - 2 * t))


def across(direction: Array) -> Array:
    """A level unit vector at right angles to `direction`."""
    side = cross(UP, direction)
    return unit(side) if length(side) > 1e-4 else array([1, 0, 0])


def area_normal(corners: Array) -> Array:
    """A polygon's normal, as long as twice its area."""
    return array(cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0))


def sag(a: Point, b: Point, drop: float, count: int = 6) -> list[Array]:
    """A line hanging between two points."""
    return [lerp(a, b, t) - UP * drop * 4 * t * (1 - t) for t in spaced(0, 1, count)]
