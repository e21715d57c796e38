"""A 30 m lighthouse with its keeper's cottage."""

import math

from . import building, fittings
from . import materials as m
from .mesh import Mesh
from .vectors import spaced

ORIGIN = (0, 0, 0)
GALLERY = 23.6


def _radius(y: float) -> float:
    """The tower's concave taper."""
    return 2.15 + 1.5 * math.pow(1 - y / 24, 1.5)


def _circle(radius: float, y: float, count: int) -> list[tuple[float, float, float]]:
    return [(radius * math.sin(a), y, radius * math.cos(a)) for a in spaced(0, math.tau, count + 1)]


def build() -> Mesh:
    mesh = Mesh()
    mesh.lathe(m.MASONRY, ORIGIN, [(6.2, -5), (5.2, 0.1)], 24)
    mesh.lathe(m.GRANITE, ORIGIN, [(5.2, 0.1), (5.4, 0.1), (5.4, 0.35), (5.25, 0.5), (3.5, 0.5)], 24)
    mesh.lathe(m.MASONRY, ORIGIN, [(3.85, 0.5), (3.65, 2), (3.4, 2.2)], 24)
    mesh.lathe(m.TOWER, ORIGIN, [(_radius(y), y) for y in spaced(2, 23, 8)], 28)
    with mesh.at((0, 0.5, -3.4)):
        mesh.block(m.PLASTER, (0, 0, 0), (2.3, 3.2, 1.8))
        mesh.polygon(m.PLASTER, [(1.15, 3.2, -0.9), (-1.15, 3.2, -0.9), (0, 4, -0.9)])
        building.roof(mesh, m.SLATE, m.WHITE, (1.4, 3.1, 1.15), 0.95, 3)
        building.door(mesh, (0, 0.15, -0.9), m.TEAL)
    for level, y in enumerate((6.2, 10.4, 14.6, 18.8)):
        for yaw in (0, 180) if level % 2 == 0 else (90, 270):
            with mesh.at(ORIGIN, yaw):
                building.window(mesh, (0, y, 0.01 - _radius(y)), (0.7, 1.3), (level + yaw // 180) % 2 == 0)
    _gallery(mesh)
    _lantern(mesh)
    with mesh.at((7.6, 0.3, 0.8), 90):
        _cottage(mesh)
    return mesh


def _gallery(mesh: Mesh) -> None:
    mesh.lathe(
        m.WHITE, (0, GALLERY, 0), [(2.15, -1.5), (2.35, -0.7), (2.8, -0.3), (3.5, -0.3), (3.5, 0), (0, 0)], 24
    )
    for yaw in spaced(0, 330, 12):
        with mesh.at((0, GALLERY, 0), yaw):
            mesh.beam(m.WHITE, (0, -1.5, 2.1), (0, -0.35, 3.2), (0.24, 0.3))
    fittings.railing(mesh, m.IRON, _circle(3.35, GALLERY, 24), 1.1, 0.04)


def _lantern(mesh: Mesh) -> None:
    with mesh.at((0, GALLERY, 0)):
        mesh.lathe(m.RED, ORIGIN, [(1.85, 0), (1.85, 1.25), (2.05, 1.35), (2.05, 1.45), (0, 1.45)], 16)
        # Props are opaque, so the glazing itself gives the light.
        mesh.lathe(m.BEACON, ORIGIN, [(1.74, 1.45), (1.74, 3.9)], 12)
        low, high = _circle(1.8, 1.45, 12), _circle(1.8, 3.9, 12)
        for i in range(12):
            mesh.tube(m.IRON, [low[i], high[i]], 0.08)
            mesh.tube(m.IRON, [low[i + i % 2], high[i + 1 - i % 2]], 0.045, 3)
        mesh.tube(m.IRON, _circle(1.8, 2.65, 12), 0.06, 3)
        dome = [
            (0, 3.85),
            (2.15, 3.85),
            (2.15, 4),
            (1.85, 4.1),
            (1.6, 4.7),
            (1, 5.2),
            (0.3, 5.45),
            (0.22, 5.7),
        ]
        mesh.lathe(m.RED, ORIGIN, dome, 16)
        mesh.lathe(m.BRASS, ORIGIN, [(0.15, 5.65), (0.34, 5.8), (0.34, 6), (0.05, 6.2), (0.02, 6.9)], 8)


def _cottage(mesh: Mesh) -> None:
    mesh.block(m.MASONRY, (0, -5.3, 0.3), (7.2, 5.3, 9.8), 0.15, 0.6)
    building.gabled(mesh, m.PLASTER, m.SLATE, (5.4, 3.3, 8.4), 2.2)
    building.chimney(mesh, (0, 4.8, 3.2), 1.8)
    for yaw in (90, 270):
        with mesh.at(ORIGIN, yaw):
            for x in (-2.4, 2.4):
                building.window(mesh, (x, 1.2, -2.7), (1, 1.3), True, m.TEAL)
            if yaw == 270:
                building.door(mesh, (0, 0.15, -2.7), m.TEAL)
    with mesh.at(ORIGIN, 180):
        building.window(mesh, (0, 1.2, -4.2), (1.2, 1.3), True, m.TEAL)
        building.window(mesh, (0, 3.6, -4.2), (0.6, 0.8), False)
