#!/usr/bin/env python3
"""Measure how many faults `clusterbook lint` catches in a centre's docs.

In copies of DOCS, every whole job script is made to ask for 99 days, and then has an option mistyped. The scripts are
found by a plain search, so one that lint does not see counts against it. Exits with 1 if a target is missed.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENDINGS = {".md", ".mdx", ".rst", ".txt", ".wiki", ".html", ".sh", ".slurm", ".sbatch"}
TARGETS = {"judged": 0.90, "99 days caught": 0.90, "mistyped option found at its line": 0.97}

INTERPRETER = re.compile(r"[\s>]*#! ?/")
COMMENT_OR_BLANK = re.compile(r"[\s>]*(#|$)")
DIRECTIVE = re.compile(r"([\s>]*)#SBATCH\s+-")
TIME = re.compile(r"(?<=\s)(--time[= ]\s*|-t\s*)(<[^>]*>|\S+)")
LONG_OPTION = re.compile(r"(?<=\s--)([a-z])([a-z])")

Place = tuple[str, int]


@dataclass
class Script:
    file: str
    # Indices into the file's lines.
    first: int
    directives: list[int]


def lines_of(path: Path) -> list[str]:
    return path.read_bytes().decode(errors="surrogateescape").split("\n")


def scripts_in(docs: Path) -> list[Script]:
    scripts = []
    for path in sorted(path for path in docs.rglob("*") if path.suffix in ENDINGS and path.is_file()):
        lines = lines_of(path)
        for first in (index for index, line in enumerate(lines) if INTERPRETER.match(line)):
            end = first + 1
            while end < len(lines) and COMMENT_OR_BLANK.match(lines[end]) and not INTERPRETER.match(lines[end]):
                end += 1
            if directives := [index for index in range(first, end) if DIRECTIVE.match(lines[index])]:
                scripts.append(Script(path.relative_to(docs).as_posix(), first, directives))
    return scripts


def ask_for_99_days(lines: list[str], script: Script) -> int:
    timed = [index for index in script.directives if TIME.search(lines[index].split(" #", 1)[0] + " ")]
    timed = timed or [index for index in script.directives if TIME.search(lines[index])]
    index = (timed or script.directives)[-1]
    if timed:
        lines[index] = TIME.sub("--time=99-00:00:00", lines[index], count=1)
    else:
        lines[index] = lines[index].replace("#SBATCH", "#SBATCH --time=99-00:00:00", 1)
    return index


def mistype(lines: list[str], script: Script) -> int:
    index = script.directives[len(script.directives) // 2]
    lines[index], changed = LONG_OPTION.subn(r"\2\1", lines[index], count=1)
    if not changed:
        lines[index] = lines[index].replace("#SBATCH", "#SBATCH --tiem=5", 1)
    return index


def lint(binary: Path, docs: Path, site: Path) -> Any:
    run = subprocess.run([binary, "lint", ".", "--site", site, "--json"], cwd=docs, stdout=subprocess.PIPE, check=False)
    return json.loads(run.stdout)


def missed(args: argparse.Namespace, change: Callable[[list[str], Script], int], code: str) -> list[Place]:
    """The changed lines at which there is no finding with `code`."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(args.docs, Path(folder) / args.docs.name)
        changed = []
        for script in scripts_in(copy):
            lines = lines_of(copy / script.file)
            changed.append((script.file, change(lines, script) + 1))
            (copy / script.file).write_bytes("\n".join(lines).encode(errors="surrogateescape"))
        findings = lint(args.clusterbook, copy, args.site)["diagnostics"]
    found = {(finding["file"], finding["line"]) for finding in findings if finding["code"] == code}
    return [place for place in changed if place not in found]


def main() -> int:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=path, help="the sources of the docs")
    parser.add_argument("site", type=path, help="the folder with their cluster files")
    parser.add_argument("--clusterbook", type=path, default=ROOT / "target/debug/clusterbook")
    parser.add_argument("--misses", action="store_true", help="list the scripts that were missed")
    args = parser.parse_args()

    scripts = [(script.file, script.first + 1) for script in scripts_in(args.docs)]
    if not scripts:
        sys.exit(f"{args.docs} has no job scripts")
    report = lint(args.clusterbook, args.docs, args.site)
    judged = {(one["file"], one["line"]) for one in report["coverage"]["details"] if one["status"] == "judged"}
    misses = [
        [place for place in scripts if place not in judged],
        missed(args, ask_for_99_days, "over-time-limit"),
        missed(args, mistype, "unknown-option"),
    ]

    print(f"{args.docs.name}: {len(scripts)} whole scripts; {len(report['diagnostics'])} findings before any change")
    is_met = True
    for (name, target), places in zip(TARGETS.items(), misses, strict=True):
        hits = len(scripts) - len(places)
        is_met &= hits >= target * len(scripts)
        print(f"  {name}: {hits} ({hits / len(scripts):.0%}; the target is {target:.0%})")
        for file, line in places if args.misses else []:
            print(f"    {file}:{line}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
