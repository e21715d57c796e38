"""The palette. Most maps are pale, so that one map serves many colours."""

from dataclasses import dataclass, replace

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    name: str
    colour: Colour = (1, 1, 1)
    shininess: float = 12
    maps: str | None = None
    normals: str | None = None
    glow: Colour = (0, 0, 0)
    #: Metres that one repeat of the maps covers.
    tile: tuple[float, float] = (1, 1)
    #: Set where the map shows weathering by height: the y of its lower edge.
    foot: float | None = None

    def tinted(self, name: str, colour: Colour) -> "Material":
        return replace(self, name=name, colour=colour)


DECK = Material("deck", (0.86, 0.72, 0.54), 25, "planks", "planks", tile=(2.4, 1.0))
BOARDS = DECK.tinted("boards", (0.56, 0.44, 0.33))
VARNISH = Material("varnish", (0.70, 0.40, 0.20), 110, "timber", "timber", tile=(2.0, 0.8))
SPAR = VARNISH.tinted("spar", (0.92, 0.68, 0.40))
DRIFTWOOD = Material("driftwood", (0.78, 0.70, 0.60), 8, "timber", "timber", tile=(1.8, 0.7))
OAK = DRIFTWOOD.tinted("oak", (0.55, 0.44, 0.34))
PILE = Material("pile", (1, 1, 1), 14, "pile", "pile", tile=(0.8, 6.0), foot=-4)

WHITE = Material("white", (0.93, 0.92, 0.87), 60, "paint", tile=(2, 2))
RED = WHITE.tinted("red", (0.72, 0.16, 0.12))
TEAL = WHITE.tinted("teal", (0.15, 0.38, 0.42))
IRON = Material("iron", (1, 1, 1), 70, "iron", "iron", tile=(0.7, 0.7))
BRASS = Material("brass", (0.80, 0.62, 0.26), 160)
ROPE = Material("rope", (0.80, 0.70, 0.52), 4, "rope", "rope", tile=(0.08, 0.1))
TARRED = Material("tarred", (0.14, 0.12, 0.11), 10)

GLASS = Material("glass", (0.2, 0.29, 0.35), 400)
WINDOW = Material("window", (0.3, 0.22, 0.1), 200, glow=(0.8, 0.4, 0.12))
CURTAIN = Material("curtain", (0.45, 0.25, 0.15), 200, glow=(0.3, 0.1, 0.025))
LAMP = Material("lamp", (0.9, 0.8, 0.6), 100, glow=(4.0, 2.7, 1.2))
BEACON = Material("beacon", (0.9, 0.85, 0.7), 100, glow=(6.0, 4.9, 2.8))
PORT_LAMP = Material("port_lamp", (0.5, 0.05, 0.05), 100, glow=(4.0, 0.15, 0.1))
STARBOARD_LAMP = Material("starboard_lamp", (0.05, 0.5, 0.1), 100, glow=(0.1, 3.0, 0.6))

SETTS = Material("setts", (1, 1, 1), 30, "setts", "setts", tile=(2.56, 2.56))
MASONRY = Material("masonry", (1, 1, 1), 10, "masonry", "masonry", tile=(3.2, 3.2))
BRICK = replace(MASONRY, name="brick", colour=(0.95, 0.62, 0.48), tile=(1.2, 1.1))
SEAWALL = Material("seawall", (1, 1, 1), 30, "seawall", "masonry", tile=(4, 5), foot=-5)
GRANITE = Material("granite", (1, 1, 1), 25, "granite", "granite", tile=(1.5, 1.5))
ROCK = Material("rock", (1, 1, 1), 8, "rock", "rock", tile=(2.4, 2.4))
PLASTER = Material("plaster", (0.96, 0.94, 0.88), 6, "plaster", tile=(7, 12), foot=-0.5)
TILES = Material("tiles", (0.80, 0.44, 0.31), 30, "tiles", "tiles", tile=(2.4, 2.4))
SLATE = TILES.tinted("slate", (0.40, 0.44, 0.50))

CLINKER = Material("clinker", (1, 1, 1), 80, "clinker")
PLATING = Material("plating", (1, 1, 1), 50, "plating", "plating", tile=(12.7, 10), foot=-3)
STEEL = Material("steel", (0.93, 0.92, 0.88), 50, "steel", tile=(5, 5))
TOWER = Material("tower", (1, 1, 1), 20, "tower", "tower", tile=(9, 24), foot=0)
SAIL = Material("sail", (1, 1, 1), 4, "sail")
CANVAS = Material("canvas", (1, 1, 1), 4, "canvas")
