"""A 38 m steam trawler with two masts."""

from . import fittings
from . import materials as m
from .hull import Hull
from .mesh import Mesh
from .vectors import SIDES, UP, array, lerp, sag, spaced

HULL = Hull(38, 7.8, 2.8, (3.7, 2.8, 5.9), 0, (4.5, 3.8), 6, 22)
BULWARK = 0.9
OCHRE = m.STEEL.tinted("ochre", (0.72, 0.56, 0.33))
OXIDE = m.STEEL.tinted("oxide", (0.52, 0.21, 0.16))
RAILS = m.WHITE.tinted("rails", (0.74, 0.72, 0.66))
CABIN = m.Material("cabin", (0.16, 0.15, 0.13), 300, glow=(0.42, 0.2, 0.06))
TEAK = m.VARNISH.tinted("teak", (0.44, 0.29, 0.19))
MAST = m.SPAR.tinted("mast", (0.6, 0.47, 0.34))
SAILCLOTH = m.Material("tanbark", (0.58, 0.33, 0.23), 4, "steel")
WORN_DECK = m.DECK.tinted("worn_deck", (0.6, 0.54, 0.46))


def build() -> Mesh:
    mesh = Mesh()
    _hull(mesh)
    _superstructure(mesh)
    _rig(mesh)
    for z in (-4.6, -10.8):
        y = HULL.top(0.5 - z / 38) - BULWARK
        mesh.block(OXIDE, (0, y - 0.3, z), (2.7, 1.0, 2.6))
        mesh.block(m.BOARDS, (0, y + 0.7, z), (2.9, 0.22, 2.8), 0.1)
    for x, z in ((2.4, -2.4), (2.6, -3.2), (-2.5, -9)):
        fittings.barrel(mesh, (x, HULL.top(0.5 - z / 38) - BULWARK, z))
    capstan = [(0.6, 0), (0.3, 0.3), (0.28, 0.7), (0.5, 0.95), (0, 1.05)]
    mesh.lathe(m.IRON, (0, HULL.top(0.9), -15.2), capstan, 8)
    with mesh.at((-1.2, 2.9, -2.7), 90, 90):
        drum = [(0, 0), (0.6, 0), (0.3, 0.25), (0.3, 2.15), (0.6, 2.4), (0, 2.4)]
        mesh.lathe(m.IRON, (0, 0, 0), drum, 8)
    with mesh.at((0, 4.75, 11.4)):
        lifeboat = Hull(4.8, 1.8, 0.1, (0.85, 0.7, 0.95), 0, (0.5, 0.6), 3, 7)
        lifeboat.skin(mesh, m.STEEL, spaced(0, 1, 4))
        lifeboat.deck(mesh, OXIDE, lifeboat.line(0, 1), 0.3)
    return mesh


def _hull(mesh: Mesh) -> None:
    HULL.skin(mesh, m.PLATING, [0, 0.1, 0.22, 0.38, 0.56, 0.78, 1])
    HULL.deck(mesh, WORN_DECK, HULL.line(BULWARK, 1), 0.04)
    HULL.deck(mesh, WORN_DECK, [HULL.below(t, 0.02) for t in spaced(0.84, 1, 6)], 0.06)
    mesh.polygon(m.STEEL, [HULL.below(0.84, d, s) for d, s in ((1, -1), (1, 1), (0, 1), (0, -1))])
    for side in SIDES:
        mesh.tube(TEAK, HULL.line(0, side), 0.12)
        mesh.tube(OCHRE, HULL.line(BULWARK, side, 0.02), 0.08, 3)
        band = zip(HULL.line(0.5, side, 0.04), HULL.line(0.05, side, 0.04), strict=True)
        mesh.grid(m.STEEL, [pair[::side] for pair in band])
        for start, stop in ((0.84, 0.995), (0.003, 0.16)):
            feet = [HULL.below(start + (stop - start) * t**1.4, 0, side) for t in spaced(0, 1, 6)]
            fittings.railing(mesh, RAILS, feet, 0.9, 0.04)
        for t in (0.24, 0.3, 0.36, 0.42, 0.48, 0.66, 0.72):
            fittings.porthole(
                mesh,
                HULL.below(t, 1.45, side, 0.06),
                -90 * side,
                0.15,
                CABIN if t in (0.3, 0.48) else m.GLASS,
            )
        for t in spaced(0.2, 0.76, 8):
            port = ((-0.011, 0.86), (0.011, 0.86), (0.011, 0.58), (-0.011, 0.58))
            mesh.polygon(m.TARRED, [HULL.below(t + dt, drop, side, 0.07) for dt, drop in port[::-side]])
        hawse = HULL.below(0.92, 1.2, side, 0.12)
        crown = HULL.below(0.92, 2.7, side, 0.15)
        mesh.tube(m.IRON, [hawse, crown], 0.1)
        flukes = [
            HULL.below(0.92 - 0.02 * side * s, 2.75 - 0.6 * s * s, side, 0.16) for s in spaced(-1, 1, 5)
        ]
        mesh.tube(m.IRON, flukes, [0.02, 0.13, 0.11, 0.13, 0.02])


