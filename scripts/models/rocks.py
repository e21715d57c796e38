"""Boulders: blocks cut by joint planes, chipped at the edges, and leant together."""

import numpy as np

from . import materials as m
from .mesh import Mesh
from .vectors import SIDES, Array, Point, across, area_normal, array, cross, length, unit


def split_boulder() -> Mesh:
    mesh = Mesh()
    _chunk(mesh, (-0.25, 0.25, 0), (0.8, 0.85, 0.9), 10, 8, 64)
    _chunk(mesh, (0.55, 0.1, 0.1), (0.5, 0.7, 0.75), 20, -10, 48)
    _chunk(mesh, (0.2, -0.05, -0.75), (0.4, 0.35, 0.3), 50, 15, 30)
    return mesh


def bedded_slabs() -> Mesh:
    mesh = Mesh()
    _chunk(mesh, (0, -0.05, 0), (1.1, 0.5, 0.95), 0, 14, 54)
    _chunk(mesh, (-0.1, 0.35, 0.12), (0.9, 0.3, 0.75), 15, 16, 50)
    _chunk(mesh, (-0.3, 0.55, 0.3), (0.55, 0.25, 0.5), -20, 18, 38)
    return mesh


def crag() -> Mesh:
    mesh = Mesh()
    _chunk(mesh, (0, 0.45, 0.1), (0.7, 1.05, 0.6), 30, 16, 56)
    _chunk(mesh, (0.45, 0.1, -0.3), (0.55, 0.7, 0.55), 40, 20, 44)
    _chunk(mesh, (-0.5, 0, -0.15), (0.55, 0.5, 0.7), 10, 12, 42)
    return mesh


def _chunk(mesh: Mesh, centre: Point, radii: Point, yaw: float, pitch: float, cuts: int) -> None:
    random = np.random.default_rng(cuts)
    faces = []
    for axis in range(3):
        a, b, c = np.roll(np.eye(3), axis, axis=0)
        faces += [
            array([s * a + s * b * p + c * q for p, q in ((-1, -1), (1, -1), (1, 1), (-1, 1))]) for s in SIDES
        ]
    for cut in range(cuts):
        corners = np.concatenate(faces)
        # Corners that stand out most break off first; later chips are smaller.
        reach = np.linalg.norm(corners, axis=1) + random.uniform(0, 0.25, len(corners))
        normal = unit(unit(corners[reach.argmax()]) + random.normal(0, 0.22, 3))
        depth = random.uniform(0.25, 0.5) if cut < 9 else random.uniform(0.035, 0.1)
        faces = _clip(faces, normal, float((corners @ normal).max()) - depth)
    faces = [face * array(radii) * 0.92 for face in faces]
    areas = [area_normal(face) for face in faces]
    corners = np.concatenate(faces)
    weights = np.concatenate([np.tile(area, (len(face), 1)) for face, area in zip(faces, areas, strict=True)])
    with mesh.at(centre, yaw, pitch):
        for face, area in zip(faces, areas, strict=True):
            # Area weighting keeps broad faces flat and rounds the chips between them, as weather does.
            near = weights @ unit(area) > 0.72 * np.linalg.norm(weights, axis=1)
            normals = [weights[near & (np.abs(corners - p).sum(axis=1) < 1e-6)].sum(axis=0) for p in face]
            axis_normal = array(np.eye(3)[np.abs(area).argmax()] * np.sign(area))
            side = across(axis_normal)
            uvs = np.stack([face @ side, face @ cross(axis_normal, side)], axis=1) / m.ROCK.tile + cuts * 0.37
            mesh.polygon(m.ROCK, face, uvs, unit(array(normals)))


def _clip(faces: list[Array], normal: Array, offset: float) -> list[Array]:
    """Cuts a convex solid with a plane, and closes the cut."""
    kept, rim = [], []
    for face in faces:
        corners = []
        for p, q in zip(face, np.roll(face, -1, axis=0), strict=True):
            dp, dq = p @ normal - offset, q @ normal - offset
            if dp <= 0:
                corners.append(p)
            if (dp <= 0) != (dq <= 0):
                corners.append(p + (q - p) * dp / (dp - dq))
                if dp <= 0:
                    rim.append(corners[-1])
        if len(corners) > 2 and length(area_normal(array(corners))) > 0:
            kept.append(array(corners))
    spokes = array(rim) - np.mean(rim, axis=0)
    side = across(normal)
    return [*kept, array(rim)[np.arctan2(spokes @ cross(normal, side), spokes @ side).argsort()]]
