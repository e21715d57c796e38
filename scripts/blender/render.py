"""Run inside Blender: imports an export, renders it, and holds its depth against eyewall's own.

Usage: blender --background --python render.py -- SCENE.glb OURS.exr THEIRS.png
"""

import sys

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

# A pixel agrees if its distances are within this share, and so many of the pixels must.
TOLERANCE = 0.02
LEAST_AGREEMENT = 0.9
STRIDE = 4


def render_beside(path: str) -> NDArray[np.float32]:
    """Renders Blender's picture, and gives the Z channel of eyewall's, from the bottom row up."""
    tree = bpy.context.scene.node_tree
    source = tree.nodes.new("CompositorNodeImage")
    source.image = bpy.data.images.load(path)
    width, height = source.image.size
    # With no window, the only way out of the compositor is a file.
    output = tree.nodes.new("CompositorNodeOutputFile")
    output.base_path, output.format.file_format = bpy.app.tempdir, "OPEN_EXR"
    tree.links.new(source.outputs["Depth"], output.inputs[0])
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = width, height
    bpy.ops.render.render(write_still=True)
    written = bpy.data.images.load(f"{bpy.app.tempdir}/Image0001.exr")
    return np.array(written.pixels[:], dtype=np.float32).reshape(height, width, 4)[:, :, 0]


def their_depth(across: float, up: float) -> float:
    """Metres along the camera's axis to what Blender has at a place of the picture."""
    scene = bpy.context.scene
    top_right, _, bottom_left, _ = scene.camera.data.view_frame(scene=scene)
    ray = bottom_left + (top_right - bottom_left) * Vector((across, up, 0.0))
    matrix = scene.camera.matrix_world
    is_hit, point, *_ = scene.ray_cast(
        bpy.context.evaluated_depsgraph_get(), matrix.translation, matrix.to_3x3() @ ray
    )
    return float(-(matrix.inverted() @ point).z) if is_hit else float("inf")


def main(glb: str, ours: str, theirs: str) -> None:
    # The importer of Blender 3.4 uses a name that NumPy has since dropped.
    vars(np).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=glb)
    scene = bpy.context.scene
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.2, 0.3, 0.5)
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 12
    scene.cycles.use_denoising = False
    scene.render.filepath = theirs
    scene.use_nodes = True

    depths = render_beside(ours)
    height, width = depths.shape
    pairs = [
        (their_depth((x + 0.5) / width, (y + 0.5) / height), float(depths[y, x]))
        for y in range(0, height, STRIDE)
        for x in range(0, width, STRIDE)
    ]
    # The export ends at the data's edge, where eyewall's land and sea go on.
    errors = np.array([abs(own / theirs - 1.0) for theirs, own in pairs if np.isfinite(theirs)])
    agreement = float(np.mean(errors < TOLERANCE))
    print(f"Blender: {agreement:.1%} of {errors.size} rays agree, median {np.median(errors):.3%}")
    if not agreement >= LEAST_AGREEMENT:
        raise SystemExit(1)


main(*sys.argv[sys.argv.index("--") + 1 :])
