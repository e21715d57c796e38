"""Walls, roofs and openings. Openings are built on a wall at z = 0 that faces -z."""

import math

from . import materials as m
from .materials import Material
from .mesh import Mesh
from .vectors import SIDES, Point


def window(
    mesh: Mesh, sill: Point, size: tuple[float, float], lit: bool, shutters: Material | None = None
) -> None:
    width, height = size
    with mesh.at(sill):
        mesh.panel(m.WINDOW if lit else m.GLASS, (0, 0, -0.02), width, height)
        mesh.block(m.GRANITE, (0, -0.12, -0.04), (width + 0.3, 0.12, 0.26))
        mesh.beam(
            m.WHITE, (-width / 2 - 0.12, height + 0.06, 0), (width / 2 + 0.12, height + 0.06, 0), (0.24, 0.14)
        )
        mesh.panel(m.WHITE, (0, 0, -0.05), 0.055, height)
        for share in (1 / 3, 2 / 3):
            mesh.panel(m.WHITE, (0, height * share - 0.02, -0.04), width, 0.04)
        for side in SIDES:
            mesh.block(m.WHITE, (side * width / 2, 0, -0.02), (0.1, height, 0.14))
            if lit:
                drape = ((0.5, 0), (0.36, 0), (0.1, 1), (0.5, 1))
                mesh.polygon(m.CURTAIN, [(side * x * width, y * height, -0.03) for x, y in drape[::side]])
            if shutters:
                mesh.block(shutters, (side * (width * 0.7 + 0.07), 0, -0.02), (width * 0.4, height, 0.08))


def door(mesh: Mesh, step: Point, paint: Material) -> None:
    with mesh.at(step):
        mesh.block(m.GRANITE, (0, -0.5, -0.3), (1.7, 0.5, 0.9), 0.03)
        mesh.panel(paint, (0, 0, -0.09), 1.05, 2.05)
        mesh.panel(m.WINDOW, (0, 2.1, -0.09), 1.05, 0.3)
        mesh.beam(m.GRANITE, (-0.85, 2.52, -0.06), (0.85, 2.52, -0.06), (0.44, 0.24), 0.04)
        mesh.block(m.WHITE, (0, 2.03, -0.06), (1.05, 0.09, 0.14))
        mesh.block(m.BRASS, (0.44, 1, -0.12), (0.06, 0.06, 0.08))
        for side in SIDES:
            mesh.block(m.WHITE, (side * 0.6, 0, -0.05), (0.16, 2.4, 0.24))
            for y, height in ((0.18, 0.65), (1.0, 0.88)):
                mesh.block(paint, (side * 0.22, y, -0.1), (0.32, height, 0.04))


def roof(mesh: Mesh, tiles: Material, trim: Material, eaves: Point, rise: float, courses: int) -> None:
    """A ridge along z. `eaves` is the +x, +z corner; courses overlap, so the verge is stepped."""
    half, low, end = eaves
    slope = math.hypot(half, rise)
    # Whole rows of the map to a course, so that painted and built edges coincide.
    rows = max(1, round(slope / courses / 0.3)) / 8
    for yaw in (0, 180):
        with mesh.at((0, low, 0), yaw):
            for course in range(courses):
                a, b = course / courses, (course + 1) / courses
                x0, y0, x1, y1 = half * (1 - a), rise * a + 0.05, half * (1 - b), rise * b + 0.02
                u, v = end / tiles.tile[0], course * rows
                corners = [(x0, y0, end), (x0, y0, -end), (x1, y1, -end), (x1, y1, end)]
                mesh.polygon(tiles, corners, [(-u, v), (u, v), (u, v + rows), (-u, v + rows)])
                mesh.polygon(tiles, [(x0, y0 - 0.04, end), (x0, y0 - 0.04, -end), corners[1], corners[0]])
            under = [(half, -0.03, end), (0, rise - 0.03, end), (0, rise - 0.03, -end), (half, -0.03, -end)]
            mesh.polygon(m.BOARDS, under)
            mesh.tube(m.IRON, [(half + 0.04, -0.04, -end), (half + 0.04, -0.04, end)], 0.06, 5)
            for side in SIDES:
                # The two boards cross at the apex, so one lies a little behind the other.
                z = side * (end - (0.05 if yaw else 0.04))
                mesh.beam(trim, (half - 0.03, -0.13, z), (0, rise - 0.15, z), (0.07, 0.22))
    mesh.beam(
        tiles, (0, low + rise + 0.02, -end - 0.02), (0, low + rise + 0.02, end + 0.02), (0.24, 0.18), 0.06
    )


def gabled(mesh: Mesh, wall: Material, tiles: Material, size: Point, rise: float) -> None:
    """A house body about the origin with its gables toward -z and +z."""
    width, height, depth = size
    half = width / 2
    mesh.block(wall, (0, 0, 0), size)
    mesh.block(m.MASONRY, (0, -3, 0), (width + 0.12, 3.7, depth + 0.12), 0.05)
    for side in SIDES:
        z = side * depth / 2
        mesh.polygon(wall, [(-side * half, height, z), (side * half, height, z), (0, height + rise, z)])
    drop = 0.3 * rise / half
    roof(mesh, tiles, m.WHITE, (half + 0.3, height - drop + 0.08, depth / 2 + 0.4), rise + drop, 8)


def chimney(mesh: Mesh, base: Point, height: float) -> None:
    with mesh.at(base):
        mesh.block(m.BRICK, (0, 0, 0), (0.7, height, 1.15))
        mesh.beam(m.GRANITE, (0, height, -0.66), (0, height, 0.66), (0.86, 0.16), 0.03)
        for z in (-0.28, 0.28):
            mesh.lathe(m.TILES, (0, height, z), [(0.16, 0), (0.11, 0.5), (0.14, 0.6)], 6)
