"""Run as `python3 -m scripts.town` from the project's root. It writes `assets/town*`."""

import json
import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from . import streets, valley

ASSETS = Path(__file__).resolve().parents[2] / "assets"
CELL_SIZE = 2


def write_grid(name: str, value: Callable[[float, float], float]) -> None:
    """A deflated TIFF of floats, rounded to 1/128 so that it packs well."""
    xs, zs = (range(-half, half + 1, CELL_SIZE) for half in valley.HALF_SIZE)
    values = (value(*valley.in_valley(x, z)) for z in zs for x in xs)
    rounded = [it if math.isnan(it) else round(it * 128) / 128 for it in values]
    strip = zlib.compress(struct.pack(f"<{len(rounded)}f", *rounded), 9)
    strip += b"\0" * (len(strip) % 2)
    # Width, length, bits, compression, black is zero, the strip's offset, rows and bytes, and floats.
    tags = {
        256: len(xs),
        257: len(zs),
        258: 32,
        259: 8,
        262: 1,
        273: 8,
        278: len(zs),
        279: len(strip),
        339: 3,
    }
    entries = (struct.pack("<HHII", tag, 4 if tag in (273, 279) else 3, 1, it) for tag, it in tags.items())
    directory = struct.pack("<H", len(tags)) + b"".join(entries) + bytes(4)
    (ASSETS / name).write_bytes(b"II*\0" + struct.pack("<I", 8 + len(strip)) + strip + directory)


def geojson(feature: streets.Feature) -> str:
    lines = [[[round(it, 2) for it in valley.place(*point)] for point in line] for line in feature.lines]
    coordinates = {"Point": lines[0][0], "LineString": lines[0], "Polygon": lines}[feature.kind]
    geometry = {"type": feature.kind, "coordinates": coordinates}
    return json.dumps(
        {"type": "Feature", "properties": feature.tags, "geometry": geometry}, separators=(",", ":")
    )


def main() -> None:
    write_grid("town_ground.tif", valley.ground)
    write_grid("town_level.tif", valley.first_level)
    head = (
        '{"type":"FeatureCollection","crs":{"type":"name","properties":{"name":"eyewall:scene"}},"features":['
    )
    features = ",\n".join(map(geojson, streets.features()))
    (ASSETS / "town.geojson").write_text(f"{head}\n{features}\n]}}\n", newline="\n")


if __name__ == "__main__":
    main()
