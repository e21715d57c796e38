"""A paved stone quay, 60 m by 24 m, whose top is the plane y = 0."""

from dataclasses import replace
from itertools import pairwise

from . import fittings
from . import materials as m
from .mesh import Mesh
from .vectors import SIDES, sag, spaced

HALF = 30
DEPTH = 24
COPING = 0.72
LAMPS = (-21, -7, 7, 21)


def build() -> Mesh:
    mesh = Mesh()
    _paving(mesh)
    _walls(mesh)
    x: float
    for x in LAMPS:
        _street_lamp(mesh, x)
    for x in (-10.5, -3, 3, 10.5):
        profile = [
            (0.26, 0),
            (0.25, 0.05),
            (0.17, 0.1),
            (0.14, 0.36),
            (0.17, 0.44),
            (0.24, 0.49),
            (0.23, 0.56),
            (0.13, 0.62),
            (0, 0.63),
        ]
        mesh.lathe(m.IRON, (x, 0, 0.45), profile, 16)
    fittings.coil(mesh, (3.7, 0, 0.9), 0.34)
    for side in SIDES:
        posts = spaced(13 * side, 29 * side, 6)
        for x in posts:
            profile = [(0.1, 0), (0.06, 0.15), (0.045, 0.86), (0.085, 0.94), (0.07, 1.01), (0, 1.05)]
            mesh.lathe(m.IRON, (x, 0, 0.36), profile, 6)
        for y in (0.45, 0.82):
            for a, b in pairwise(posts):
                mesh.tube(m.IRON, sag((a, y, 0.36), (b, y, 0.36), 0.22), 0.018, 3)
    for x in (-15, -6, 6, 15):
        with mesh.at((x, -0.65, -0.02), 0, 82):
            mesh.ring(m.IRON, 0.15, 0.025, 8, 3)
    fittings.ladder(mesh, m.IRON, (-0.9, 0, 0), 3.3)
    for base in ((8.4, 0, 2.3), (9.05, 0, 2.6), (-12.4, 0, 3)):
        fittings.barrel(mesh, base)
    fittings.crate(mesh, (10.2, 0, 2.9), 15, 0.9)
    fittings.crate(mesh, (10.25, 0.9, 2.9), 40, 0.6)
    fittings.crate(mesh, (-13.5, 0, 3.2), -12, 0.8)
    return mesh


def _paving(mesh: Mesh) -> None:
    """Strips of four courses, each picked and slid along at random to hide the repeat."""
    strip = m.SETTS.tile[1] / 4
    span = 2 * HALF / m.SETTS.tile[0]
    z = COPING
    while z < DEPTH:
        far = min(z + strip, DEPTH)
        u, v = mesh.random.uniform(), int(mesh.random.integers(16)) / 16
        top = v + (far - z) / m.SETTS.tile[1]
        corners = [(-HALF, 0, far), (HALF, 0, far), (HALF, 0, z), (-HALF, 0, z)]
        mesh.polygon(m.SETTS, corners, [(u, v), (u + span, v), (u + span, top), (u, top)])
        z = far


def _walls(mesh: Mesh) -> None:
    plan = [(-HALF, DEPTH), (HALF, DEPTH), (HALF, 0.06), (-HALF, 0.06)]
    for (x0, z0), (x1, z1) in pairwise([*plan, plan[0]]):
        top = -0.04 if max(z0, z1) < COPING else 0
        mesh.polygon(m.SEAWALL, [(x0, -5, z0), (x1, -5, z1), (x1, top, z1), (x0, top, z0)])
    mortar = COPING + 0.02
    mesh.polygon(
        m.TARRED, [(-HALF, -0.02, mortar), (HALF, -0.02, mortar), (HALF, -0.02, 0.05), (-HALF, -0.02, 0.05)]
    )
    joints = [x + (mesh.random.uniform(-0.25, 0.25) if abs(x) < HALF else 0) for x in spaced(-HALF, HALF, 41)]
    shades = (m.GRANITE, m.GRANITE.tinted("warm_granite", (0.9, 0.86, 0.8)))
    for a, b in pairwise(joints):
        mesh.block(
            shades[mesh.random.integers(2)],
            ((a + b) / 2, -0.38, COPING / 2),
            (b - a - 0.008, 0.38, COPING),
            0.022,
        )
    for x in spaced(-27, 27, 7):
        # The pile map has its waterline at y = 0; lower it to the wall's tide mark.
        fender = [(0.16, -5), (0.15, -0.16), (0.1, -0.1), (0, -0.1)]
        mesh.lathe(replace(m.PILE, foot=-5.1), (x + 1.2, 0, -0.1), fender, 7)


def _street_lamp(mesh: Mesh, x: float) -> None:
    with mesh.at((x, 0, 1.6)):
        column = [
            (0.22, 0),
            (0.2, 0.14),
            (0.14, 0.22),
            (0.12, 0.85),
            (0.15, 0.92),
            (0.075, 1.05),
            (0.045, 3.25),
            (0.09, 3.33),
            (0.04, 3.5),
        ]
        mesh.lathe(m.IRON, (0, 0, 0), column, 8)
        mesh.tube(m.IRON, [(-0.36, 3.15, 0), (0.36, 3.15, 0)], 0.02)
        fittings.lantern(mesh, (0, 3.55, 0), 0.5)
