#!/usr/bin/env python3
"""Records the pictures in docs/images from the real program. It needs ImageMagick, and for the headset's root or sudo.

scripts/pictures.py [PLANETOID]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
IMAGES = PROJECT / "docs" / "images"
FRAME = 0.1  # Seconds.

Step = dict[str, object]
Point = tuple[float, float, float]


def between(start: Point, end: Point, share: float) -> list[float]:
    return [a + (b - a) * share for a, b in zip(start, end, strict=True)]


def filmed(seconds: float, step: Step) -> Iterator[Step]:
    for _ in range(round(seconds / FRAME)):
        yield {**step, "seconds": FRAME}
        yield {"do": "screenshot"}


def film() -> Iterator[Step]:
    """A path is painted up the tower and walked, a crate goes into orbit, and paintballs curve round the planet."""
    foot, top = (1.8, 4.9, 3.3), (4.05, 8.4, 5.85)
    eye = (-0.5, 8.3, 5.0)
    yield {"do": "mode", "mode": "paint"}
    yield {"do": "preset", "name": "Gravity"}
    yield {"do": "camera", "eye": [-6.2, 10, 13.5], "target": [3.8, 5.3, 4.2]}
    for part in range(12):
        ends = [between(foot, top, (part + end) / 12) for end in (0, 1)]
        yield {"do": "drag", "rays": [[*eye, *(to - at for to, at in zip(end, eye, strict=True))] for end in ends]}
        yield {"do": "screenshot"}
    yield {"do": "view", "third_person": True}
    yield {"do": "play_from_here", "position": [-0.75, 5.3, 3.15]}
    yield {"do": "walk", "turn": -51, "look": -10, "seconds": 0.6}
    yield from filmed(1.8, {"do": "walk", "move": [0, 1]})

    yield {"do": "view", "third_person": False}
    yield {"do": "restart"}
    yield {"do": "pick_up", "object": "Crate 2"}
    yield {"do": "walk", "look": 12, "seconds": 0.2}
    yield from filmed(0.5, {"do": "wait"})
    yield {"do": "throw"}
    yield from filmed(0.6, {"do": "wait"})

    yield {"do": "mode", "mode": "edit"}
    yield {"do": "select"}
    yield {"do": "simulate", "on": True}
    yield {"do": "preset", "name": "Round"}
    yield {"do": "camera", "eye": [-3, 7, 21], "target": [0.5, 1, 0]}
    for shot in range(36):
        yield {"do": "brush", "color": ["#ff4f79", "#ffd23f", "#4fd8ff"][shot % 3], "size": 0.9}
        if shot < 24:
            yield {"do": "shoot", "from": [-1.5, 7.5, 2], "velocity": [shot * 5 % 7 - 3.5, 0.5, 4 + shot % 5 * 0.9]}
        yield from filmed(FRAME, {"do": "wait"})


def show_skies(program: list[str], folder: Path) -> None:
    """Gold, plastic and steel, under each built-in sky."""
    balls = [("#ffdb93", 1, 0.15), ("#c4302b", 0, 0.25), ("#c8cacc", 1, 0.4)]
    objects = [
        f"[[object]]\nname = '{color}'\nshape = {{ kind = 'sphere', radius = 0.5 }}\ncolor = '{color}'\n"
        f"position = [{place * 1.1 - 1.1}, 0, 0]\nmetallic = {metallic}\nroughness = {roughness}\n"
        for place, (color, metallic, roughness) in enumerate(balls)
    ]
    (folder / "balls.toml").write_text("version = 1\n" + "".join(objects))
    skies = ["space", "studio", "day", "sunset"]
    for sky in skies:
        view = ["--size", "400x280", "--eye", "0,0.4,3", "--target", "0,0,0", "--environment", sky]
        subprocess.run([*program, "render", "balls.toml", "-o", f"{sky}.png", *view], cwd=folder, check=True)
    sheet = ["-tile", "2x", "-geometry", "+0+0", str(IMAGES / "skies.png")]
    subprocess.run(["montage", *(f"{sky}.png" for sky in skies), *sheet], cwd=folder, check=True)


def show_level(program: list[str], folder: Path) -> None:
    steps: list[Step] = [
        {"do": "view", "third_person": True},
        {"do": "walk", "move": [0, 1], "look": -8, "seconds": 2.4},
        {"do": "screenshot", "path": str(IMAGES / "expedition.png")},
    ]
    level = PROJECT / "scenes" / "expedition.planetoid"
    script = "\n".join(map(json.dumps, steps)).encode()
    subprocess.run([*program, "play", level, "--headless", "--script", "-"], cwd=folder, check=True, input=script)


def show_tutorials(program: list[str], folder: Path) -> None:
    for name, files in [("prop", [PROJECT / "assets" / "crate.glb"]), ("level", [])]:
        script = PROJECT / "scenes" / f"tutorial-{name}.jsonl"
        subprocess.run(
            [*program, *files, "--headless", "--script", script], cwd=folder, check=True, capture_output=True
        )
        for picture in folder.glob(f"{name}-?.png"):
            shutil.copy(picture, IMAGES)
    test = ["cargo", "test", "--offline", "--features", "internals", "--test", "planetoid", "the_first_ten_minutes"]
    environment = os.environ | {"KEEP_PICTURES": str(folder), "XR_SCALE": "100"}
    subprocess.run(["scripts/with-headset", *test], cwd=PROJECT, env=environment, check=True)
    for picture in folder.glob("headset-?.png"):
        subprocess.run(["convert", picture, "-crop", "480x540+0+0", "+repage", IMAGES / picture.name], check=True)


def main() -> None:
    built = ["cargo", "run", "--release", "--manifest-path", str(PROJECT / "Cargo.toml"), "--"]
    program = [str(Path(sys.argv[1]).resolve())] if len(sys.argv) > 1 else built
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        steps = [
            step | {"path": f"frame-{index:04}.png"} if step["do"] == "screenshot" else step
            for index, step in enumerate(film())
        ]
        (folder / "film.jsonl").write_text("\n".join(map(json.dumps, steps)))
        for script in (folder / "film.jsonl", PROJECT / "scenes" / "tour.jsonl"):
            subprocess.run([*program, "--headless", "--script", script], cwd=folder, check=True, capture_output=True)
        shutil.copy(folder / "1-edit.png", IMAGES / "welcome.png")
        shutil.copy(folder / "2-paint.png", IMAGES / "statue.png")
        show_skies(program, folder)
        show_level(program, folder)
        show_tutorials(program, folder)
        # The scene alone, without the panels at its sides.
        look = ["-crop", "780x600+200+50", "+repage", "-resize", "520x400", "+dither", "-colors", "192"]
        frames = ["-delay", str(round(FRAME * 100)), *map(str, sorted(folder.glob("frame-*.png")))]
        subprocess.run(["convert", *frames, *look, "-layers", "optimize", IMAGES / "play.gif"], check=True)


if __name__ == "__main__":
    main()
