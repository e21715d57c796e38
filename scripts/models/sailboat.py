"""A 7 m gaff sloop in picture-book colours."""

import math

from . import fittings
from . import materials as m
from .hull import Hull
from .materials import Material
from .mesh import Mesh
from .vectors import SIDES, Points, array, lerp, sag, spaced

HULL = Hull(6.4, 2.7, 0.5, (1.1, 0.8, 1.5), 0.6, (0.6, 1.3), 3.2, 14)
SCARLET = Material("scarlet", (0.88, 0.17, 0.13), 60)
MAST_Z = -0.8


def build() -> Mesh:
    mesh = Mesh()
    HULL.skin(mesh, SCARLET, spaced(0, 1, 8))
    HULL.stern(mesh, SCARLET)
    HULL.deck(mesh, m.DECK, HULL.line(0.16, 1), 0.05)
    for side in SIDES:
        mesh.tube(m.WHITE, HULL.line(0, side), 0.075, 5)
        stripe = zip(HULL.line(0.36, side, 0.015), HULL.line(0.26, side, 0.015), strict=True)
        mesh.grid(m.WHITE, [pair[::side] for pair in stripe])
        for z in (-0.15, 0.55):
            fittings.porthole(mesh, (side * 0.7, 1.04, z), -90 * side, 0.1, m.GLASS)
        for t in (0.52, 0.6):
            mesh.tube(m.ROPE, [HULL.below(t, 0, side), (0, 6.6, MAST_Z)], 0.014, 3)
    mesh.beam(m.WHITE, HULL.point(0, 1, -1, 0.09), HULL.point(0, 1, 1, 0.09), (0.17, 0.17), 0.04)
    mesh.tube(m.WHITE, [HULL.point(1, h) for h in spaced(0, 1, 7)], 0.07, 5)
    mesh.block(m.WHITE, (0, 0.6, 0.2), (1.4, 0.68, 1.7), 0, 0.22)
    mesh.block(m.TEAL, (0, 1.28, 0.2), (1.56, 0.13, 1.86), 0.09, 0.26)
    mesh.block(m.VARNISH, (0, 0.68, 1.05), (0.55, 0.56, 0.05))
    mesh.beam(m.VARNISH, (0, -0.5, 3.0), (0, 1.2, 3.32), (0.07, 0.34), 0.02)
    mesh.tube(m.SPAR, [(0, 1.2, 3.35), (0, 1.36, 2.8), (0, 1.32, 2.1)], [0.05, 0.04, 0.03], 5)
    fittings.lifebuoy(mesh, (0.5, 1.0, 1.12), 0, 0.17)
    fittings.coil(mesh, (-0.45, 0.8, 1.9), 0.26)
    _rig(mesh)
    return mesh


def _rig(mesh: Mesh) -> None:
    tack, clew = (0, 1.85, MAST_Z + 0.08), (1.15, 2.05, 2.9)
    throat, peak = (0, 5.7, MAST_Z + 0.08), (1.1, 7.3, 1.7)
    hounds, sprit, jib_clew = (0, 6.7, MAST_Z), (0, 1.7, -3.9), (0.85, 1.9, -1.05)
    mesh.tube(m.SPAR, [(0, 0.7, MAST_Z), (0, 5, MAST_Z), (0, 7.9, MAST_Z)], [0.1, 0.085, 0.045], 8)
    mesh.lathe(m.BRASS, (0, 7.88, MAST_Z), [(0, 0), (0.08, 0.05), (0.08, 0.13), (0, 0.18)], 6)
    for a, b in ((tack, clew), (throat, peak), ((0, 1.25, -2.2), sprit)):
        mesh.tube(m.SPAR, [a, lerp(a, b, 1.04), lerp(a, b, 1.05)], [0.07, 0.05, 0], 6)
    _sail(mesh, m.SAIL, [tack, clew, throat, peak], 0.95, 13)
    head = lerp(hounds, sprit, 0.07)
    _sail(mesh, m.CANVAS, [lerp(sprit, hounds, 0.04), jib_clew, head, head], 0.7, 10)
    for y in spaced(2.3, 5.4, 5):
        with mesh.at((0, y, MAST_Z)):
            mesh.ring(m.ROPE, 0.11, 0.018, 6, 3)
    lines: list[Points] = [
        [hounds, sprit, HULL.point(1, 0.4)],
        [(0, 7.5, MAST_Z), lerp(throat, peak, 0.7)],
        sag(clew, (0, 1.0, 2.9), 0.05, 3),
        sag(jib_clew, HULL.below(0.35, 0), 0.15),
    ]
    for line in lines:
        mesh.tube(m.ROPE, line, 0.014, 3)
    pennant = [
        [(0.5 * u + 0.12 * math.sin(u * 9), 7.66 + s * 0.19 * (1 - u), MAST_Z + 1.3 * u) for s in SIDES]
        for u in spaced(0, 1, 9)
    ]
    mesh.grid(SCARLET, pennant)


def _sail(mesh: Mesh, material: Material, corners: Points, belly: float, count: int) -> None:
    """`corners` are the tack, clew, throat and peak."""
    tack, clew, throat, peak = corners
    steps = spaced(0, 1, count)

    def point(u: float, v: float) -> list[float]:
        flat = lerp(lerp(tack, clew, u), lerp(throat, peak, u), v)
        fill = math.sin(math.pi * 0.88 * u**0.8) * math.sin(math.pi * v) ** 0.8
        return [float(c) for c in flat + array((1, 0, -0.25)) * belly * fill]

    mesh.grid(
        material, [[point(u, v) for v in steps] for u in steps], [[(u, v) for v in steps] for u in steps]
    )
