#!/usr/bin/env python3
"""Measure cold builds, memory and reloads, and print the tables of docs/performance.md.

CORPUS is an MkDocs project. Needs Linux, Hugo on PATH, Chromium and `npm ci`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import peers

ROOT = Path(__file__).resolve().parent.parent
COPIES = 10
SLOW_PEERS = "zola,mdbook,zensical,mkdocs"

# What is saved, its file, and the page that is open.
EXAMPLE_EDITS = (
    ("a page", "content/nexus/index.md", "nexus/"),
    ("a page with a calculator", "content/zaratan/cost.md", "zaratan/cost/"),
    ("a cluster file", "content/nexus/cluster.toml", "nexus/"),
)
STYLESHEET = "static/css/own.css"


def output_of(*command: object) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_binary(profile: str) -> Path:
    subprocess.run(["cargo", "build", "--quiet", "--profile", profile], cwd=ROOT, check=True)
    return ROOT / "target" / ("debug" if profile == "dev" else profile) / "clusterbook"


def build_seconds(corpus: Path, binary: Path, tools: str, copies: int, runs: int) -> dict[str, float]:
    options = ["--copies", copies, "--runs", runs, "--clusterbook", binary, "--only", tools]
    rows = map(json.loads, output_of(sys.executable, peers.__file__, corpus, *options).splitlines())
    return {row["tool"]: row["seconds"] for row in rows}


def copy_seconds(corpus: Path, binary: Path, copies: int, runs: int) -> float:
    """The time of `cp -r` for clusterbook's output, which no build of the same files can do much better."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch)
        peers.write(site, peers.mkdocs_site(peers.read_pages(corpus, copies)))
        subprocess.run([binary, "build", site, "--out", site / "built"], check=True, capture_output=True)
        return peers.median_seconds(site, ["cp", "-r", "built", "public"], runs)[0]


def cold_builds(corpus: Path, binary: Path, runs: int, all_peers: bool) -> None:
    small, large = (build_seconds(corpus, binary, "clusterbook,hugo", copies, runs) for copies in (1, COPIES))
    if all_peers:
        small |= build_seconds(corpus, binary, SLOW_PEERS, 1, 1)
        large |= build_seconds(corpus, binary, SLOW_PEERS, COPIES, 1)
    small["cp -r"], large["cp -r"] = (copy_seconds(corpus, binary, copies, runs) for copies in (1, COPIES))
    pages = len(peers.read_pages(corpus, 1))
    print(f"| Cold build | {pages} pages | {pages * COPIES:,} pages | Growth |\n|---|--:|--:|--:|")
    for tool in small:
        print(f"| {tool} | {small[tool]:.3f} s | {large[tool]:.3f} s | {large[tool] / small[tool]:.1f}× |")
    for other in ("hugo", "cp -r"):
        shares = (f"{times['clusterbook'] / times[other]:.2f} |" for times in (small, large))
        print(f"| clusterbook ÷ {other} |", *shares, "|", flush=True)


def build_peak_mb(binary: Path, site: Path) -> float:
    build = subprocess.Popen([binary, "build", site], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(build.pid, 0)
    if status:
        raise SystemExit(f"the build of {site} failed")
    return usage.ru_maxrss * 1024 / 1e6


def reload_row(name: str, binary: Path, site: Path, file: str, url: str, runs: int) -> None:
    result = json.loads(output_of("node", ROOT / "bench/reload.js", binary, site, file, url, runs))
    reload, rebuild = statistics.median(result["reloadMs"]), statistics.median(result["rebuildMs"])
    print(f"| {name} | {reload:.0f} ms | {rebuild:.0f} ms | {result['peakKiB'] * 1024 / 1e6:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--all-peers", action="store_true", help="also time each slower peer on PATH, once")
    args = parser.parse_args()
    if not shutil.which("hugo"):
        parser.error("hugo is not on PATH")
    release, debug = compile_binary("release"), compile_binary("dev")
    cold_builds(args.corpus, release, args.runs, args.all_peers)

    with tempfile.TemporaryDirectory() as scratch:
        large, example = Path(scratch, "large"), Path(scratch, "example")
        pages = peers.read_pages(args.corpus, COPIES)
        peers.write(large, peers.mkdocs_site(pages))
        shutil.copytree(ROOT / "content", example / "content")
        shutil.copy(ROOT / "clusterbook.toml", example)
        print(f"\nPeak memory of a build of {len(pages):,} pages: {build_peak_mb(release, large):.0f} MB.\n")

        print("| Save to new page | In the browser | Of which the rebuild | Peak memory |\n|---|--:|--:|--:|")
        for profile, binary in (("release", release), ("`cargo run`", debug)):
            for what, file, url in EXAMPLE_EDITS:
                reload_row(f"Example site, {what}, {profile}", binary, example, file, url, args.runs)
        typical = sorted(pages, key=lambda name: len(pages[name]))[len(pages) // 2]
        url = typical.removesuffix(".md").removesuffix("/index") + "/"
        reload_row(f"{len(pages):,} pages, the median page, release", release, large, f"docs/{typical}", url, args.runs)
        peers.write(large, {"clusterbook.toml": "schema = 1\n", STYLESHEET: ""})
        reload_row(f"{len(pages):,} pages, a stylesheet, release", release, large, STYLESHEET, url, args.runs)


if __name__ == "__main__":
    main()
