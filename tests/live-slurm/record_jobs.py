#!/usr/bin/env python3
"""Run jobs of known CPU and memory use on a private Slurm, and record what its tools say of them.

    sudo tests/live-slurm/record_jobs.py tests/fixtures/sacct/26.05 --tools DIR

DIR holds `reportseff` (PyPI) and Slurm's `seff`. The rest is as for run.py. It takes about four minutes.
"""

from __future__ import annotations

import argparse
import os
import shlex
import signal
import sys
import tempfile
import time
from pathlib import Path

from private_slurm import Cluster, Slurm, running, wait_for

# Zaratan's published rates, on invented nodes.
CLUSTER = Cluster(
    "zaratan",
    """\
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=gres/gpu,gres/gpu:a100
DefMemPerCPU=4000
GresTypes=gpu
JobAcctGatherFrequency=2
JobAcctGatherType=jobacct_gather/linux
PriorityFlags=MAX_TRES
PriorityType=priority/multifactor
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
NodeName=compute[1-2] Sockets=2 CoresPerSocket=64 ThreadsPerCore=1 RealMemory=512000
NodeName=gpu1 Sockets=2 CoresPerSocket=64 ThreadsPerCore=1 RealMemory=512000 Gres=gpu:a100:4
PartitionName=standard Nodes=compute[1-2] Default=YES MaxTime=7-0 TRESBillingWeights=CPU=1,Mem=0.25G
PartitionName=gpu Nodes=gpu1 MaxTime=7-0 DenyQos=small TRESBillingWeights=CPU=1,Mem=0.25G,GRES/gpu:a100=48
""",
    {"small": "MaxTRESPerUser=mem=8G"},
    {"lab-aac": "QOS=normal,small DefaultQOS=normal"},
)

# usage: use MIB CPU_SECONDS SECONDS. MIB may list one amount for each task.
USE = """\
#!/usr/bin/env python3
import os, sys, time
amounts, began = sys.argv[1].split(","), time.monotonic()
held = b"x" * (int(amounts[int(os.environ["SLURM_PROCID"]) % len(amounts)]) << 20)
while time.process_time() < float(sys.argv[2]):
    sum(range(100_000))
time.sleep(max(0, float(sys.argv[3]) - (time.monotonic() - began)))
"""

JOBS = {
    "idle": ("-c4 --mem=8G -t60", "sleep 70"),
    "thread": ("-c64 --mem=256G -t600", "./use 500 66 70"),
    "tasks": ("-N2 -n4 --mem=4G -t60", "srun ./use 200 3 70"),
    "uneven": ("-n2 -N1 --mem=4G -t60", "srun ./use 300,50 2 70"),
    "steps": ("-n4 -N1 --mem=4G -t60", "srun -n1 ./use 300 2 35; srun -n4 ./use 100 1 35"),
    "array": ("-a1-3 -c2 --mem=8G -t30", "./use ${SLURM_ARRAY_TASK_ID}00 2 $((60 + 5 * SLURM_ARRAY_TASK_ID))"),
    "timeout": ("-c2 --mem=2G -t1", "./use 100 2 600"),
    "failed": ("-c2 --mem=2G -t30", "./use 100 1 65; exit 3"),
    "brief": ("-c2 --mem=2G -t30", "true"),
    "gpu": ("-pgpu --gres=gpu:a100:1 -c16 --mem=64G -t120", "./use 200 4 70"),
    "requeued": ("-c8 --mem=8G -t30 --requeue", "./use 50 1 65"),
}

WAITING = {
    "held": "--hold",
    "later": "--begin=now+1day",
    "long": "-t10-0",
    "memory": "--qos=small --mem=16G",
    "denied": "-pgpu --qos=small",
    "after": "--dependency=afterany:{running}",
    "throttled": "-a1-3%1",
}

# What `clusterbook usage` and `clusterbook efficiency` ask for. The latter has -D too, which reportseff lacks.
USAGE = (
    "sacct -P -X -D -T -a -A lab-aac -S now-1days -o JobID,Account,User,Partition,QOS,State,AllocTRES,Elapsed,Start,End"
)
EFFICIENCY = (
    "sacct -P -S now-7days -o JobID,JobName,User,Account,Partition,QOS,State,AllocTRES,NNodes,NTasks,"
    "Timelimit,Elapsed,TotalCPU,MaxRSS,TRESUsageInTot"
)


def output(slurm: Slurm, command: str) -> str:
    done = slurm.user(*shlex.split(command))
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stdout}{done.stderr}")
    return slurm.scrub(done.stdout)


def submit(slurm: Slurm, name: str, options: str, body: str) -> str:
    return output(slurm, f"sbatch --parsable -J {name} {options} --wrap {shlex.quote(body)}").strip()


def run_jobs(slurm: Slurm) -> dict[str, str]:
    ids = {name: submit(slurm, name, *job) for name, job in JOBS.items()}
    time.sleep(20)
    slurm.admin("scontrol", "requeue", ids["requeued"])
    wait_for("the requeue", lambda: "PENDING" in output(slurm, f"squeue -ho %T -j {ids['requeued']}"))
    slurm.admin("scontrol", "update", f"JobId={ids['requeued']}", "StartTime=now")
    wait_for("the jobs", lambda: not output(slurm, "squeue -h"), 600)
    time.sleep(8)  # slurmdbd is told a little later
    return ids


def record(slurm: Slurm, tools: Path) -> dict[str, str]:
    (slurm.jobs_dir / "use").write_text(USE)
    (slurm.jobs_dir / "use").chmod(0o755)
    wait_for("the association", lambda: slurm.user("sbatch", "--test-only", "--wrap=true").returncode == 0)
    ids = run_jobs(slurm)
    columns = "JobID,State,CPUEff,MemEff"
    files = {
        "efficiency.txt": output(slurm, EFFICIENCY),
        "duplicates.txt": output(slurm, f"{EFFICIENCY} -D --units=M -j {ids['requeued']}"),
        "reportseff.txt": output(slurm, f"{tools}/reportseff --parsable --format={columns} {' '.join(ids.values())}"),
        "seff.txt": "".join(output(slurm, f"{tools}/seff {job}") for job in ids.values()),
    }
    busy = submit(slurm, "running", "-c4 --mem=8G -t60", "sleep 600")
    waiting = [submit(slurm, name, options.format(running=busy), "sleep 600") for name, options in WAITING.items()]
    time.sleep(35)  # some reasons are set by the backfill scheduler
    files["usage.txt"] = output(slurm, USAGE)
    files["usage-raw.txt"] = output(slurm, "sacct -P -X -D -S now-1days -o JobID,State,AllocTRES,ElapsedRaw")
    files["squeue.txt"] = output(slurm, "squeue")
    files["scontrol.txt"] = "".join(output(slurm, f"scontrol show job {job}") for job in waiting[2:5])
    slurm.admin("scancel", busy, *waiting)
    wait_for("an empty queue", lambda: not output(slurm, "squeue -h"))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tools", type=Path, required=True)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        os.execvp("unshare", ["unshare", "--net", "--uts", sys.executable, "-B", *sys.argv, "--isolated"])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwind, so that the daemons stop
    with tempfile.TemporaryDirectory(prefix="live-slurm-") as work, running(CLUSTER, Path(work)) as slurm:
        files = record(slurm, options.tools.resolve())
    options.out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (options.out / name).write_text(text)


if __name__ == "__main__":
    main()
