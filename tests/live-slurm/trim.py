#!/usr/bin/env python3
"""Copy what record.py wrote into a folder of fixtures, with only the files and fields that tests use."""

from __future__ import annotations

import argparse
import json
import re
import shlex
from pathlib import Path
from typing import Any

Record = dict[str, Any]

DUMPS = re.compile(r"scontrol_show_(config|licenses|node|partition)\.txt|sacctmgr_.*_P\.txt|default_columns_.*")
PASSING = re.compile(r"^ +(BootTime|LastBusyTime|CurrentWatts|AllocTRES|OS|NodeAddr|ActiveFeatures)=.*\n", re.M)
TOTALS = ("nodes", "cpus", "mem_mib", "gpus", "billing", "time_limit_min")


def job(record: Record) -> Record:
    if record["starts"]:
        return {"args": record["args"], "verdict": "fits"} | {key: record[key] for key in TOTALS}
    if record["accepted"]:
        return {"args": record["args"], "verdict": "never-starts", "why": record["pending_reason"]}
    why = re.sub(r"^sbatch: (error|fatal): (Batch job submission failed: )?", "", record["error"].split("\n")[0])
    return {"args": record["args"], "verdict": "rejected", "why": why}


def job_with_queue(record: Record) -> Record:
    return job(record) | {key: record[key] for key in ("partition", "qos") if key in record}


def spelling(record: Record) -> Record:
    kind, text = record["kind"], record["input"]
    case: Record = {"script": text} if kind.startswith("script") else {}
    line = text if kind == "args" else record.get("args", "")
    case |= {"args": [f"--{kind}={text}"] if kind in ("time", "mem") else shlex.split(line)}
    if not record["accepted"]:
        return case | {"accepted": False}
    names = {"name": record["job"]["JobName"], "partition": record["job"]["Partition"]}
    return case | {"accepted": True} | {key: record[key] for key in TOTALS if key in record} | names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a recorded cluster's folder, or spellings.jsonl")
    parser.add_argument("target", type=Path, help="the folder or file to write")
    options = parser.parse_args()
    source, target, trim = options.source, options.target, spelling
    if source.is_dir():
        target.mkdir(parents=True, exist_ok=True)
        for path in source.iterdir():
            if DUMPS.fullmatch(path.name):
                (target / path.name).write_text(PASSING.sub("", path.read_text()))
        trim = job_with_queue if "JobSubmitPlugins" in (source / "slurm.conf").read_text() else job
        source, target = source / "verdicts.jsonl", target / "verdicts.jsonl"
    records = (trim(json.loads(line)) for line in source.read_text().splitlines())
    target.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


if __name__ == "__main__":
    main()
