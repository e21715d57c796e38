"""Tiling fields that the maps are painted from. Row 0 is the bottom of a map."""

from dataclasses import dataclass

import numpy as np

from .vectors import Array, Point, array


class Canvas:
    def __init__(self, size: int, seed: int) -> None:
        self.size = size
        self.random = np.random.default_rng(seed)
        steps = (np.arange(size) + 0.5) / size
        self.u, self.v = (array(axis) for axis in np.meshgrid(steps, steps))

    def noise(self, across: float, up: float | None = None, roughness: float = 1.5) -> Array:
        """Noise of unit variance whose largest features repeat about `across` and `up` times."""
        fu = np.fft.rfftfreq(self.size, 1 / self.size)[None, :] / across
        fv = np.fft.fftfreq(self.size, 1 / self.size)[:, None] / (up or across)
        spectrum = np.fft.rfft2(self.random.normal(size=self.u.shape)) / (1 + fu**2 + fv**2) ** (
            roughness / 1.5
        )
        field = np.fft.irfft2(spectrum)
        return array((field - field.mean()) / field.std())

    def courses(
        self, rows: int, columns: int, rounding: float, wobble: float, regular: bool = False
    ) -> "Courses":
        """Rows of blocks of uneven length. `rounding` and `wobble` are shares of the map."""
        row = (self.v * rows).astype(int)
        dv = (0.5 - np.abs(self.v * rows % 1 - 0.5)) / rows
        du, local, index = np.zeros_like(dv), np.zeros_like(dv), np.zeros_like(row)
        for r in range(rows):
            widths = np.ones(columns) if regular else self.random.uniform(0.6, 1.4, columns)
            joints = np.concatenate([[0], widths.cumsum()]) / widths.sum()
            here = row == r
            u = (self.u[here] + (r / 2 / columns if regular else self.random.uniform())) % 1
            cell = np.searchsorted(joints, u, side="right") - 1
            du[here] = np.minimum(u - joints[cell], joints[cell + 1] - u)
            local[here] = (u - joints[cell]) / (joints[cell + 1] - joints[cell]) - 0.5
            index[here] = r * columns + cell
        edge = rounding - np.hypot(np.maximum(rounding - du, 0), np.maximum(rounding - dv, 0))
        traits = self.random.uniform(-1, 1, (rows * columns, 5))[index]
        inset = np.abs(self.noise(columns * 2, roughness=2)) * wobble
        return Courses(edge - inset, local, self.v * rows % 1 - 0.5, np.moveaxis(traits, -1, 0))

    def cells(self, count: int, warp: float) -> tuple[Array, Array]:
        """Warped Voronoi cells: the distance to the nearest border, and a tilted facet for each."""
        u, v = self.u + self.noise(4) * warp, self.v + self.noise(4) * warp
        first, second, facet = np.full_like(u, 9), np.full_like(u, 9), np.zeros_like(u)
        for x, y, a, b in self.random.uniform(-0.5, 0.5, (count, 4)):
            du, dv = (u - x) % 1 - 0.5, (v - y) % 1 - 0.5
            distance = np.hypot(du * 0.65, dv)
            facet = np.where(distance < first, du * a + dv * b, facet)
            second = np.minimum(second, np.maximum(first, distance))
            first = np.minimum(first, distance)
        return second - first, facet


@dataclass(frozen=True)
class Courses:
    #: Distance from the joint, up to the rounding.
    edge: Array
    #: Place within the block, from -0.5 to 0.5.
    u: Array
    v: Array
    #: Five random numbers from -1 to 1 for each block.
    traits: Array


def shade(colour: Point, amount: Array) -> Array:
    return array(array(colour) * amount[..., None])


def mix(base: Array, over: Point, cover: Array) -> Array:
    return array(base + (array(over) - base) * np.clip(cover, 0, 1)[..., None])
