"""A 6 m clinker motor launch."""

from . import fittings
from . import materials as m
from .hull import Hull
from .mesh import Mesh
from .vectors import SIDES, UP, array, spaced

HULL = Hull(6, 2.15, 0.32, (0.72, 0.62, 1.08), 0.68, (0.2, 0.75), 4.2, 13)
STRAKES = 8
FLOOR = 0.17


def build() -> Mesh:
    mesh = Mesh()
    _planking(mesh)
    _cockpit(mesh)
    with mesh.at((0, 0, -0.75)):
        _wheelhouse(mesh)
    for side in SIDES:
        for t in (0.2, 0.47):
            top = HULL.below(t, 0, side, 0.1)
            fender = [(0, -0.52), (0.07, -0.47), (0.08, -0.24), (0.02, -0.15)]
            mesh.lathe(m.TEAL, top, fender, 6)
            mesh.tube(
                m.ROPE,
                [top - UP * 0.17, top + array((-0.02 * side, 0.04, 0)), HULL.below(t, -0.04, side, -0.1)],
                0.012,
                3,
            )
        fittings.cleat(mesh, m.BRASS, HULL.below(0.05, -0.01, side, -0.16), 0.2)
    fittings.cleat(mesh, m.BRASS, (0, HULL.top(0.92) + 0.02, -2.5), 0.26)
    fittings.coil(mesh, (0.1, HULL.top(0.82) + 0.06, -1.9), 0.22)
    mesh.tube(m.SPAR, [(0, 0.7, 2.9), (0, 1.6, 3.12)], 0.014)
    flag = [
        [(0.05 * (-1) ** i * u, y - 0.14 * u, 2.73 + y / 4.1 + 0.42 * u) for y in (1.3, 1.58)]
        for i, u in enumerate(spaced(0, 1, 5))
    ]
    mesh.grid(m.RED, flag)
    return mesh


def _planking(mesh: Mesh) -> None:
    for side in SIDES:
        for strake in range(STRAKES):
            low, high = strake / STRAKES, (strake + 1) / STRAKES
            face = [
                [HULL.point(t, low, side, 0.022), HULL.point(t, high, side)][::side] for t in HULL.stations
            ]
            mesh.grid(m.CLINKER, face, [[(t, low + 0.004), (t, high - 0.004)][::side] for t in HULL.stations])
            if strake > 1:
                lap = [
                    [HULL.point(t, low, side), HULL.point(t, low, side, 0.022)][::side] for t in HULL.stations
                ]
                mesh.grid(m.CLINKER, lap, [[(t, low - 0.008)] * 2 for t in HULL.stations])
        mesh.tube(m.VARNISH, HULL.line(0, side, 0.02), 0.042, 5)
        inner, outer = HULL.line(-0.02, side, -0.13), HULL.line(-0.02, side)
        mesh.grid(m.VARNISH, [[a, b][::side] for a, b in zip(outer, inner, strict=True)])
    HULL.stern(mesh, m.VARNISH)
    stem = [HULL.point(1, h) for h in spaced(0, 1, 7)]
    mesh.tube(
        m.VARNISH,
        [*stem, stem[-1] + array((0, 0.16, -0.03)), stem[-1] + array((0, 0.18, -0.03))],
        [0.05] * 8 + [0],
        5,
    )
    mesh.beam(m.VARNISH, (0, -0.35, 2.95), (0, 0.5, 3.05), (0.05, 0.22))


