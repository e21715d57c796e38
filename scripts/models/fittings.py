"""Small things that several models carry."""

import math

from . import materials as m
from .materials import Material
from .mesh import Mesh
from .vectors import SIDES, UP, Point, Points, array, spaced


def railing(mesh: Mesh, material: Material, feet: Points, height: float, radius: float) -> None:
    points = array(feet)
    for foot in points:
        mesh.tube(material, [foot, foot + UP * height], radius, 3)
    mesh.tube(material, points + UP * height, radius * 1.3, 4)
    mesh.tube(material, points + UP * height / 2, radius * 0.8, 3)


def lifebuoy(mesh: Mesh, centre: Point, yaw: float, radius: float = 0.3) -> None:
    with mesh.at(centre, yaw, 90):
        for quarter in range(4):
            for material, start, stop, count in ((m.RED, 0, 0.7, 3), (m.WHITE, 0.7, 1, 2)):
                angles = [(quarter + t) * math.pi / 2 for t in spaced(start - 0.02, stop + 0.02, count)]
                path = [(radius * math.cos(a), 0, radius * math.sin(a)) for a in angles]
                mesh.tube(material, path, radius * 0.24, 5)


def cleat(mesh: Mesh, material: Material, base: Point, size: float) -> None:
    with mesh.at(base):
        horn = [(0, size * y, size * z) for y, z in ((0.36, -0.5), (0.28, -0.2), (0.28, 0.2), (0.36, 0.5))]
        mesh.tube(material, horn, [size * r for r in (0.03, 0.08, 0.08, 0.03)])
        mesh.block(material, (0, 0, 0), (size * 0.12, size * 0.26, size * 0.3))


def coil(mesh: Mesh, base: Point, radius: float) -> None:
    path = []
    for t in spaced(0, 1, 28):
        r, angle = radius * (1 - 0.55 * t), t * 3 * math.tau
        path.append(array(base) + array((r * math.cos(angle), 0.02 + 0.02 * t, r * math.sin(angle))))
    mesh.tube(m.ROPE, path, radius * 0.09, 3)


def lantern(mesh: Mesh, base: Point, size: float) -> None:
    """Four tapering panes under a hood; the panes are `size` tall."""
    with mesh.at(base):
        low, high = size * 0.24, size * 0.42
        for quarter in range(4):
            with mesh.at((0, 0, 0), 90 * quarter):
                mesh.polygon(
                    m.LAMP, [(low, 0, -low), (-low, 0, -low), (-high, size, -high), (high, size, -high)]
                )
                mesh.tube(m.IRON, [(low, 0, low), (high, size, high)], size * 0.04, 3)
                mesh.tube(m.IRON, [(0, 0, low), (0, size, high)], size * 0.018, 3)
        with mesh.at((0, 0, 0), 45):
            hood = [(0, 1), (0.72, 1), (0.2, 1.35), (0.17, 1.5), (0, 1.72)]
            for profile in (hood, [(0, -0.22), (0.4, -0.04), (0.38, 0.04)]):
                mesh.lathe(m.IRON, (0, 0, 0), [(r * size, y * size) for r, y in profile], 4)


def barrel(mesh: Mesh, base: Point) -> None:
    staves = [(0.27, 0), (0.33, 0.28), (0.33, 0.6), (0.27, 0.88)]
    rows = [[(r * math.sin(a), y, r * math.cos(a)) for r, y in staves] for a in spaced(0, math.tau, 11)]
    with mesh.at(base):
        mesh.grid(m.BOARDS, rows, [[(y / 2.4, u) for _, y in staves] for u in spaced(0, 2, 11)])
        mesh.lathe(m.BOARDS, (0, 0, 0), [(0.28, 0.84), (0, 0.84)])
        for hoop in ([(0.287, 0.04), (0.3, 0.1)], [(0.338, 0.28), (0.338, 0.33)]):
            mesh.lathe(m.IRON, (0, 0, 0), hoop)
            mesh.lathe(m.IRON, (0, 0, 0), [(r, 0.88 - y) for r, y in hoop[::-1]])


def crate(mesh: Mesh, base: Point, yaw: float, size: float) -> None:
    half = size / 2
    with mesh.at(base, yaw):
        mesh.block(m.DECK, (0, 0, 0), (size, size, size))
        for quarter in range(4):
            with mesh.at((0, 0, 0), 90 * quarter):
                mesh.block(m.OAK, (half - 0.03, 0, half - 0.03), (0.11, size + 0.015, 0.11))
                mesh.beam(m.OAK, (-half, 0.06, half), (half, size - 0.06, half), (0.03, 0.09))
                for y in (0.045, size - 0.04):
                    mesh.block(m.OAK, (0, y - 0.045, half), (size, 0.09, 0.04))


def porthole(mesh: Mesh, centre: Point, yaw: float, radius: float, glass: Material) -> None:
    with mesh.at(centre, yaw, -90):
        mesh.lathe(m.BRASS, (0, 0, 0), [(radius * 1.45, -radius * 0.5), (radius, radius * 0.2)], 8)
        mesh.lathe(glass, (0, 0, 0), [(radius, radius * 0.2), (0, radius * 0.2)], 8)


def bracket(mesh: Mesh, material: Material, corner: Point, yaw: float, size: float, radius: float) -> None:
    """A curved brace under `corner`, reaching toward -z."""
    with mesh.at(corner, yaw):
        arc = [(0, size * (math.sin(a) - 1), size * (math.cos(a) - 1)) for a in spaced(0, math.pi / 2, 5)]
        mesh.tube(material, arc, radius)


def ladder(mesh: Mesh, material: Material, top: Point, drop: float) -> None:
    """Hangs on a wall that faces -z, with hand hoops that bend back over the edge."""
    with mesh.at(top):
        hoop = [(-drop, -0.1), (0.4, -0.1), (0.58, -0.02), (0.63, 0.13), (0.52, 0.3), (0, 0.36)]
        for side in SIDES:
            mesh.tube(material, [(0.23 * side, y, z) for y, z in hoop], 0.022, 5)
        for y in spaced(-0.1, 0.1 - drop, round(drop / 0.3)):
            mesh.tube(material, [(-0.23, y, -0.1), (0.23, y, -0.1)], 0.016)
