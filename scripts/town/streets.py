"""The town's features, with OpenStreetMap's tags, in the valley's `s` and `t`."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from .valley import BRIDGE, HALF_WIDTH, Point

Tags = dict[str, str | float]

CROSS_STREETS = (-218.0, -140.0, -62.0, BRIDGE, 88.0, 158.0, 228.0)
LONG_STREETS = (27.5, 88.0, 146.0, 204.0)
# From a street's middle to the houses.
SETBACK = 6.4


@dataclass
class Feature:
    kind: str
    lines: list[list[Point]]
    tags: Tags


def line(start: Point, end: Point, step: float = 26.0) -> list[Point]:
    """With enough points to follow the river's bends."""
    count = max(round(abs(end[0] - start[0]) / step), 1)
    shares = (index / count for index in range(count + 1))
    return [(start[0] + (end[0] - start[0]) * it, start[1] + (end[1] - start[1]) * it) for it in shares]


def ring(s: Point, t: Point) -> list[Point]:
    return [*line((s[0], t[0]), (s[1], t[0])), *line((s[1], t[1]), (s[0], t[1])), (s[0], t[0])]


def area(s: Point, t: Point, **tags: str | float) -> Feature:
    return Feature("Polygon", [ring(s, t)], tags)


def way(points: list[Point], **tags: str | float) -> Feature:
    return Feature("LineString", [points], tags)


def house(s: Point, t: Point, storeys: int, kind: str) -> Feature:
    return Feature("Polygon", [ring(s, t)], {"building": kind, "building:levels": storeys})


def plots(start: float, end: float, width: float, dice: random.Random) -> list[Point]:
    widths = [dice.uniform(0.75, 1.35) for _ in range(max(round((end - start) / width), 1))]
    ends = [start + (end - start) * it / sum(widths) for it in itertools.accumulate(widths, initial=0.0)]
    return list(itertools.pairwise(ends))


def terraces(s: Point, t: Point, storeys: int, dice: random.Random) -> Iterator[Feature]:
    """Houses wall to wall around a yard."""

    def terraced(s: Point, t: Point) -> Feature:
        count = max(storeys + dice.choice((-1, 0, 0, 0, 1)), 2)
        return house(s, t, count, "apartments" if count > 2 else "terrace")

    depth = 10.0
    for plot in plots(*s, 9.5, dice):
        yield terraced(plot, (t[0], t[0] + depth + dice.uniform(0, 2.5)))
        yield terraced(plot, (t[1] - depth - dice.uniform(0, 2.5), t[1]))
    for plot in plots(t[0] + depth, t[1] - depth, 9.0, dice):
        yield terraced((s[0], s[0] + dice.uniform(9, 11)), plot)
        yield terraced((s[1] - dice.uniform(9, 11), s[1]), plot)
    yield area((s[0] + 14, s[1] - 14), (t[0] + 15, t[1] - 15), leisure="garden")
    middle = (dice.uniform(s[0] + 20, s[1] - 20), (t[0] + t[1]) / 2)
    yield Feature("Point", [[middle]], {"natural": "tree"})


def villas(s: Point, t: Point, dice: random.Random) -> Iterator[Feature]:
    """Two rows of houses in gardens, some with a wing or a garage."""
    for (west, east), (front, inward) in itertools.product(plots(*s, 19, dice), ((t[0], 1), (t[1], -1))):
        width, depth = min(dice.uniform(9, 13), east - west - 4), dice.uniform(7.5, 9.5)
        a, b = west + 1.5, west + 1.5 + width
        near = front + inward * dice.uniform(2, 5)
        far, wing = near + inward * depth, near + inward * (depth + 4.5)
        home = house((a, b), (near, far), dice.choice((1, 2, 2)), "house")
        if dice.random() < 0.35:
            home.lines = [[(a, near), (b, near), (b, far), (a + 6, far), (a + 6, wing), (a, wing), (a, near)]]
        yield home
        if east - b > 4.5:
            yield area((b + 0.8, b + 4.2), (near + inward * 2, near + inward * 8), building="garage")
            yield way(
                [(b + 2.5, front - inward * 3), (b + 2.5, near + inward * 2)], highway="footway", width=3
            )