def _cockpit(mesh: Mesh) -> None:
    HULL.deck(mesh, m.BOARDS, [HULL.below(t, HULL.top(t) - FLOOR, 1, -0.01) for t in HULL.stations], 0)
    HULL.deck(mesh, m.DECK, [HULL.below(t, -0.005) for t in spaced(0.7, 1, 7)], 0.1)
    HULL.deck(mesh, m.DECK, [HULL.below(t, -0.005) for t in (0, 0.09)], 0.06)
    for side in SIDES:
        rows = [
            [HULL.below(t, (HULL.top(t) - FLOOR) * d, side, -0.03) for d in (0, 0.5, 1)][::side]
            for t in spaced(0.01, 0.72, 8)
        ]
        mesh.grid(m.SPAR, rows)
        for t in spaced(0.12, 0.54, 7):
            mesh.tube(
                m.VARNISH,
                [HULL.below(t, (HULL.top(t) - FLOOR) * d, side, -0.045) for d in (0.03, 0.5, 1)],
                0.025,
                3,
            )
    for t in (0.13, 0.3, 0.47):
        mesh.beam(
            m.VARNISH, HULL.below(t, 0.16, -1, -0.04), HULL.below(t, 0.16, 1, -0.04), (0.3, 0.045), 0.012
        )
    depth = HULL.top(0.7) - FLOOR
    mesh.polygon(
        m.VARNISH, [HULL.below(0.7, d, s, -0.02) for d, s in ((depth, -1), (depth, 1), (0, 1), (0, -1))]
    )
    mesh.beam(m.VARNISH, HULL.below(0, 0, -1), HULL.below(0, 0, 1), (0.09, 0.1), 0.02)
    mesh.block(m.VARNISH, (0, FLOOR + 0.36, 0.68), (0.56, 0.04, 0.68), 0.015, 0.05)
    mesh.block(m.TEAL, (0, FLOOR, 0.68), (0.5, 0.36, 0.62), 0, 0.05)


def _wheelhouse(mesh: Mesh) -> None:
    # The corner posts, from the open back around the front, each as (foot, head).
    plan = [(0.72, 0.55), (0.7, -0.35), (0.36, -0.66), (-0.36, -0.66), (-0.7, -0.35), (-0.72, 0.55)]
    posts = [(array((x, 1.12, z)), array((x * 0.93, 1.72, z * 0.85 + 0.08))) for x, z in plan]
    for i, (foot, head) in enumerate(posts):
        mesh.tube(m.VARNISH, [foot - UP * 0.95, foot, head], 0.04)
        if i:
            last_foot, last_head = posts[i - 1]
            mesh.polygon(m.WHITE, [last_foot - UP * 0.95, foot - UP * 0.95, foot, last_foot])
            mesh.polygon(m.GLASS, [last_foot, foot, head, last_head])
            mesh.beam(m.VARNISH, last_foot, foot, (0.06, 0.08))
            mesh.beam(m.VARNISH, last_head - UP * 0.03, head - UP * 0.03, (0.05, 0.12))
    outline = ((0.85, 0.76), (-0.38, 0.76), (-0.7, 0.46))
    rows = [[(w * s, 1.74 + 0.11 * (1 - s * s) * w, z) for s in spaced(1, -1, 7)] for z, w in outline]
    mesh.grid(m.TEAL, rows)
    mesh.tube(m.WHITE, [*rows[0], rows[1][-1], *rows[2][::-1], rows[1][0], rows[0][0]], 0.028)
    mesh.tube(m.SPAR, [(0, 1.8, 0), (0, 2.4, 0.05)], [0.025, 0.015])
    mesh.lathe(m.BRASS, (0, 2.36, 0.05), [(0, 0), (0.045, 0.02), (0.045, 0.1), (0, 0.14)], 6)
    with mesh.at((0, 1.87, 0.42), 0, 90):
        fittings.lifebuoy(mesh, (0, 0, 0), 0, 0.23)
    with mesh.at((0.2, 1.15, -0.3), 0, 75):
        mesh.ring(m.SPAR, 0.17, 0.018, 8, 3)
        for yaw in (0, 60, 120):
            with mesh.at((0, 0, 0), yaw):
                mesh.tube(m.BRASS, [(-0.22, 0, 0), (0.22, 0, 0)], 0.01, 3)
