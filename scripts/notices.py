#!/usr/bin/env python3
"""Writes assets/THIRD-PARTY.txt: the licence of each crate that goes into the program, on any system.

With --check, it changes nothing, and fails if the file is out of date.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "assets/THIRD-PARTY.txt"
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|^[ou]fl\.txt$|^hack-regular\.txt$", re.IGNORECASE)
NOT_SHIPPED = {"tests", "test", "examples", "benches", "fuzz", "specification", "LICENSES"}
HEADING = """\
Planetoid is built with Rust's standard library (MIT OR Apache-2.0) and with the crates below, unchanged. Their source
can be had from the repositories that are named. The Windows download also holds the runtime libraries of MinGW-w64
(MIT and ZPL-2.1) and of GCC (GPL-3.0 with the GCC Runtime Library Exception).

The crates come first, and then each licence text once, with the crates that it covers. A crate that came without a
text is under the standard one of the licence that is named, and its authors hold the copyright.
"""

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def shipped_packages() -> list[Package]:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}", *targets)
    shipped = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [own for own in packages if own["source"] and (own["name"], "v" + own["version"]) in shipped]


def licence_texts(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    files = [file for file in sorted(folder.rglob("*")) if file.is_file() and LICENCE_FILE.search(file.name)]
    files = [
        file
        for file in files
        if file.suffix not in (".rs", ".license") and NOT_SHIPPED.isdisjoint(file.relative_to(folder).parts)
    ]
    # Where there is a choice, the MIT licence is taken.
    may_choose = re.search(r"MIT ?(OR|/)|(OR|/) ?MIT", package["license"] or "") and "AND" not in package["license"]
    if may_choose and any("mit" in file.name.lower() for file in files):
        files = [file for file in files if file.parent != folder or "apache" not in file.name.lower()]
    return [file.read_text("utf-8", "replace").strip() for file in files]


def notices() -> str:
    lines = [HEADING]
    texts: dict[str, str] = {}
    covered: dict[str, list[str]] = defaultdict(list)
    for package in shipped_packages():
        own_texts = licence_texts(package)
        authors = [] if own_texts else [author.split(" <")[0] for author in package["authors"]]
        facts = [f"{package['name']} {package['version']}", package["license"], package["repository"], *authors]
        lines.append(", ".join(filter(None, facts)))
        for text in own_texts:
            words = " ".join(text.split())
            texts.setdefault(words, text)
            covered[words].append(package["name"])
    for words, names in covered.items():
        lines += ["", "=" * 80, ", ".join(dict.fromkeys(names)), "=" * 80, "", texts[words]]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        NOTICES.write_text(notices(), "utf-8")
    elif NOTICES.read_text("utf-8") != notices():
        sys.exit("error: assets/THIRD-PARTY.txt is out of date. Run scripts/notices.py")
