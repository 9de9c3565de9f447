#!/usr/bin/env python3
"""Run `clusterbook verify` against a real Slurm: with the right cluster file, then with one fault at a time.

    sudo tests/live-slurm/in_release.sh sid ROOT_DIR . tests/live-slurm/verify.py target/debug/clusterbook filtered

The faults are those of the recording's faults.toml, and each of its rules left out in turn. Exits with 1 if the right
file disagrees, if a fault is missed, or if Slurm has seen a job afterwards.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import signal
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from private_slurm import USER, Cluster, Slurm, running, wait_for
from record import load

RECORDINGS = Path(__file__).resolve().parent.parent / "fixtures/slurm-filters"


def faults(name: str, text: str) -> Iterator[tuple[str, str, str]]:
    """What is wrong, the file with that fault, and the key that verify should name."""
    listed = RECORDINGS / name / "faults.toml"
    plan = tomllib.loads(listed.read_text()) if listed.exists() else {}
    for fault in plan.get("fault", []):
        if fault["right"] not in text:
            raise SystemExit(f"the file has no {fault['right']!r}")
        yield fault["what"], text.replace(fault["right"], fault["wrong"], 1), fault["key"]
    for number, rule in enumerate(re.finditer(r"^\[\[rules\]\]\n(?:.+\n)+", text, re.M), 1):
        if number in plan.get("redundant", []):
            continue
        rest = text[rule.end() :]
        if "otherwise" not in rule[0]:  # the next of its chain now leads
            rest = re.sub(r"\A(\n(?:#.*\n)*\[\[rules\]\]\n)otherwise = true\n", r"\1", rest)
        yield f"rule {number} left out", text[: rule.start()] + rest, ""


def verify(slurm: Slurm, name: str, text: str, *options: str) -> dict[str, Any]:
    (slurm.jobs_dir / "content" / name / "cluster.toml").write_text(text)
    done = slurm.user("./clusterbook", "verify", name, "--json", "--rate=100", *options)
    if not done.stdout or done.returncode not in (0, 1):
        raise SystemExit(f"verify exited with {done.returncode}:\n{done.stderr}")
    report: dict[str, Any] = json.loads(done.stdout)
    assert done.returncode == bool(report["disagreements"]) and report["asked"] <= 200
    return report


def examine(slurm: Slurm, name: str, save: Path | None) -> bool:
    imported = slurm.user("./clusterbook", "import", "slurm", "--id", name, "--user", USER)
    assert imported.returncode == 0, imported.stderr
    rules = RECORDINGS / name / "rules.toml"
    text = (slurm.jobs_dir / "content" / name / "cluster.toml").read_text()
    text += f"\n{rules.read_text()}" if rules.exists() else ""

    right = verify(slurm, name, text, "--save=run.json")
    print(f"the right file: {json.dumps(right, indent=1)}", flush=True)
    if save:
        shutil.copy(slurm.jobs_dir / "run.json", save)
    found = []
    for what, wrong, key in faults(name, text):
        shown = [each for each in verify(slurm, name, wrong)["disagreements"] if key in each["look_at"]]
        found.append(bool(shown))
        outcome = f"{' '.join(shown[0]['args'])} -> {shown[0]['look_at']}" if shown else "MISSED"
        print(f"{what}: {outcome}", flush=True)
    jobs = slurm.admin("sacct", "-anX", "-S", "1971-01-01") + slurm.admin("squeue", "-ah", "-t", "all")
    version = slurm.admin("sbatch", "--version").strip()
    print(f"{version}: {sum(found)} of {len(found)} faults found; {len(jobs.splitlines())} jobs in sacct and squeue")
    return not right["disagreements"] and all(found) and not jobs.strip()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clusterbook", type=Path, help="the binary to test")
    parser.add_argument("name", help="a cluster of clusters/, or r and a seed")
    parser.add_argument("--save", type=Path, help="where to keep the run with the right file")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        os.execvp("unshare", ["unshare", "--net", "--uts", sys.executable, "-B", *sys.argv, "--isolated"])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwind, so that the daemons stop
    spec = load(options.name)
    tree = tuple(spec.get("tree", {}).items())
    cluster = Cluster(options.name, spec["slurm_conf"], spec["qos"], spec["accounts"], tree, spec.get("filter", ""))
    with tempfile.TemporaryDirectory(prefix="live-slurm-") as work, running(cluster, Path(work)) as slurm:
        shutil.copy(options.clusterbook, slurm.jobs_dir / "clusterbook")
        (slurm.jobs_dir / "clusterbook.toml").write_text('schema = 1\ntitle = "Live"\n')
        probe = ("sbatch", "--test-only", "--time=1", "--wrap=true")
        wait_for("the user's association", lambda: "Invalid account" not in slurm.user(*probe).stderr)
        return 0 if examine(slurm, options.name, options.save) else 1


if __name__ == "__main__":
    sys.exit(main())