def market(s: Point, t: Point) -> Iterator[Feature]:
    """A square with a church."""
    west, north = s[0] + 10, t[0] + 5
    yield area((s[0] - 3, s[1] + 3), (t[0] - 3, t[1] + 3), amenity="marketplace")
    nave: Tags = {"building": "church", "height": 20, "roof:shape": "gabled"}
    tower: Tags = {"building": "church", "height": 41, "roof:shape": "pyramidal", "roof:height": 15}
    stone: Tags = {"building:colour": "#bcb096", "roof:colour": "#565a60"}
    yield Feature("Polygon", [ring((west + 8, west + 42), (north, north + 15))], nave | stone)
    yield Feature("Polygon", [ring((west, west + 8), (north + 3.5, north + 11.5))], tower | stone)
    yield way(line((s[0] + 3, t[1] - 4), (s[1] - 3, t[1] - 4)), natural="tree_row", height=8)


def wood(middle: Point, dice: random.Random) -> Feature:
    turns = [(math.tau * it / 28, dice.uniform(0.82, 1.1)) for it in range(28)]
    outline = [(middle[0] + 190 * r * math.cos(a), middle[1] + 125 * r * math.sin(a)) for a, r in turns]
    return Feature("Polygon", [[*outline, outline[0]]], {"natural": "wood"})


def block(column: int, row: int, side: int, dice: random.Random) -> Iterator[Feature]:
    s = (CROSS_STREETS[column] + SETBACK, CROSS_STREETS[column + 1] - SETBACK)
    near, far = side * (LONG_STREETS[row] + SETBACK), side * (LONG_STREETS[row + 1] - SETBACK)
    t = (min(near, far), max(near, far))
    from_middle = abs(column - 2.5) + 1.3 * row + (0.5 if side > 0 else 0)
    if (column, row, side) == (2, 1, -1):
        yield from market(s, t)
    elif (column, row, side) == (3, 1, 1):
        yard = ring((s[0] + 14, s[1] - 14), (t[0] + 13, t[1] - 13))
        tags: Tags = {"building": "school", "building:levels": 3, "roof:shape": "hipped"}
        yield Feature("Polygon", [ring(s, t), yard], tags)
    elif (column, row, side) == (5, 0, 1):
        yield area((s[0] + 2, s[1] - 2), (t[0] + 24, t[1]), building="supermarket", height=6.5)
        yield area((s[0] - 2, s[1] + 2), (t[0] + 1, t[0] + 19), amenity="parking")
    elif (column, row, side) == (5, 0, -1):
        yield area((s[0], s[0] + 24), (t[0] + 4, t[1] - 2), building="warehouse", height=8)
        yield area((s[0] + 31, s[1]), (t[0], t[0] + 22), building="industrial", height=6)
        yield area((s[0] + 28, s[1]), (t[0] + 26, t[1]), amenity="parking")
    elif from_middle < 3.1:
        yield from terraces(s, t, 4 if from_middle < 1.1 else 3 if from_middle < 2.4 else 2, dice)
    else:
        yield from villas(s, t, dice)


def roads(side: int) -> Iterator[Feature]:
    for t, (west, east) in itertools.product(LONG_STREETS, itertools.pairwise(CROSS_STREETS)):
        yield way(line((west, side * t), (east, side * t)), highway="residential", width=7.6)
    for s, (near, far) in itertools.product(CROSS_STREETS, itertools.pairwise(LONG_STREETS)):
        kind, width = ("tertiary", 8.4) if s == BRIDGE else ("residential", 7.6)
        yield way([(s, side * near), (s, side * far)], highway=kind, width=width)
        if abs(s) < 100 and near < 100:
            crossing = [(s - 5, side * (far - 7)), (s + 5, side * (far - 7))]
            yield way(crossing, highway="footway", footway="crossing")
    uphill = [(BRIDGE + side * 70 * (1 - math.cos(it / 4)), side * (204 + 22.0 * it)) for it in range(11)]
    yield way([(BRIDGE, side * 19.0), (BRIDGE, side * LONG_STREETS[0])], highway="tertiary", width=8.4)
    yield way(uphill, highway="tertiary", width=7)
    yield way(line((-232, side * 21.0), (240, side * 21.0)), highway="pedestrian", width=6)
    for west, east in ((-205.0, -25.0), (50.0, 215.0)) if side < 0 else ():
        yield way(line((west, side * 22.0), (east, side * 22.0), 14), natural="tree_row", height=6.5)


def features() -> Iterator[Feature]:
    dice = random.Random(7)
    yield way([(BRIDGE, -19.0), (BRIDGE, 19.0)], highway="tertiary", width=8.4, bridge="yes")
    yield area((-640, 640), (-HALF_WIDTH - 1, HALF_WIDTH + 1), natural="water")
    for side in (-1, 1):
        yield from roads(side)
        for column, row in itertools.product(range(len(CROSS_STREETS) - 1), range(len(LONG_STREETS) - 1)):
            yield from block(column, row, side, dice)
        for middle in (-500.0, 510.0):
            yield wood((middle, side * 160.0), dice)
