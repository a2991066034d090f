#!/usr/bin/env python3
"""Times Planetoid and Blender on the same work, one after the other, and prints how each target stands.

It needs Linux, and ../shared with its models and its Blender peer. The status is 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
PEER = PROJECT.parent / "shared" / "peer" / "blender-bench"
CASES = ["paint", "layers", "export", "import", "closest", "unwrap", "frames", "scaling"]

Report = dict[str, Any]


@dataclass
class Row:
    work: str
    found: str
    target: str
    is_met: bool


def run(command: list[str]) -> Report:
    report: Report = json.loads(subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout)
    return report


def same(what: str, ours: float, theirs: float, within: float) -> None:
    if abs(ours / theirs - 1) > within:
        sys.exit(f"error: the two did different work: {what} is {ours}, and {theirs} in Blender")


def faster(work: str, ours: float, theirs: float, times: float, unit: str = "ms") -> Row:
    scale = 1e3 if unit == "ms" else 1
    found = f"{ours * scale:.1f} {unit} against {theirs * scale:.1f}: {theirs / ours:.1f}x"
    return Row(work, found, f"{times}x", theirs / ours >= times)


def at_most(work: str, found: float, most: float, unit: str) -> Row:
    return Row(work, f"{found:.2f}{unit}", f"at most {most}{unit}", found <= most)


def paint(ours: Report, peer: Report) -> Iterator[Row]:
    targets = [
        ("spot", "large", "stroke", 50, 30),
        ("spot", "small", "stroke", 20, 10),
        ("dense", "small", "one_dab", 10, None),
        ("dense", "large", "one_dab", 100, None),
        ("dense", "small", "stroke", 20, None),
    ]
    for mesh, brush, extent, again, first in targets:
        own, other = ours["paint"][mesh][brush][extent], peer["paint"][mesh][brush][extent]
        work = f"{brush} {extent.replace('_', ' ')} on {mesh}"
        # Our gutter is 8 texels wide, and Blender's is 2.
        same(f"the count of texels that the {work} changed", own["changed_texels"], other["changed_texels"], 0.1)
        yield faster(work, own["seconds"], other["seconds"], again)
        if first:
            yield faster("  on surface not painted before", own["first_s"], other["seconds"], first)
    for brush, times in ours["layers"].items():
        yield at_most(f"{brush} stroke amid 32 layers", times["among_s"] / times["one_s"], 1.3, "x")
    large = ours["paint"]["spot"]["large"]["stroke"]
    yield faster("undo of the large stroke, against the stroke", large["undo_s"], large["seconds"], 1)


def files(ours: Report, peer: Report) -> Iterator[Row]:
    same("the count of texels exported", ours["export"]["changed_texels"], peer["export"]["changed_texels"], 0.1)
    yield faster("PNG export", ours["export"]["seconds"], peer["export"]["seconds"], 2)
    yield at_most("  its size", ours["export"]["bytes"] / peer["export"]["bytes"], 2, "x")
    for name, own in ours["import"].items():
        other, is_obj = peer["import"][name], name == "Mountain"
        # Blender drops triangles that repeat another or have no area.
        same(f"the count of triangles in {name}", own["triangles"], other["triangles"], 0.01)
        if is_obj:
            yield faster(f"parsing {name}", own["parse_s"], other["import_s"], 1)
        else:
            yield faster(f"opening {name} until it can be picked and walked on", own["seconds"], other["import_s"], 5)
            yield at_most("  its peak memory", own["peak_rss_mib"], 150, " MiB")


def geometry(ours: Report, peer: Report) -> Iterator[Row]:
    own, other = ours["closest"], peer["closest"]
    same("the mean distance", own["mean_distance"], other["mean_distance"], 1e-4)
    query = other["query_us"] - other["python_overhead_us"]
    yield faster("closest point, scattered", own["query_us"], query, 2, "us")
    yield faster("closest point, a walker's", own["successive_us"], query, 10, "us")
    koala, models = ours["unwrap"]["koala"], ours["unwrap"]["models"]
    yield Row("the koala's unwrap covers", f"{koala['coverage']:.1%}", "at least 60%", koala["coverage"] >= 0.6)
    level = models["zdm2.glb"]
    yield Row("Zdm2Level's unwrap covers", f"{level['coverage']:.1%}", "at least 60%", level["coverage"] >= 0.6)
    yield at_most("  its time", level["seconds"], 2, " s")
    slowest = max(models, key=lambda name: models[name]["seconds"])
    work = f"slowest unwrap ({slowest}), against the koala's {koala['seconds'] * 1e3:.0f} ms"
    yield at_most(work, models[slowest]["seconds"] / koala["seconds"], 30, "x")


def in_blender(script: str, *arguments: str) -> None:
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    # Debian's Blender takes up the first Python on the path, and only the system's has its numpy.
    environment = os.environ | {"PATH": f"/usr/bin:{os.environ['PATH']}"}
    command = [*blender, f"scripts/checks/{script}", "--", *arguments]
    subprocess.run(command, cwd=PROJECT, env=environment, check=True, stdout=subprocess.DEVNULL)


def scans(bench: list[str]) -> Iterator[Row]:
    folder = PROJECT / "target" / "scans"
    ours = run([*bench, "scans", str(folder)])
    for name, own in ours.items():
        found = f"{own['open_s']:.2f} + {own['stroke_s']:.2f} s in {own['peak_rss_mib']:.0f} MiB"
        if name != "spheres":
            in_blender("scan_in_blender.py", str(folder / f"{name}.glb"))
            peer = json.loads((folder / f"{name}.json").read_text())
            found += f"; Blender imports it in {peer['open_s']:.1f} s and {peer['peak_rss_mib']:.0f} MiB"
        yield Row(f"opening and first stroke: {name}", found, "", True)
    yield at_most("the spheres' peak memory, through the first stroke", ours["spheres"]["peak_rss_mib"], 150, " MiB")
    scan = ours["with_uvs"]
    yield at_most("the scan with UVs: CPU to open", scan["open_cpu_s"], 2.3, " s")
    yield at_most("  CPU to the end of the first stroke", scan["stroke_cpu_s"], 4.7, " s")
    yield at_most("  its peak memory", scan["peak_rss_mib"], 820, " MiB")
    yield at_most("  its painted GLB, against the source", scan["exported_bytes"] / scan["bytes"], 1.5, "x")
    scan = ours["without_uvs"]
    yield at_most("the scan without UVs: CPU for both", scan["open_cpu_s"] + scan["stroke_cpu_s"], 10, " s")


def bakes(bench: list[str]) -> Iterator[Row]:
    folder = PROJECT / "target" / "bakes"
    ours = run([*bench, "bake", str(folder)])
    in_blender("bake_in_blender.py", str(folder), json.dumps(ours))
    peer = json.loads((folder / "blender.json").read_text())
    yield faster("baking occlusion on Spot", ours["occlusion_s"], peer["occlusion_s"], 3)
    yield at_most("  its mean difference from Cycles'", peer["occlusion_error"], 0.03, "")
    yield faster("baking normals from dense Spot", ours["normal_s"], peer["normal_s"], 5)
    yield at_most("  their mean difference from Cycles'", peer["normal_error"], 0.05, " radians")


def frames(ours: Report) -> Iterator[Row]:
    for scene, times in ours["frames"].items():
        for key, words, most in (("p99_ms", "99th percentile", 4), ("worst_ms", "longest", 11)):
            row = at_most(f"frame thread in {scene}, {words}", times["own"][key], most, " ms")
            row.found += f" ({times['wall'][key]:.2f} by the wall)"
            yield row
    for kind, (small, large) in ours["scaling"].items():
        ratio, most = large["seconds"] / small["seconds"], 12 if kind == "bodies" else 11
        yield at_most(f"{large['count']} {kind} against {small['count']}", ratio, most, "x")
        yield at_most("  their memory", large["mebibytes"] / small["mebibytes"], 12, "x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="an earlier output of blender-bench on this machine, to use again")
    parser.add_argument("--bench", help="a build of benches/speed to run, in the place of cargo's")
    options = parser.parse_args()
    peer = json.loads(options.peer.read_text()) if options.peer else run([str(PEER)])
    bench = ["cargo", "bench", "--quiet", "--locked", "--features", "internals", "--bench", "speed", "--"]
    bench = [options.bench] if options.bench else bench
    ours = {case: run([*bench, case]) for case in CASES}
    (PROJECT / "target" / "compare.json").write_text(json.dumps({"planetoid": ours, "blender": peer}, indent=1))
    rows = [*paint(ours, peer), *files(ours, peer), *geometry(ours, peer), *scans(bench), *bakes(bench), *frames(ours)]
    width = max(len(row.work) for row in rows)
    for row in rows:
        verdict = "met" if row.is_met else "MISSED"
        print(f"{row.work:{width}}  {row.found:36}  {row.target:14}  {verdict if row.target else ''}")
    sys.exit(not all(row.is_met for row in rows))


if __name__ == "__main__":
    main()
