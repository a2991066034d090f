"""Run by Blender: times its import of a scan. Its unwrap is left out, as that takes more than 24 minutes."""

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
report["peak_rss_mib"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
path.with_suffix(".json").write_text(json.dumps(report))
