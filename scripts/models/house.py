"""A terrace of four gabled harbour houses, 28 m along x, facing -z."""

from dataclasses import dataclass

from . import building, fittings
from . import materials as m
from .materials import Material
from .mesh import Mesh
from .vectors import SIDES


@dataclass(frozen=True)
class House:
    width: float
    depth: float
    storeys: int
    rise: float
    wall: Material
    tiles: Material
    paint: Material


STOREY = 2.75
TERRACE = (
    House(7.2, 8.4, 2, 3.4, m.PLASTER.tinted("ochre_wash", (0.92, 0.72, 0.40)), m.TILES, m.TEAL),
    House(6.4, 9.0, 3, 3.3, m.PLASTER.tinted("red_wash", (0.70, 0.33, 0.26)), m.SLATE, m.TEAL),
    House(7.6, 8.0, 2, 4.0, m.PLASTER, m.TILES, m.RED),
    House(6.8, 8.7, 3, 2.8, m.PLASTER.tinted("blue_wash", (0.48, 0.62, 0.70)), m.TILES, m.RED),
)


def build() -> Mesh:
    mesh = Mesh()
    x = -14.0
    for index, house in enumerate(TERRACE):
        with mesh.at((x + house.width / 2, 0, 0)):
            _house(mesh, house, index)
        x += house.width
    for side in SIDES:
        with mesh.at((14 * side, 0, 0), -90 * side):
            for x, y in ((-1.9, 1.2), (1.9, 1.2), (-1.9, 3.9), (1.9, 3.9)):
                building.window(mesh, (x, y, 0), (0.95, 1.35), x * (y - 2) > 0)
    return mesh


def _house(mesh: Mesh, house: House, index: int) -> None:
    height = house.storeys * STOREY + 0.5
    front, bay = -house.depth / 2, house.width * 0.3
    building.gabled(mesh, house.wall, house.tiles, (house.width, height, house.depth), house.rise)
    building.chimney(mesh, (1.1 * (-1) ** index, height + house.rise - 1.9, index - 2), 2.7)
    entrance = (0, 1, 0, -1)[index]
    for storey in range(house.storeys):
        y = 1.15 + storey * STOREY
        for column in (-1, 0, 1):
            if storey == 0 and column == entrance:
                building.door(mesh, (column * bay, 0.2, front), house.paint)
                continue
            shutters = house.paint if index % 2 == 0 else None
            building.window(
                mesh, (column * bay, y, front), (0.95, 1.45), mesh.random.uniform() < 0.34, shutters
            )
    building.window(mesh, (0, height + 0.4, front), (0.8, 1.1), index % 2 == 1)
    half = house.width / 2
    mesh.beam(m.WHITE, (-half, 3.25, front), (half, 3.25, front), (0.16, 0.16), 0.03)
    pipe = [(half - 0.2, y, front - 0.13) for y in (0, height - 0.1)]
    mesh.tube(m.IRON, pipe, 0.05, 5)
    if index % 2:
        peak = height + house.rise - 1
        mesh.beam(m.OAK, (0, peak, front), (0, peak, front - 1.1), (0.16, 0.2))
    else:
        fittings.bracket(mesh, m.IRON, (1.05, 3.15, front), 0, 0.5, 0.02)
        fittings.lantern(mesh, (1.05, 2.65, front - 0.5), 0.3)
    with mesh.at((0, 0, 0), 180):
        for column in SIDES:
            for y in (1.15, 1.15 + STOREY):
                building.window(
                    mesh, (column * bay * 0.8, y, front), (0.95, 1.45), mesh.random.uniform() < 0.3
                )
