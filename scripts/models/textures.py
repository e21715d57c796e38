"""Colour and normal maps. Props get no ambient occlusion, so joints and grime are painted in."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from .boat import HULL as LAUNCH
from .patterns import Canvas, mix, shade
from .vectors import Array, array, smoothstep, unit

#: sRGB colour, and relief as a share of the map's width.
Maps = tuple[Array, Array | None]

RUST = (0.42, 0.22, 0.11)
WEED = (0.16, 0.21, 0.10)


def timber() -> Maps:
    c = Canvas(512, 1)
    grain = c.noise(3, 90)
    rings = np.sin(c.v * np.pi * 60 + c.noise(1.5, 4, 2.6) * 5)
    cracks = smoothstep(1.9, 2.6, c.noise(2, 70, 2))
    tone = 0.78 + 0.05 * grain + 0.03 * rings + 0.04 * c.noise(2, 5) - 0.3 * cracks
    return shade((1, 0.98, 0.95), tone), (grain * 0.25 + rings * 0.15 - cracks * 1.5) * 0.001


def planks() -> Maps:
    c = Canvas(512, 2)
    boards = c.courses(8, 1, 0.01, 0)
    face, grain = smoothstep(0.001, 0.006, boards.edge), c.noise(3, 90)
    tone = (0.8 + 0.07 * boards.traits[0] + 0.04 * grain + 0.025 * c.noise(3)) * (0.35 + 0.65 * face)
    return shade((1, 0.98, 0.95), tone), face * 0.002 + grain * 0.0002


def pile() -> Maps:
    c = Canvas(256, 3)
    grain, y = c.noise(24, 5), c.v * 6 - 4 + c.noise(8, 20) * 0.06
    colour = shade((0.5, 0.43, 0.35), (1 + 0.13 * grain) * (0.5 + 0.5 * smoothstep(0.2, 0.8, y)))
    return mix(colour, WEED, smoothstep(0.3, 0.05, y) * (0.5 + 0.2 * c.noise(8, 40))), grain * 0.002


def paint() -> Maps:
    c = Canvas(256, 4)
    colour = shade((1, 1, 1), 0.95 + 0.012 * c.noise(4) + 0.012 * c.noise(24, 2))
    return mix(colour, (0.66, 0.56, 0.45), smoothstep(1.2, 3.5, c.noise(16, 2)) * 0.4), None


def iron() -> Maps:
    c = Canvas(256, 5)
    pits = c.noise(30)
    rust = smoothstep(0.7, 2.2, c.noise(5, roughness=1.2))
    return mix(shade((0.17, 0.18, 0.19), 1 + 0.08 * pits), RUST, rust * 0.55), pits * 0.0005 * (1 + rust)


def rope() -> Maps:
    c = Canvas(64, 6)
    strands = np.abs(np.sin((c.u * 2 + c.v * 3) * np.pi))
    return shade((1, 1, 1), 0.6 + 0.35 * strands), strands * 0.04


def _stonework(c: Canvas, rows: int, columns: int, colour: tuple[float, float, float]) -> tuple[Array, Array]:
    pitch = 1 / rows
    stones = c.courses(rows, columns, pitch * 0.26, pitch * 0.03)
    tone, warmth, tilt_u, tilt_v, lift = stones.traits
    edge = stones.edge / pitch - 0.012 * lift
    face, shoulder = smoothstep(0.025, 0.06, edge), np.sqrt(smoothstep(0.02, 0.27, edge))
    lumps, grit = c.noise(rows * 2, roughness=1.8), c.noise(c.size / 4)
    base = shade(colour, (1 + 0.19 * tone + 0.045 * lumps + 0.065 * grit) * (0.68 + 0.32 * shoulder))
    base *= 1 + warmth[..., None] * array((0.035, 0.01, -0.03))
    base = mix(base, (0.15, 0.14, 0.12), (1 - face) * (0.9 + 0.1 * grit))
    base = mix(base, (0.19, 0.22, 0.12), (1 - face) * smoothstep(0.3, 1.4, c.noise(9)) * 0.7)
    crown = 0.17 + 0.025 * lift + 0.1 * tilt_u * stones.u + 0.08 * tilt_v * stones.v
    crown -= 0.14 * (stones.u**2 + stones.v**2)
    return base, (shoulder * crown + lumps * 0.008 + grit * 0.0014) * pitch


def setts() -> Maps:
    return _stonework(Canvas(1024, 7), 16, 10, (0.49, 0.47, 0.445))


def masonry() -> Maps:
    return _stonework(Canvas(512, 8), 10, 6, (0.58, 0.55, 0.5))


def seawall() -> Maps:
    """The masonry again, so that it shares that normal map, with tide marks."""
    c = Canvas(512, 9)
    y = c.v * 5 - 5 + c.noise(24, 3) * 0.14
    colour = masonry()[0] * (0.45 + 0.5 * smoothstep(-1.5, -0.4, y))[..., None]
    return mix(colour, WEED, smoothstep(-0.9, -1.5, y) * (0.35 + 0.18 * c.noise(14))), None


def granite() -> Maps:
    c = Canvas(256, 10)
    grit, lumps = c.noise(90), c.noise(6)
    return shade((0.57, 0.56, 0.53), 1 + 0.06 * grit + 0.06 * lumps), grit * 0.0003 + lumps * 0.0012


def rock() -> Maps:
    c = Canvas(512, 11)
    border, facets = c.cells(14, 0.005)
    _, flakes = c.cells(110, 0.008)
    cracks = smoothstep(0.005, 0, border) * smoothstep(-0.4, 0.8, c.noise(3))
    lumps, strata, grit = c.noise(5, roughness=1.8), c.noise(2, 22), c.noise(120)
    tone = 1 + 0.07 * lumps + 0.05 * strata + 0.05 * grit + 1.6 * flakes + 0.7 * facets
    colour = mix(shade((0.5, 0.485, 0.46), tone), (0.47, 0.37, 0.27), smoothstep(0, 2, c.noise(3)) * 0.5)
    for lichen, scale in (((0.68, 0.69, 0.6), 14), ((0.3, 0.34, 0.2), 7)):
        colour = mix(colour, lichen, smoothstep(1.3, 1.8, c.noise(scale, roughness=1.2)) * 0.55)
    relief = facets * 0.22 + flakes * 0.25 + lumps * 0.003 + strata * 0.0008 + grit * 0.0002 - cracks * 0.004
    return mix(colour, (0.14, 0.13, 0.12), cracks * 0.55), relief


def plaster() -> Maps:
    c = Canvas(512, 12)
    colour = shade((1, 1, 1), 0.92 + 0.018 * c.noise(5) + 0.014 * c.noise(30, 3) + 0.012 * c.noise(150))
    damp = smoothstep(0.24, 0.06, c.v + c.noise(12, 4) * 0.025)
    return mix(colour, (0.5, 0.5, 0.42), damp * 0.55 + smoothstep(1, 3, c.noise(20, 3)) * 0.25), None


def tiles() -> Maps:
    c = Canvas(512, 13)
    tile = c.courses(8, 12, 0.02, 0.001, regular=True)
    face, lap = smoothstep(0, 0.006, tile.edge), smoothstep(0.5, 0.15, tile.v)
    tone = (0.82 + 0.11 * tile.traits[0] + 0.04 * c.noise(20)) * (0.5 + 0.5 * face) * (0.65 + 0.35 * lap)
    colour = mix(shade((1, 1, 1), tone), (0.55, 0.72, 0.55), smoothstep(0.8, 2.4, c.noise(6)) * 0.5)
    return colour, face * 0.003 - tile.v * 0.008 - tile.u**2 * 0.03


def clinker() -> Maps:
    """Eight strakes from keel to sheer, each shaded by the lap above it."""
    c = Canvas(512, 14)
    colour = mix(shade((0.93, 0.91, 0.84), np.ones_like(c.u)), (0.13, 0.36, 0.41), array(c.v > 7 / 8))
    y = c.v * (array([LAUNCH.top(t) for t in c.u[0]]) + LAUNCH.draught) - LAUNCH.draught
    colour = mix(colour, (0.55, 0.17, 0.12), smoothstep(0.115, 0.105, y))
    colour = mix(colour, (0.45, 0.43, 0.3), smoothstep(0.55, 0.3, c.v + 0.03 * c.noise(30, 4)) * 0.3)
    along = c.v * 8 % 1
    rivets = smoothstep(0.2, 0.08, np.hypot(c.u * 48 % 1 - 0.5, (along - 0.2) * 3))
    tone = (0.98 + 0.018 * c.noise(4, 90)) * (1 - 0.45 * smoothstep(0.72, 0.98, along)) * (1 - 0.16 * rivets)
    return colour * tone[..., None], None


def _rust(c: Canvas, colour: Array, sores: Array, run: float) -> Array:
    """Scabs where `sores` is near 1, and the stains that run down from them for about `run` of the map."""
    rows = np.arange(c.size)
    fading = np.exp(-((rows[None, :] - rows[:, None]) % c.size) / (run * c.size))
    stains = 1 - np.exp(-0.3 * (fading @ sores) * np.exp(0.7 * c.noise(110, 2)))
    colour = mix(colour, (0.54, 0.35, 0.2), stains * 0.55)
    colour = mix(colour, RUST, smoothstep(0.55, 1, stains) * 0.7)
    return mix(colour, (0.24, 0.13, 0.08), sores * (0.8 + 0.15 * c.noise(120)))


def plating() -> Maps:
    c = Canvas(512, 15)
    plates = c.courses(11, 5, 0.01, 0, regular=True)
    face, y = smoothstep(0, 0.003, plates.edge), c.v * 10 - 3
    colour = shade((0.13, 0.17, 0.21), 1 + 0.14 * plates.traits[0] + 0.1 * c.noise(8))
    colour = mix(colour, (0.42, 0.45, 0.46), smoothstep(0.3, 2.5, c.noise(40, 3)) * 0.35)
    colour = mix(colour, (0.66, 0.64, 0.56), array(y < 0.66) * smoothstep(1.2, 0.5, c.noise(25, roughness=1)))
    colour = mix(colour, (0.4, 0.17, 0.13), array(y < 0.5) * (0.95 + 0.06 * c.noise(14)))
    colour = mix(colour, WEED, smoothstep(0.5, -0.2, y + 0.2 * c.noise(40, 8)) * (0.45 + 0.08 * c.noise(9)))
    colour *= (0.7 + 0.3 * face)[..., None]
    wear = c.noise(16, roughness=1.1) + 0.7 * (1 - face) + 0.9 * np.exp(-(((y - 2) / 0.2) ** 2))
    sores = smoothstep(1.9, 2.3, wear)
    # The sea has dished the plates between their frames.
    dents = np.abs(np.sin(c.u * np.pi * 20)) * (0.25 - plates.v**2) * (1 + 0.4 * c.noise(12))
    relief = face * 0.0007 - dents * 0.004 + c.noise(14, roughness=2.5) * 0.0004 - sores * 0.0003
    return _rust(c, colour, sores, 0.08), relief


def steel() -> Maps:
    """Painted steel that has been long at sea."""
    c = Canvas(512, 19)
    seams = smoothstep(0.003, 0, c.courses(3, 4, 0.01, 0, regular=True).edge)
    tone = 0.95 + 0.022 * c.noise(5) + 0.012 * c.noise(50, 2) - 0.16 * seams
    colour = mix(shade((1, 1, 1), tone), (0.5, 0.49, 0.44), smoothstep(0.6, 2.8, c.noise(9, 3)) * 0.4)
    return _rust(c, colour, smoothstep(2.3, 2.7, c.noise(9, roughness=1.2) + 1.1 * seams), 0.13), None


def tower() -> Maps:
    c = Canvas(512, 16)
    blocks = c.courses(48, 8, 0.005, 0)
    face = smoothstep(0, 0.0025, blocks.edge)
    bands = array(((c.v * 24 - 1) // 4.25 % 2 == 1) & (c.v < 0.9))
    colour = mix(shade((0.94, 0.93, 0.89), np.ones_like(face)), (0.73, 0.17, 0.13), bands)
    colour *= ((0.98 + 0.02 * blocks.traits[0] + 0.015 * c.noise(8)) * (0.88 + 0.12 * face))[..., None]
    runs = smoothstep(0, 2.4, c.noise(36, 3)) * (0.16 + 0.55 * smoothstep(0.72, 0.95, c.v))
    colour = mix(colour, (0.42, 0.33, 0.25), runs)
    return mix(colour, (0.4, 0.43, 0.34), smoothstep(0.2, 0.06, c.v) * 0.45), face * 0.0009


def _cloth(c: Canvas) -> Array:
    seams = smoothstep(0.04, 0.01, np.abs(c.u * 7 % 1 - 0.5))
    hem = array(np.maximum(np.abs(c.u - 0.5), np.abs(c.v - 0.5)) > 0.48)
    return shade((0.99, 0.95, 0.83), 1 - 0.07 * seams - 0.12 * hem)


def canvas() -> Maps:
    return _cloth(Canvas(256, 17)), None


def sail() -> Maps:
    """A sun over two waves."""
    c = Canvas(512, 18)
    x, y = c.u - 0.5, (c.v - 0.58) * 1.4
    radius, rays = np.hypot(x, y), np.abs(np.arctan2(y, x) * 6 / np.pi % 1 - 0.5)
    colour = mix(_cloth(c), (0.98, 0.68, 0.14), smoothstep(0.004, -0.004, radius - 0.19 - 0.24 * rays))
    colour = mix(colour, (0.99, 0.95, 0.83), smoothstep(0.182, 0.178, radius))
    colour = mix(colour, (0.9, 0.22, 0.14), smoothstep(0.157, 0.153, radius))
    for level in (0.13, 0.23):
        wave = np.abs(c.v - level - 0.016 * np.sin(c.u * np.pi * 8))
        colour = mix(colour, (0.13, 0.5, 0.7), smoothstep(0.028, 0.025, wave))
    return colour, None


PAINTERS: tuple[Callable[[], Maps], ...] = (
    *(timber, planks, pile, paint, iron, rope, setts, masonry, seawall),
    *(granite, rock, plaster, tiles, clinker, plating, steel, tower, canvas, sail),
)


def write_all(folder: Path) -> None:
    for painter in PAINTERS:
        colour, relief = painter()
        _save(folder / f"{painter.__name__}.jpg", colour, "4:2:0")
        if relief is not None:
            du, dv = ((np.roll(relief, -1, a) - np.roll(relief, 1, a)) * len(relief) / 2 for a in (1, 0))
            normals = unit(np.stack([-du, -dv, np.ones_like(du)], axis=-1))
            # A normal's slopes lie in the chroma, which subsampling would blur.
            _save(folder / f"{painter.__name__}_normal.jpg", normals / 2 + 0.5, "4:4:4")


def _save(path: Path, pixels: Array, subsampling: str) -> None:
    image = Image.fromarray((np.clip(pixels[::-1], 0, 1) * 255).round().astype(np.uint8))
    image.save(path, quality=86, subsampling=subsampling, optimize=True)
