#!/usr/bin/env python3
"""Time the import of a large cluster, in seconds of CPU, and one answer from what it wrote."""

import argparse
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

DUMP = Path(__file__).resolve().parent.parent / "tests/fixtures/slurm-26.05/campus"

# The memory and the feature of the node with a given number.
KINDS: dict[str, Callable[[int], tuple[int, str]]] = {
    "alike": lambda _: (190000, "ib"),
    "each with 1 MiB more": lambda number: (190000 + number, "ib"),
    "each with a feature of its own": lambda number: (190000, f"slot{number}"),
}


def cpu_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([str(part) for part in command], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_dump(folder: Path, count: int, kind: Callable[[int], tuple[int, str]]) -> None:
    """`campus`, with so many nodes in place of its first four."""
    shutil.copytree(DUMP, folder)
    first, *others = (DUMP / "scontrol_show_node.txt").read_text().split("\n\n")
    nodes = [
        first.replace("=c01", f"=c{number:05}").replace("190000", str(mem)).replace("skylake", feature)
        for number in range(count)
        for mem, feature in [kind(number)]
    ]
    (folder / "scontrol_show_node.txt").write_text("\n\n".join(nodes + others[3:]))
    partitions = folder / "scontrol_show_partition.txt"
    partitions.write_text(partitions.read_text().replace("c[01-04]", f"c[00000-{count - 1:05}]"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusterbook", type=Path, help="a release build")
    parser.add_argument("--nodes", type=int, default=10_000)
    options = parser.parse_args()
    print(f"| {options.nodes:,} nodes | Import | One answer |\n|---|--:|--:|")
    for name, kind in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            site = Path(folder)
            write_dump(site / "dump", options.nodes, kind)
            imported = cpu_seconds(options.clusterbook, "import", "slurm", site / "dump", "--id", "big", "--site", site)
            answered = cpu_seconds(options.clusterbook, "job", "big", "--site", site, "--", "-n", 1000)
            print(f"| {name} | {imported:.2f} s | {answered:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
