"""Bakes in Cycles what the `bake` benchmark left in a folder, and writes `blender.json` there.

That has its times, and how far our maps differ. Blender runs this, with the folder and the benchmark's report after `--`.
"""

import json
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import bpy
import numpy

RUNS = 3


def load(path: Path) -> Any:
    bpy.ops.wm.obj_import(filepath=str(path), forward_axis="Y", up_axis="Z")
    return bpy.context.selected_objects[0]


def pixels_of(image: Any) -> Any:
    image.colorspace_settings.name = "Non-Color"
    return numpy.array(image.pixels[:]).reshape(-1, 4)[:, :3]


def bake(model: Any, side: int, ours: Path, **options: Any) -> tuple[float, Any, Any]:
    """The time, and both programs' values."""
    image = bpy.data.images.new("baked", side, side, alpha=True, is_data=True)
    material = bpy.data.materials.new("baked")
    material.use_nodes = True
    material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    model.data.materials.clear()
    model.data.materials.append(material)
    model.select_set(True)
    bpy.context.view_layer.objects.active = model
    image.filepath_raw = str(ours.with_name(f"blender-{ours.name}"))
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        bpy.ops.object.bake(margin=0, use_clear=True, **options)
        image.save()
        times.append(time.perf_counter() - start)
    return median(times), pixels_of(bpy.data.images.load(str(ours))), numpy.array(image.pixels[:]).reshape(-1, 4)[:, :3]


def main() -> None:
    folder, ours = Path(sys.argv[-2]), json.loads(sys.argv[-1])
    for item in list(bpy.data.objects):
        bpy.data.objects.remove(item)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.samples, scene.world.light_settings.distance = ours["samples"], ours["distance"]
    light = load(folder / "light.obj")
    occlusion_s, own, theirs = bake(light, ours["resolution"], folder / "occlusion.png", type="AO")
    # Blender leaves the space between the islands black.
    covered = theirs[:, 0] > 0
    report = {"occlusion_s": occlusion_s, "occlusion_error": float(numpy.abs(own - theirs)[covered, 0].mean())}
    # One ray for each texel, as ours has.
    scene.cycles.samples = 1
    load(folder / "dense.obj")
    options = {"type": "NORMAL", "use_selected_to_active": True, "cage_extrusion": 0.02}
    report["normal_s"], own, theirs = bake(light, ours["resolution"], folder / "normal.png", **options)
    report["normal_error"] = float(numpy.linalg.norm(own - theirs, axis=1)[covered].mean() * 2)
    (folder / "blender.json").write_text(json.dumps(report))


main()
