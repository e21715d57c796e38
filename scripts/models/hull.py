"""The lines of a hull, shared by the three vessels."""

from dataclasses import dataclass

from .materials import Material
from .mesh import Mesh
from .vectors import SIDES, Array, array, spaced


@dataclass(frozen=True)
class Hull:
    """`t` runs from the stern (0) to the stem (1), and `h` from the keel (0) to the sheer (1)."""

    length: float
    beam: float
    draught: float
    #: Height of the sheer at the stern, at its lowest, and at the stem.
    sheer: tuple[float, float, float]
    #: Width of the transom as a share of the beam; 0 gives a round counter.
    transom: float
    #: Overhang of the stern and of the stem.
    rake: tuple[float, float]
    #: Higher is a harder turn of the bilge.
    fullness: float
    steps: int

    @property
    def stations(self) -> list[float]:
        """Closer at the ends, where the plan bends most."""
        return [0.25 * t + 0.75 * t * t * (3 - 2 * t) for t in spaced(0, 1, self.steps + 1)]

    def top(self, t: float) -> float:
        stern, low, stem = self.sheer
        return low + (
            (stern - low) * (1 - t / 0.35) ** 2 if t < 0.35 else (stem - low) * ((t - 0.35) / 0.65) ** 2
        )

    def point(self, t: float, h: float, side: int = 1, out: float = 0) -> Array:
        fore, aft = max(0, (t - 0.45) / 0.55), max(0, 1 - t / 0.45)
        plan = (
            1 - fore**2.7 - (1 - self.transom) * aft**2
            if self.transom
            else (1 - fore**3) * (1 - aft**4) ** 0.5
        )
        # Sections sharpen to a V toward the ends, which gives the bow its flare.
        power = 1.15 + (self.fullness - 1.15) * (1 - fore**1.3) * (1 - 0.55 * aft**2)
        x = self.beam / 2 * plan * (0.92 * (1 - max(1 - h, 0) ** power) + 0.08 * h)
        cutaway = (self.rake[1] * fore**2 - self.rake[0] * aft**2) * (0.55 * (1 - h) + 0.45 * (1 - h) ** 4)
        y = (self.top(t) + self.draught) * h - self.draught
        return array([side * max(x + out, 0), y, self.length * (0.5 - t) + cutaway])

    def below(self, t: float, drop: float, side: int = 1, out: float = 0) -> Array:
        """The point of the skin that lies `drop` under the sheer."""
        return self.point(t, 1 - drop / (self.top(t) + self.draught), side, out)

    def line(self, drop: float, side: int, out: float = 0) -> list[Array]:
        return [self.below(t, drop, side, out) for t in self.stations]

    def skin(self, mesh: Mesh, material: Material, heights: list[float]) -> None:
        for side in SIDES:
            mesh.grid(material, [[self.point(t, h, side) for h in heights[::side]] for t in self.stations])

    def stern(self, mesh: Mesh, material: Material) -> None:
        mesh.grid(material, [[self.point(0, h, side) for h in spaced(0, 1, 8)] for side in SIDES])

    def deck(self, mesh: Mesh, material: Material, edge: list[Array], camber: float) -> None:
        """Spans a line on the starboard side, stern first, with the planks fore and aft."""
        rows = [[(x * s, y + camber * x * (1 - s * s), z) for s in (1, 0.5, -0.5, -1)] for x, y, z in edge]
        mesh.grid(material, rows, array(rows)[..., [2, 0]] / material.tile)
