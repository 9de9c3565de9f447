#!/usr/bin/env python3
"""Import a running Slurm, then submit the commands that `clusterbook fit` writes and compare what happens.

    sudo tests/live-slurm/run.py target/debug/clusterbook

Needs Python 3.11, unshare, ip and Debian's slurmctld, slurmd, slurmdbd, slurm-client, munge and mariadb-server.
Slurm runs in a network namespace that has only loopback. Exits with 1 on any disagreement.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from private_slurm import USER, Cluster, Slurm, running, wait_for

Answer = dict[str, Any]

ID = "live"
PENDING_SECONDS = 3  # the scheduler runs every second, and the cluster is otherwise empty
PASSING_REASONS = ("None", "Resources", "Priority")
IMPORT = ("./clusterbook", "import", "slurm", "--id", ID, "--user", USER)


def expect(slurm: Slurm, status: int, *argv: str) -> str:
    done = slurm.user(*argv)
    if done.returncode != status:
        raise SystemExit(f"{' '.join(argv)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def check_import(slurm: Slurm, is_private: bool) -> None:
    """Import as an ordinary user; a drained node is then no difference, and a new time limit is one."""
    said = expect(slurm, 0, *IMPORT)
    print(said, end="")
    text = (slurm.jobs_dir / "content" / ID / "cluster.toml").read_text()
    data = tomllib.loads(text)
    assert data["complete"] and USER not in text, text
    assert "staff" in data["partitions"], "a partition that is closed to the user is missing"
    assert data["qos"]["long"]["limit_factor"] == 0.5 and data["scheduler"]["licenses"] == {"ansys": 10}, text
    # Under PrivateData=users the account's own limits are hidden, and the import must say so.
    assert ("PrivateData=users" in said) == ("slurm-account-limits" in data.get("not_checked", {})) == is_private, said

    expect(slurm, 0, "sh", "-c", expect(slurm, 0, *IMPORT[:3], "--save-command"))
    expect(slurm, 0, *IMPORT, "slurm-dump", "--check")

    slurm.admin("scontrol", "update", "NodeName=a1", "State=DRAIN", "Reason=fan Weight=9")
    expect(slurm, 0, *IMPORT, "--check")
    slurm.admin("scontrol", "update", "NodeName=a1", "State=RESUME")
    slurm.admin("scontrol", "update", "PartitionName=fat", "MaxTime=12:00:00")
    print(expect(slurm, 1, *IMPORT, "--check"), end="")
    expect(slurm, 0, *IMPORT)
    slurm.wait_idle()


def random_job(rng: random.Random) -> list[str]:
    choices = {
        "--nodes": ["", "", "", "1", "2", "3"],
        "--ntasks-per-node": ["", "", "1", "2", "4"],
        "--cpus-per-task": ["", "1", "3", "8", "12", "33", "48"],
        "--mem": ["", "4G", "50G", "100G", "190000", "400G"],
        "--gres": ["", "", "", "", "gpu:1", "gpu:a100:2", "gpu:t4:2", "gpu:4"],
        "--time": ["10", "2:00:00", "8:00:00", "1-0", "2-0", "5-0"],
    }
    picked = {option: rng.choice(values) for option, values in choices.items()}
    return [f"{option}={value}" for option, value in picked.items() if value]


def generated(slurm: Slurm, seed: int) -> Iterator[Answer]:
    """Distinct commands, about two in three of which are said to fit."""
    rng, seen = random.Random(seed), set()
    while True:
        answers = json.loads(slurm.user("./clusterbook", "fit", ID, "--json", "--", *random_job(rng)).stdout)
        want_fit = rng.random() < 0.75
        options = [one for one in answers["options"] if one["open"] and (one["verdict"] == "fits") == want_fit]
        if options and (answer := rng.choice(options))["command"] not in seen:
            seen.add(answer["command"])
            yield answer


def submit(slurm: Slurm, command: str) -> tuple[str, int, str]:
    """Slurm's verdict, the billing of a job that ran, and Slurm's own words."""
    done = slurm.user("sh", "-c", command)
    job = re.search(r"Submitted batch job (\d+)", done.stdout)
    if not job:
        return "rejected", 0, done.stderr.strip()
    began = time.monotonic()
    while time.monotonic() - began < 120:
        time.sleep(0.3)
        fields = dict(re.findall(r"(\w+)=(\S*)", slurm.admin("scontrol", "show", "job", job[1])))
        patience = PENDING_SECONDS * (4 if fields["Reason"] in PASSING_REASONS else 1)
        if fields["JobState"] == "PENDING" and time.monotonic() - began > patience:
            slurm.admin("scancel", job[1])
            return "never-starts", 0, fields["Reason"]
        if fields["JobState"] == "COMPLETED":
            tres = fields.get("AllocTRES") or fields["TRES"]
            billing = re.search(r"billing=(\d+)", tres)
            return "fits", int(billing[1]) if billing else 0, tres
    raise TimeoutError(f"{command} did not end")


def compare(slurm: Slurm, count: int, seed: int) -> int:
    tally: Counter[str] = Counter()
    for _, answer in zip(range(count), generated(slurm, seed), strict=False):
        verdict, billing, words = submit(slurm, answer["command"])
        rate = answer["rate"]
        tally[verdict] += 1
        if verdict != answer["verdict"] or (verdict == "fits" and not rate["min"] <= billing <= rate["max"]):
            tally["disagreements"] += 1
            print(f"{answer['command']}\n  clusterbook: {answer['verdict']}, {rate}\n  Slurm: {verdict}, {words}")
        elif verdict == "fits" and rate["min"] == rate["max"]:
            tally["billed at one exact rate"] += 1
    print(slurm.admin("sbatch", "--version").strip(), dict(tally))
    print(f"{count - tally['disagreements']} of {count} commands agree")
    return 1 if tally["disagreements"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clusterbook", type=Path, help="the binary to test")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--private", action="store_true", help="run under PrivateData=users")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        os.execvp("unshare", ["unshare", "--net", "--uts", sys.executable, "-B", *sys.argv, "--isolated"])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwind, so that the daemons stop
    spec = tomllib.loads((Path(__file__).parent / "clusters/live.toml").read_text())
    cluster = Cluster(ID, **spec, hides_users=options.private)
    with tempfile.TemporaryDirectory(prefix="live-slurm-") as work, running(cluster, Path(work)) as slurm:
        shutil.copy(options.clusterbook, slurm.jobs_dir / "clusterbook")
        (slurm.jobs_dir / "clusterbook.toml").write_text('schema = 1\ntitle = "Live"\n')
        (slurm.jobs_dir / "job.sh").write_text("#!/bin/sh\nexit 0\n")
        wait_for("the user's association", lambda: slurm.user("sbatch", "--test-only", "job.sh").returncode == 0)
        check_import(slurm, options.private)
        return compare(slurm, options.count, options.seed)


if __name__ == "__main__":
    sys.exit(main())
