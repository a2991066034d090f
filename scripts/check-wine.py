#!/usr/bin/env python3
"""Runs the Windows download under Wine, in a folder with spaces and accents, and holds it to what the Linux program makes.

    scripts/check-wine.py "$(scripts/package-windows)" LINUX_PROGRAM [FOLDER_FOR_PICTURES]

It needs Xvfb, xdotool, ImageMagick, MinGW's objdump, and root or sudo.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOLDER = "Mes modèles 3D"
PATIENCE = 120

Step = dict[str, Any]


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"error: it is not so that {what}")
    print(f"ok: {what}", flush=True)


def eventually(holds: Callable[[], object], what: str) -> None:
    end = time.monotonic() + PATIENCE
    while not holds() and time.monotonic() < end:
        time.sleep(0.5)
    expect(holds(), what)


def run(*command: str | Path, folder: Path | None = None, given: str = "") -> str:
    return subprocess.run(command, cwd=folder, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def difference(first: Path, second: Path) -> tuple[int, int]:
    """How many of their values differ, and by how many levels at most."""
    raw = [subprocess.check_output(["convert", path, "-depth", "8", "rgba:-"]) for path in (first, second)]
    gaps = [abs(a - b) for a, b in zip(*raw, strict=True) if a != b]
    return len(gaps), max(gaps, default=0)


@contextmanager
def display() -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            server.terminate()


def do_the_job(program: list[str | Path], folder: Path) -> None:
    """Paints the tour's statue and a model from a file, saves, and exports from the project in another run."""

    def play(steps: list[Step], *files: str) -> None:
        lines = "".join(json.dumps(step, ensure_ascii=False) + "\n" for step in steps)
        run(*program, *files, "--headless", "--script", "-", folder=folder, given=lines)

    folder.mkdir(parents=True)
    tour = [json.loads(line) for line in (ROOT / "scenes/tour.jsonl").read_text().splitlines() if line.startswith("{")]
    play([*tour, {"do": "save", "path": "la statue/déjà peinte.planetoid"}])
    shutil.copy(ROOT / "assets/statue.glb", folder / "modèle.glb")
    rays = [[x / 10, 0.3, 50, 0, 0, -1] for x in range(-20, 21)]
    painting: list[Step] = [
        {"do": "mode", "mode": "paint"},
        {"do": "select", "object": "modèle"},
        {"do": "brush", "color": "#ff4000", "size": 0.3},
        {"do": "drag", "rays": rays},
        {"do": "save", "path": "modèle peint.planetoid"},
    ]
    play(painting, "modèle.glb")
    exporting = [{"do": "select", "object": "modèle"}, {"do": "export", "path": "rouvert é.png"}]
    play([*exporting, {"do": "export", "path": "modèle peint.glb"}], "modèle peint.planetoid")
    run(*program, "render", "modèle peint.glb", "-o", "rendu.png", folder=folder)


def paint_by_hand(program: list[str | Path], folder: Path, pictures: Path) -> None:
    """As from the desktop: `start` gives it a console of its own, if it takes one."""

    def user(actions: str) -> None:
        run("xdotool", *actions.split())
        time.sleep(1.5)

    def windows(name: str) -> list[str]:
        command = ["xdotool", "search", "--onlyvisible", "--name", name]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.split()

    # It ends with its display, if not before.
    app = subprocess.Popen(
        [program[0], "start", "/wait", f"Z:{program[1]}".replace("/", "\\"), "modèle.glb"], cwd=folder
    )
    eventually(lambda: windows("Planetoid$"), "a window opens")
    time.sleep(15)
    expect(not windows("planetoid.exe"), "no console is left open")
    user("mousemove 640 380 click 1")
    user("key 3")
    user("mousemove 620 430 mousedown 1")
    for x in range(630, 710, 20):
        user(f"mousemove {x} {430 - (x - 620) // 3}")
    user("mouseup 1")
    time.sleep(3)
    run("import", "-window", "root", pictures / "window.png")
    user("key ctrl+e")
    eventually(lambda: windows("Export this channel"), "the system's file dialog opens")
    run("import", "-window", "root", pictures / "dialog.png")
    user("key Return")
    eventually((folder / "modèle-painted.png").exists, "the dialog's answer is exported")
    expect(run("identify", "-format", "%k", folder / "modèle-painted.png") != "1", "the mouse has painted")
    user("key ctrl+s")
    eventually(lambda: windows("Save the project"), "Ctrl+S asks where")
    user("key Return")
    eventually(lambda: list(folder.glob("*-scene.planetoid")), "the project is saved")
    user("mousemove 640 380 key ctrl+q")
    expect(app.wait(PATIENCE) == 0, "Ctrl+Q ends it")


def check(package: Path, linux: Path, pictures: Path | None) -> None:
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch, display():
        work = Path(scratch)
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_RUNTIME_DIR"] = scratch
        os.environ["WINEPREFIX"] = str(work / "wine")
        zipfile.ZipFile(package).extractall(work)
        exe = work / "Planetoid/planetoid.exe"
        windows: list[str | Path] = [ROOT / "scripts/wine", exe]
        needed = re.findall(r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", exe))
        expect(
            not [name for name in needed if re.match("lib|vcruntime|msvcp|openxr", name)], "it needs no DLL of its own"
        )
        expect("no OpenXR runtime is running" in run(*windows, "doctor"), "it prints, and has the OpenXR loader in it")

        here, there = work / "linux" / FOLDER, work / "windows" / FOLDER
        do_the_job([linux], here)
        do_the_job(windows, there)
        for name in ["statue.png", "rouvert é.png"]:
            count, most = difference(here / name, there / name)
            expect(count == 0, f"{name} has the same texels as on Linux ({count} values differ, by {most} at most)")
        _, most = difference(here / "rendu.png", there / "rendu.png")
        expect(most <= 32, f"`render` draws the same picture, within {most} levels")
        run(linux, "inspect", there / "la statue/déjà peinte.planetoid")
        paint_by_hand(windows, there, pictures or work)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    package, linux, *kept = (Path(argument).resolve() for argument in sys.argv[1:])
    check(package, linux, next(iter(kept), None))