def _superstructure(mesh: Mesh) -> None:
    mesh.block(m.STEEL, (0, 1.8, 6), (4.8, 2.7, 15), 0, 0.6)
    mesh.block(WORN_DECK, (0, 4.5, 6), (5.5, 0.16, 15.6), 0.04, 0.7)
    mesh.block(TEAK, (0, 4.66, 0.9), (3.9, 1.15, 3.6), 0, 0.5)
    mesh.block(m.STEEL, (0, 5.81, 0.9), (3.8, 1.25, 3.5), 0, 0.5)
    mesh.block(OXIDE, (0, 7.06, 0.9), (4.5, 0.24, 4.2), 0.16, 0.6)
    for yaw, reach in ((0, 1.77), (90, 1.92), (180, 1.77), (270, 1.92)):
        with mesh.at((0, 5.98, 0.9), yaw):
            for x in (-0.86, 0, 0.86):
                mesh.panel(TEAK, (x, -0.07, -reach), 0.8, 0.94)
                mesh.panel(m.GLASS if yaw == 180 else CABIN, (x, 0, -reach - 0.02), 0.64, 0.8)
    for side in SIDES:
        feet = [(0, -1.65), (2.1, -1.65), *((2.62, z) for z in spaced(-1, 13, 8)), (2.1, 13.65), (0, 13.65)]
        fittings.railing(mesh, RAILS, [(x * side, 4.66, z) for x, z in feet], 0.95, 0.035)
        for z in (0.5, 2.5, 6.5, 8.5, 11.5):
            fittings.porthole(mesh, (2.42 * side, 3.7, z), -90 * side, 0.2, CABIN)
        mesh.block(TEAK, (2.4 * side, 2.1, 4.5), (0.12, 2, 0.85))
        fittings.lifebuoy(mesh, (2.72 * side, 5.15, 4), 90, 0.36)
        mesh.block(m.STARBOARD_LAMP if side > 0 else m.PORT_LAMP, (2 * side, 7.3, 0.4), (0.22, 0.28, 0.3))
        cowl = [(1.6 * side, y, z) for y, z in ((4.6, 7.6), (6.2, 7.6), (6.65, 7.4), (6.8, 6.95))]
        mesh.tube(OCHRE, cowl, [0.2, 0.2, 0.3, 0.44], 7)
    with mesh.at((0, 4.6, 5.2), 0, 6):
        mesh.lathe(OCHRE, (0, 0, 0), [(1.2, 0), (0.95, 0.4), (0.95, 3.6)], 14)
        mesh.lathe(OXIDE, (0, 0, 0), [(0.95, 3.6), (0.95, 4.5)], 14)
        mesh.lathe(m.TARRED, (0, 0, 0), [(0.95, 4.5), (0.95, 5.3), (1.05, 5.5), (0.8, 5.5), (0.8, 4.6)], 14)
        mesh.tube(m.BRASS, [(0, 0, -1.1), (0, 5, -1.1)], 0.07)


def _rig(mesh: Mesh) -> None:
    fore, mizzen = (
        (array((0, 2.3, -7.6)), array((0, 19, -6.6))),
        (array((0, 2.3, 14.2)), array((0, 16, 15.1))),
    )
    for (foot, head), t in ((fore, 0.665), (mizzen, 0.1)):
        mesh.tube(MAST, [foot, lerp(foot, head, 0.7), head], [0.27, 0.2, 0.07], 7)
        hounds = lerp(foot, head, 0.72)
        mesh.tube(MAST, [hounds + array((x, 0.4, 0)) for x in (-2.3, 0, 2.3)], [0.05, 0.11, 0.05])
        mesh.lathe(
            m.LAMP, lerp(foot, head, 0.85) - array((0, 0, 0.3)), [(0, 0), (0.2, 0.1), (0.2, 0.4), (0, 0.5)], 6
        )
        for side in SIDES:
            plates = [HULL.below(t + offset, 0, side) for offset in (-0.025, 0, 0.025)]
            for plate in plates:
                mesh.tube(m.TARRED, [plate, hounds], 0.035, 3)
            for share in spaced(0.07, 0.77, 10):
                mesh.tube(
                    m.TARRED, [lerp(plates[0], hounds, share), lerp(plates[2], hounds, share)], 0.022, 3
                )
            mesh.tube(m.TARRED, [head, hounds + array((2.2 * side, 0.4, 0)), plates[0]], 0.025, 3)
    stem, derrick = HULL.point(1, 1), array((0, 9.5, -1.6))
    mesh.tube(MAST, [lerp(*fore, 0.15), derrick], [0.15, 0.1], 5)
    for a, b, drop in (
        (stem, fore[1], 0.2),
        (stem, lerp(*fore, 0.72), 0.1),
        (fore[1], mizzen[1], 1.2),
        (derrick, lerp(*fore, 0.72), 0),
    ):
        mesh.tube(m.TARRED, sag(a, b, drop), 0.032, 3)
    # A tan riding sail keeps her head to the wind.
    tack, clew, peak = lerp(*mizzen, 0.3), array((0.5, 6.7, 19.2)), lerp(*mizzen, 0.82)
    mesh.tube(MAST, [tack, clew], 0.1, 5)
    steps = spaced(0, 1, 5)
    belly = array((6, 0, 0))
    rows = [
        [lerp(lerp(tack, clew, u), peak, v) + belly * u * (1 - u) * v * (1 - v) + UP * 0.1 for v in steps]
        for u in steps
    ]
    mesh.grid(SAILCLOTH, rows, [[(u, v) for v in steps] for u in steps])
