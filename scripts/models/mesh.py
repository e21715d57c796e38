"""A mesh that grows by primitives: polygons, grids, sweeps, lathes and bevelled beams."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from .materials import Material
from .vectors import UP, Array, Point, Points, across, area_normal, array, cross, length, spaced, unit

Profile = Sequence[tuple[float, float]]


class Mesh:
    """Triangles by material. A corner is a position, a normal and a map coordinate."""

    def __init__(self) -> None:
        self.parts: dict[Material, list[Array]] = {}
        self.random = np.random.default_rng(1)
        self._turn = array(np.eye(3))
        self._origin = array([0, 0, 0])

    @property
    def triangles(self) -> int:
        return sum(len(part) for part in self.parts.values())

    def bounds(self) -> tuple[Array, Array]:
        positions = np.concatenate([t[:, :3] for part in self.parts.values() for t in part])
        return positions.min(axis=0), positions.max(axis=0)

    @contextmanager
    def at(self, origin: Point, yaw: float = 0, pitch: float = 0) -> Iterator[None]:
        """Builds in a moved frame. A yaw of 90 turns -z to -x; a pitch of 90 turns +y to +z."""
        saved = self._turn, self._origin
        cy, sy = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        cp, sp = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
        yawing = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        pitching = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        self._origin = self._origin + self._turn @ array(origin)
        self._turn = self._turn @ yawing @ pitching
        yield
        self._turn, self._origin = saved

    def triangle(self, material: Material, positions: Array, normals: Array, uvs: Array) -> None:
        face = cross(positions[1] - positions[0], positions[2] - positions[0])
        if length(face) < 1e-7:
            return
        normals = np.where(np.linalg.norm(normals, axis=1, keepdims=True) < 0.5, unit(face), normals)
        corners = np.hstack([positions @ self._turn.T + self._origin, normals @ self._turn.T, uvs])
        # Two-sided shading flips normals by the winding, so the two have to agree.
        self.parts.setdefault(material, []).append(corners if face @ normals.sum(0) > 0 else corners[::-1])

    def polygon(
        self, material: Material, corners: Points, uvs: Points | None = None, normals: Array | None = None
    ) -> None:
        """A convex face, mapped upright unless `uvs` says otherwise."""
        points = array(corners)
        normal = unit(area_normal(points))
        if uvs is None:
            side = across(normal)
            height = points @ cross(normal, side) - (material.foot or 0)
            uvs = np.stack([points @ side, height], axis=1) / material.tile
        if normals is None:
            normals = np.tile(normal, (len(points), 1))
        for i in range(1, len(points) - 1):
            fan = [0, i, i + 1]
            self.triangle(material, points[fan], normals[fan], array(uvs)[fan])

    def grid(
        self, material: Material, rows: Sequence[Points] | Array, uvs: Sequence[Points] | Array | None = None
    ) -> None:
        """A smooth sheet. u runs from row to row and v along each; its front is u cross v."""
        points = array(rows)
        normals = unit(cross(_tangents(points), _tangents(points.swapaxes(0, 1)).swapaxes(0, 1)))
        if uvs is None:
            u = _distances(points).mean(axis=1, keepdims=True) + np.zeros(points.shape[:2])
            v = _distances(points.swapaxes(0, 1)).T + self.random.uniform(0, material.tile[1])
            if material.foot is not None:
                v = points[..., 1] - material.foot
            uvs = np.stack([u, v], axis=-1) / material.tile
        mapped = array(uvs)
        for i in range(points.shape[0] - 1):
            for j in range(points.shape[1] - 1):
                for pick in (([i, i + 1, i + 1], [j, j, j + 1]), ([i, i + 1, i], [j, j + 1, j + 1])):
                    self.triangle(material, points[pick], normals[pick], mapped[pick])

    def tube(self, material: Material, path: Points, radius: float | Sequence[float], sides: int = 4) -> None:
        """A round, open-ended sweep; `radius` is one for all or one for each point."""
        points = array(path)
        tangents = _tangents(points)
        side = across(tangents[0])
        rings = []
        for point, tangent, r in zip(points, tangents, np.broadcast_to(radius, len(points)), strict=True):
            side = unit(side - tangent * (side @ tangent))
            up = cross(side, tangent)
            rings.append(
                [point + r * (side * math.cos(a) + up * math.sin(a)) for a in spaced(0, math.tau, sides + 1)]
            )
        self.grid(material, rings)

    def ring(
        self, material: Material, radius: float, thickness: float, steps: int = 10, sides: int = 4
    ) -> None:
        """A level torus about the origin."""
        path = [(radius * math.cos(a), 0, radius * math.sin(a)) for a in spaced(0, math.tau, steps + 1)]
        self.tube(material, path, thickness, sides)

    def lathe(self, material: Material, base: Point, profile: Profile, sides: int = 10) -> None:
        """Turns (radius, y) pairs, bottom first, about y. Corners past 50 degrees stay sharp."""
        steps = unit(np.diff(array(profile), axis=0))
        creases = [i + 1 for i, (a, b) in enumerate(pairwise(steps)) if a @ b < 0.64]
        for start, stop in pairwise([0, *creases, len(profile) - 1]):
            run = profile[start : stop + 1]
            angles = spaced(0, math.tau, sides + 1)
            rows = array([[(r * math.sin(a), y, r * math.cos(a)) for r, y in run] for a in angles]) + array(
                base
            )
            if run[0][1] == run[-1][1] and min(run[0][0], run[-1][0]) == 0:
                self.polygon(material, rows[:-1, 0] if run[0][0] else rows[:0:-1, -1])
                continue
            # A whole number of repeats hides the seam.
            repeats = max(1, round(math.tau * max(r for r, _ in run) / material.tile[0]))
            v = _distances(rows[0]) + run[0][1] if material.foot is None else rows[0, :, 1] - material.foot
            self.grid(
                material, rows, [[(a / math.tau * repeats, h / material.tile[1]) for h in v] for a in angles]
            )

    def beam(
        self, material: Material, a: Point, b: Point, size: tuple[float, float], bevel: float = 0
    ) -> None:
        """A bar of (width, height) with the grain along it, and its long edges chamfered."""
        start, stop = array(a), array(b)
        along = unit(stop - start)
        side = across(along)
        up = cross(along, side)
        w, h = size[0] / 2, size[1] / 2
        half = (
            [(w, bevel - h), (w, h - bevel), (w - bevel, h), (bevel - w, h)] if bevel else [(w, -h), (w, h)]
        )
        section = half + [(-x, -y) for x, y in half]
        ring = array([side * x + up * y for x, y in section])
        u, v = self.random.uniform(0, 4, 2)
        span = length(stop - start)
        for p, q in pairwise([*ring, ring[0]]):
            width = length(q - p)
            uvs = array([(u, v), (u, v + width), (u + span, v + width), (u + span, v)]) / material.tile
            self.polygon(material, [start + p, start + q, stop + q, stop + p], uvs)
            v += width
        self.polygon(material, start + ring[::-1])
        self.polygon(material, stop + ring)

    def prism(self, material: Material, plan: Profile, bottom: float, top: float, bevel: float = 0) -> None:
        """Walls and a lid on a convex (x, z) plan, anticlockwise from above, with a chamfered rim."""
        floor = array([(x, 0, z) for x, z in plan])
        lid = floor - np.sign(floor - floor.mean(axis=0)) * bevel + UP * top
        rings = [floor + UP * bottom, floor + UP * (top - bevel), lid]
        for low, high in pairwise(rings):
            for i in range(len(plan)):
                self.polygon(material, [low[i - 1], low[i], high[i], high[i - 1]])
        self.polygon(material, lid)

    def block(
        self, material: Material, base: Point, size: Point, bevel: float = 0, corner: float = 0
    ) -> None:
        """A block standing on `base`, with its rim and its upright corners chamfered."""
        x, y, z = base
        w, d, c = size[0] / 2, size[2] / 2, corner
        half = [(c - w, d), (w - c, d), (w, d - c), (w, c - d)] if corner else [(-w, d), (w, d)]
        plan = [(x + s * px, z + s * pz) for s in (1, -1) for px, pz in half]
        self.prism(material, plan, y, y + size[1], bevel)

    def panel(self, material: Material, base: Point, width: float, height: float) -> None:
        """An upright rectangle that faces -z."""
        x, y, z = base
        w = width / 2
        self.polygon(material, [(x + w, y, z), (x - w, y, z), (x - w, y + height, z), (x + w, y + height, z)])


def _tangents(points: Array) -> Array:
    """Directions along the first axis, continuous across the seam of a closed loop."""
    steps = unit(array(np.diff(points, axis=0)))
    closed = np.allclose(points[0], points[-1])
    first, last = (steps[-1:], steps[:1]) if closed else (steps[:1], steps[-1:])
    return unit(np.concatenate([first, steps]) + np.concatenate([steps, last]))


def _distances(points: Array) -> Array:
    steps = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=-1)
    return array(steps.cumsum(axis=0))
