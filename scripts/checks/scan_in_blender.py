"""Run by Blender: times its import of a scan, and its unwrap if that has no UVs."""

import json
import resource
import sys
import time
from pathlib import Path

import bpy
import numpy

# Blender 3.4's importer still uses this name.
numpy.bool = bool  # type: ignore[misc, assignment, attr-defined, unused-ignore]

path = Path(sys.argv[sys.argv.index("--") + 1])
bpy.ops.wm.read_factory_settings(use_empty=True)
start = time.perf_counter()
bpy.ops.import_scene.gltf(filepath=str(path))
report = {"open_s": time.perf_counter() - start}
if not bpy.context.selected_objects[0].data.uv_layers:
    start = time.perf_counter()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project()
    bpy.ops.object.mode_set(mode="OBJECT")
    report["unwrap_s"] = time.perf_counter() - start
report["peak_rss_mib"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
path.with_suffix(".json").write_text(json.dumps(report))
