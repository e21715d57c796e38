"""An open harbour shelter, 6 m along x by 4 m."""

from . import building, fittings
from . import materials as m
from .mesh import Mesh
from .vectors import SIDES, spaced

PLATE = 2.6
RISE = 1.35


def build() -> Mesh:
    mesh = Mesh()
    for side in SIDES:
        z = side * 1.8
        mesh.beam(m.OAK, (-3.2, PLATE, z), (3.2, PLATE, z), (0.16, 0.2), 0.02)
        for x in (-2.8, 0, 2.8):
            _post(mesh, x, z)
        for x in spaced(-2.8, 2.8, 9):
            mesh.beam(m.OAK, (x, PLATE - 0.17, side * 2.3), (x, PLATE + RISE - 0.2, 0), (0.07, 0.12))
        for x in spaced(-3.2, 3.2, 33):
            # A sawtooth valance, as on a railway platform.
            tooth = [(0.095, 0), (0.095, -0.2), (0, -0.3), (-0.095, -0.2), (-0.095, 0)]
            mesh.polygon(m.WHITE, [(x + dx, PLATE - 0.1 + dy, side * 2.33) for dx, dy in tooth[::-side]])
    for x in (-2.8, 0, 2.8):
        mesh.beam(m.OAK, (x, PLATE + 0.02, -1.95), (x, PLATE + 0.02, 1.95), (0.14, 0.18), 0.02)
        mesh.beam(m.OAK, (x, PLATE, 0), (x, PLATE + RISE - 0.2, 0), (0.12, 0.12))
        for side in SIDES:
            mesh.beam(m.OAK, (x, PLATE + 0.12, 0), (x, PLATE + 0.62, side * 0.9), (0.08, 0.09))
    with mesh.at((0, 0, 0), 90):
        building.roof(mesh, m.TILES, m.WHITE, (2.35, PLATE - 0.08, 3.35), RISE, 9)
    for x in (-1.4, 1.4):
        with mesh.at((x, 0, 1.35)):
            _bench(mesh)
    mesh.tube(m.IRON, [(0, PLATE, 0), (0, 2.4, 0)], 0.012)
    fittings.lantern(mesh, (0, 1.95, 0), 0.3)
    fittings.lifebuoy(mesh, (2.8, 1.45, -1.93), 0, 0.26)
    mesh.tube(m.IRON, [(2.8, 1.62, -1.8), (2.8, 1.63, -2), (2.8, 1.72, -2.03)], 0.012)
    return mesh


def _post(mesh: Mesh, x: float, z: float) -> None:
    mesh.block(m.GRANITE, (x, -0.2, z), (0.38, 0.34, 0.38), 0.035)
    column = [(0.14, 0.14), (0.1, 0.26), (0.095, 0.75), (0.12, 0.8), (0.068, 0.9), (0.055, 2.3), (0.13, 2.5)]
    mesh.lathe(m.TEAL, (x, 0, z), column, 8)
    for yaw in [0 if z > 0 else 180] + [90] * (x >= 0) + [270] * (x <= 0):
        fittings.bracket(mesh, m.TEAL, (x, PLATE - 0.09, z), yaw, 0.62, 0.028)


def _bench(mesh: Mesh) -> None:
    for y, z in ((0.45, -0.2), (0.44, -0.07), (0.44, 0.06)):
        mesh.beam(m.VARNISH, (-1, y, z), (1, y, z), (0.11, 0.035))
    for y, z in ((0.58, 0.17), (0.71, 0.2), (0.84, 0.23)):
        mesh.beam(m.VARNISH, (-1, y, z), (1, y, z), (0.035, 0.1))
    for x in (-0.9, 0.9):
        mesh.tube(m.IRON, [(x, 0, 0.3), (x, 0.42, 0.17), (x, 0.9, 0.28)], 0.025)
        mesh.tube(
            m.IRON,
            [(x, 0, -0.27), (x, 0.42, -0.22), (x, 0.6, -0.26), (x, 0.66, -0.15), (x, 0.64, 0.22)],
            0.025,
        )
        mesh.tube(m.IRON, [(x, 0.41, -0.22), (x, 0.41, 0.17)], 0.025)
