#!/usr/bin/env python3
"""Build sites that are large in one way each, at two sizes, and print the scale table of docs/performance.md.

Fails if time, memory or output grows much faster than the site, or if 10,000 pages take 500 MB. Needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Site = dict[str, str]

FACTOR = 4
# Quadratic growth would be 16.
MAX_GROWTH = 7
MAX_MEGABYTES = 500
# Shorter times are mostly the start of the process.
SHORTEST_SECONDS = 0.1
NATIVE = {"clusterbook.toml": "schema = 1\n"}


def package(n: int) -> str:
    return f"# Package {n}\n\nLoad it with `module load package/{n}`, and then submit a job as usual.\n"


def flat_folder(count: int) -> Site:
    return NATIVE | {f"content/software/package-{n}.md": package(n) for n in range(count)}


def folders(count: int) -> Site:
    return NATIVE | {f"content/package-{n}/index.md": package(n) for n in range(count)}


def listed_in_nav(count: int) -> Site:
    nav = "".join(f"  - Package {n}: package-{n}.md\n" for n in range(count))
    pages = {f"docs/package-{n}.md": "No heading.\n" for n in range(count)}
    return pages | {"mkdocs.yml": f"site_name: Large\nnav:\n{nav}"}


def headings(count: int) -> Site:
    return NATIVE | {"content/index.md": "# All\n\n" + "## Usage\n\nText.\n\n" * count}


def links(count: int) -> Site:
    return NATIVE | {"content/index.md": "".join(f"## H{n}\n\n[Next](index.md#h{n})\n\n" for n in range(count))}


def findings_in_a_page(count: int) -> Site:
    page = "".join(f"## H{n}\n\n[Gone](#h{n}x)\n\n" for n in range(count))
    return {"mkdocs.yml": "site_name: Large\n", "docs/index.md": page}


def findings_in_pages(count: int) -> Site:
    pages = {f"docs/package-{n}.md": f"[Gone](pakage-{n}.md)\n" for n in range(count)}
    return pages | {"mkdocs.yml": "site_name: Large\n"}


SHAPES: tuple[tuple[str, Callable[[int], Site], int], ...] = (
    ("pages in one folder", flat_folder, 10_000),
    ("folders of one page", folders, 10_000),
    ("pages in one list of `nav`", listed_in_nav, 10_000),
    ("pages with a broken link each", findings_in_pages, 10_000),
    ("equal headings in a page", headings, 80_000),
    ("headings and links in a page", links, 80_000),
    ("broken anchors in a page", findings_in_a_page, 40_000),
)


class Cost(NamedTuple):
    seconds: float
    memory: float
    output: float


def cost(binary: Path, site: Site) -> Cost:
    """CPU time outside the kernel, whose share depends on the disk; peak memory and output in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in site.items():
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        build = subprocess.Popen([binary, "build", scratch], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(build.pid, 0)
        if status:
            sys.exit("a build failed")
        output = sum(path.stat().st_size for path in Path(scratch, "public").rglob("*") if path.is_file())
        return Cost(usage.ru_utime, usage.ru_maxrss * 1024 / 1e6, output / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clusterbook", type=Path, default=Path("target/release/clusterbook"), metavar="BINARY")
    binary = parser.parse_args().clusterbook.resolve()
    print("| Site | User time | Peak memory | Output |\n|---|--:|--:|--:|")
    failed = []
    for name, make, count in SHAPES:
        small, large = cost(binary, make(count // FACTOR)), cost(binary, make(count))
        growth = [after / before for before, after in zip(small, large, strict=True)]
        cells = (f"{large.seconds:.2f} s", f"{large.memory:.0f} MB", f"{large.output:.0f} MB")
        shown = " | ".join(f"{cell} ({times:.1f}×)" for cell, times in zip(cells, growth, strict=True))
        print(f"| {count:,} {name} | {shown} |", flush=True)
        growth[0] = large.seconds / max(small.seconds, SHORTEST_SECONDS)
        if max(growth) > MAX_GROWTH or large.memory > MAX_MEGABYTES:
            failed.append(name)
    if failed:
        print("Too costly:", ", ".join(failed), file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
