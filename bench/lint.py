#!/usr/bin/env python3
"""Time `clusterbook lint` on 1,000 files, which are copies of the pages in some folders. Exits with 1 over a second."""

import argparse
import itertools
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILES = 1000
RUNS = 9


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path, nargs="+", help="folders with Markdown or reStructuredText")
    parser.add_argument("--site", type=Path, default=ROOT / "tests/fixtures/corpora/cscs")
    parser.add_argument("--clusterbook", type=Path, default=ROOT / "target/release/clusterbook")
    args = parser.parse_args()
    pages = [(top, page) for top in args.docs for page in sorted(top.rglob("*")) if page.suffix in (".md", ".rst")]
    if not pages:
        sys.exit("there are no pages")

    with tempfile.TemporaryDirectory() as folder:
        size = 0
        for index, (top, page) in zip(range(FILES), itertools.cycle(pages)):
            copy = Path(folder, str(index // len(pages)), top.name, page.relative_to(top))
            copy.parent.mkdir(parents=True, exist_ok=True)
            size += Path(shutil.copyfile(page, copy)).stat().st_size
        wall, cpu = [], []
        for _ in range(RUNS):
            started, used = time.perf_counter(), cpu_seconds()
            command = [args.clusterbook, "lint", folder, "--site", args.site]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            wall.append(time.perf_counter() - started)
            cpu.append(cpu_seconds() - used)
    if f"Checked {FILES:,} files" not in run.stdout:
        sys.exit(run.stdout + run.stderr)
    print(run.stdout, end="")
    print(f"{size / 1e6:.1f} MB in {statistics.median(wall):.3f} s, with {statistics.median(cpu):.3f} s of CPU time")
    return 0 if statistics.median(wall) < 1 else 1


if __name__ == "__main__":
    sys.exit(main())
