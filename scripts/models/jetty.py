"""A 14 m timber jetty that runs from the shore at z = 0 toward -z."""

from itertools import pairwise

from . import fittings
from . import materials as m
from .materials import Material
from .mesh import Mesh
from .vectors import SIDES, Array, array, sag, spaced

DECK = 0.7
PLANKS = 56
EDGE = m.DRIFTWOOD.tinted("plank_edge", (0.32, 0.27, 0.22))
SHADES = (
    m.DRIFTWOOD,
    m.DRIFTWOOD.tinted("bleached", (0.86, 0.81, 0.73)),
    m.DRIFTWOOD.tinted("stained", (0.68, 0.59, 0.49)),
)


def build() -> Mesh:
    mesh = Mesh()
    for z in spaced(-0.125, -13.875, PLANKS):
        ends = array([(s * 1.1, DECK - 0.025, z) for s in SIDES])
        ends += mesh.random.uniform(-1, 1, (2, 3)) * (0.04, 0.006, 0.007)
        shade = SHADES[mesh.random.integers(len(SHADES))]
        _plank(mesh, shade, ends, mesh.random.uniform(0.21, 0.235))
    bents = spaced(-0.5, -13.7, 6)
    for z in bents:
        mesh.beam(m.OAK, (-1.25, 0.37, z + 0.16), (1.25, 0.37, z + 0.16), (0.1, 0.2), 0.015)
        for side in SIDES:
            _pile(mesh, side * 1.1, z)
            brace = [(side * 1.2, 0.3, z + side * 0.16), (-side * 1.2, -1.5, z + side * 0.16)]
            mesh.tube(m.PILE, brace, 0.065, 5)
    for x in (-0.92, 0, 0.92):
        mesh.beam(m.OAK, (x, 0.555, 0), (x, 0.555, -13.95), (0.12, 0.18))
    for a, b in pairwise(bents):
        mesh.tube(m.ROPE, sag((-1.1, 1.35, a), (-1.1, 1.35, b), 0.25), 0.02)
    for z in (-7.1, -9.7, -12.4):
        fittings.cleat(mesh, m.IRON, (0.9, DECK, z), 0.32)
    fittings.ladder(mesh, m.IRON, (0.2, DECK, -14), 2.1)
    fittings.coil(mesh, (0.5, DECK, -11.9), 0.3)
    fittings.lifebuoy(mesh, (-0.92, 1.15, -13.7), 90, 0.26)
    fittings.barrel(mesh, (-0.6, DECK, -3.8))
    return mesh


def _plank(mesh: Mesh, face: Material, ends: Array, width: float) -> None:
    """The edges are dark, to stand in for the shade between planks."""
    mesh.beam(EDGE, ends[0], ends[1], (width, 0.044))
    corners = [
        ends[i] + array((0, 0.025, s * (width / 2 - 0.006))) for i, s in ((0, 1), (1, 1), (1, -1), (0, -1))
    ]
    mesh.polygon(face, corners, array(corners)[:, [0, 2]] / face.tile + mesh.random.uniform(0, 1, 2))


def _pile(mesh: Mesh, x: float, z: float) -> None:
    top = (1.55 if x < 0 else 1.05) + mesh.random.uniform(-0.06, 0.12)
    with mesh.at((x, 0, z), mesh.random.uniform(0, 360), mesh.random.uniform(0, 1.5)):
        mesh.lathe(m.PILE, (0, 0, 0), [(0.14, -4), (0.12, top - 0.03), (0.09, top)], 9)
        mesh.lathe(m.DRIFTWOOD, (0, 0, 0), [(0.09, top), (0, top)], 9)
        if x < 0:
            mesh.lathe(m.ROPE, (0, 0, 0), [(0.12, 1.29), (0.145, 1.35), (0.12, 1.41)], 9)
