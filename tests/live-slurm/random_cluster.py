"""A cluster with seeded random settings, as a definition for record.py, with lanes that aim jobs at its limits."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from typing import Any

JOBS = 240
NEWER_SETTINGS = re.compile(r" MaxCPUsPerSocket=\S+| MaxTRESRunMinsPer\S+|Flags=Relative |,Relative")
GPU_TYPES = ["a100", "h100", "l40s", "v100"]
ANY_JOB = [
    "--hint=nomultithread", "--hint=nomultithread", "--hint=compute_bound", "--hint=memory_bound", "--hint=multithread",
    "--threads-per-core=1", "--threads-per-core=2", "--ntasks-per-core=1", "--ntasks-per-core=2", "--exclusive",
    "--exclusive", "--exclusive=user", "--oversubscribe", "--overcommit", "--mincpus=6", "--spread-job", "--contiguous",
    "--time-min=20", "--sockets-per-node=1", "--sockets-per-node=2", "--cores-per-socket=8", "--cores-per-socket=24",
    "--ntasks-per-socket=4", "--ntasks-per-socket=12", "-L matlab:2", "-L matlab:9", "-L matlab:9|ansys:1", "--tmp=50G",
    "--array=1-3", "--array=1-900", "--use-min-nodes", "--distribution=cyclic", "--nice=10",
]  # fmt: skip
GPU_JOB = ["--cpus-per-gpu=3", "--cpus-per-gpu=8", "--gres-flags=enforce-binding", "--gpu-bind=closest"]


@dataclass(frozen=True)
class Nodes:
    stem: str
    count: int
    cpus: int  # those that jobs can have
    mem: int
    gpus: int
    gpu_type: str
    shards: int
    line: str

    @property
    def names(self) -> str:
        return f"{self.stem}[01-{self.count:02}]"


class Draw(random.Random):
    def maybe(self, chance: float, *settings: object) -> str:
        """One of the settings, or nothing."""
        return str(self.choice(settings)) if self.random() < chance else ""


def words(*parts: str, between: str = " ") -> str:
    return between.join(part for part in parts if part)


def draw_nodes(draw: Draw, stem: str, weight: int, gpu_type: str = "", has_shards: bool = False) -> Nodes:
    sockets, cores, threads = draw.choice([1, 2, 2, 2, 4]), draw.choice([8, 12, 16, 24, 32]), draw.choice([1, 1, 2])
    spec_cores, spec_mem = draw.choice([0, 0, 0, 2, 4]), draw.choice([0, 0, 4096])
    mem = sockets * cores * draw.choice([2000, 3900, 4096, 8000])
    count, gpus = draw.randint(1, 2) if gpu_type else draw.randint(2, 4), draw.choice([2, 4, 4, 8]) if gpu_type else 0
    shards = gpus * draw.choice([4, 8]) if has_shards else 0
    line = words(
        f"NodeName={stem}[01-{count:02}] Sockets={sockets} CoresPerSocket={cores} ThreadsPerCore={threads}",
        f"RealMemory={mem} Features=f{stem} Weight={weight}",
        f"CoreSpecCount={spec_cores}" * bool(spec_cores),
        f"MemSpecLimit={spec_mem}" * bool(spec_mem),
        draw.maybe(0.6, "TmpDisk=100000"),
        (f"Gres=gpu:{gpu_type}:{gpus}" + f",shard:{shards}" * has_shards) * bool(gpus),
    )
    return Nodes(stem, count, (sockets * cores - spec_cores) * threads, mem - spec_mem, gpus, gpu_type, shards, line)


def draw_partition(draw: Draw, name: str, groups: list[Nodes]) -> tuple[str, dict[str, Any]]:
    """A line of slurm.conf, and the lane that probes it."""
    first, nodes = groups[0], sum(group.count for group in groups)
    minutes = draw.choice([240, 1440, 2880, 7200])
    lane: dict[str, Any] = {
        "args": f"-p {name}",
        "cpus": [group.cpus for group in groups],
        "mem": [group.mem for group in groups],
        "time": [minutes],
        "nodes": [nodes],
        "extras": ANY_JOB + [f"-w {first.stem}01", f"-w {groups[-1].names}", f"-x {first.stem}01", f"-x {first.names}"],
    }
    lane["extras"] += [f"-C f{group.stem}" for group in groups]
    settings = [f"PartitionName={name} Nodes={','.join(group.names for group in groups)} MaxTime={minutes}"]
    for chance, key, value, bound in [
        (0.15, "MaxCPUsPerNode", first.cpus * 3 // 4, "cpus"),
        (0.12, "MaxCPUsPerSocket", draw.choice([6, 8, 12]), "cpus"),
        (0.2, "MaxNodes", max(1, nodes - 1), "nodes"),
    ]:
        if draw.random() < chance:
            settings.append(f"{key}={value}")
            lane[bound] = [value * (2 if key == "MaxCPUsPerSocket" else 1), *lane[bound]]
    if draw.random() < 0.15:
        settings.append(f"MaxMemPerNode={first.mem // 2}")
        lane["mem"].insert(0, first.mem // 2)
    else:
        settings.append(draw.maybe(0.3, f"MaxMemPerCPU={max(2000, first.mem // first.cpus)}"))
    if name != "main" and nodes > 2 and draw.random() < 0.1:
        settings.append("MinNodes=2")
        lane["min_nodes"], lane["nodes"] = 2, [max(2, count) for count in lane["nodes"]]
    weights = [f"CPU={draw.choice([0.5, 1.0, 1.0, 2.0])}", draw.maybe(0.7, "Mem=0.25G", "Mem=0.125G", "Mem=0.3G")]
    weights.append(draw.maybe(0.3, "License/matlab=5"))
    if first.gpus:
        lane |= {"gpus": [group.gpus for group in groups], "types": [group.gpu_type for group in groups]}
        lane["extras"] += GPU_JOB * 3
        settings += [draw.maybe(0.4, "DefCpuPerGPU=2", "DefCpuPerGPU=4"), draw.maybe(0.3, "DefMemPerGPU=8000")]
        weights += [f"GRES/gpu={draw.choice([8, 20])}", draw.maybe(0.3, f"GRES/gpu:{first.gpu_type}=30")]
        weights.append("GRES/shard=2" * bool(first.shards))
    settings += [
        draw.maybe(0.7, "DefaultTime=30", "DefaultTime=120"),
        draw.maybe(0.2, "OverSubscribe=EXCLUSIVE", "OverSubscribe=EXCLUSIVE", "OverSubscribe=FORCE:2"),
        draw.maybe(0.15 * (name != "main"), "AllowAccounts=science", "DenyAccounts=biology", "DenyQos=wide"),
        draw.maybe(0.2, "QOS=shared"),
        draw.maybe(0.15, "PriorityTier=5"),
        draw.maybe(0.85, f"TRESBillingWeights={words(*weights, between=',')}"),
    ]
    return words(*settings), lane


def draw_qos(draw: Draw, node: Nodes) -> str:
    flags = [draw.maybe(0.75, "DenyOnLimit"), draw.maybe(0.15, "OverPartQOS", "PartitionTimeLimit")]
    if draw.random() < 0.15:
        limit = draw.choice(["MaxTRESPerUser", "MaxTRESPerJob", "GrpTRES"])
        return f"Flags={words(*flags, 'Relative', between=',')} {limit}=cpu={draw.choice([10, 25, 40])}"
    cpus = node.cpus * draw.choice([1, 2])
    per_job = [f"cpu={cpus}", f"mem={node.mem}", "node=2", "gres/gpu=2", f"cpu={cpus},gres/gpu=4"]
    return words(
        f"Flags={words(*flags, between=',')}" * any(flags),
        f"Priority={draw.randint(0, 3)}",
        draw.maybe(0.5, "MaxWall=1-0", "MaxWall=4:00:00", "MaxWall=2-0"),
        draw.maybe(0.4, *(f"MaxTRESPerJob={limit}" for limit in per_job)),
        draw.maybe(0.3, *(f"{key}={limit}" for key in ("MaxTRESPerUser", "MaxTRESPerAccount") for limit in per_job)),
        draw.maybe(0.1, f"MaxTRESPerNode=cpu={node.cpus // 2}", "MinTRESPerJob=cpu=4"),
        draw.maybe(0.25, *(f"{key}=cpu={cpus * 600}" for key in ("MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerAccount",
                                                               "GrpTRESRunMins", "MaxTRESMinsPerJob"))),
        draw.maybe(0.2, "MaxSubmitJobsPerUser=100"),
    )  # fmt: skip


def directed(draw: Draw, name: str, group: Nodes) -> list[str]:
    """Jobs with the options that jobgen.py does not spell."""
    tasks = draw.choice([2, 8, group.cpus, group.cpus + 2])
    cases = [
        f"--nodes={draw.choice(['1,2', '1,3', '2,4', '1-3:2', '1-2', '2-4'])} -n {tasks}",
        f"-n {draw.randint(1, 4)} --tres-per-task=cpu={draw.choice([2, 5, group.cpus])}",
        f"-B {draw.choice(['1', '2:4', '2:8:1', '1:4:2'])}",
        f"-w {group.names} {draw.choice(['', '-n 1', '-N 1', f'-n {tasks}'])}",
        f"--mem=0 {draw.choice(['', '--exclusive', '-c 2'])}",
        f"-n {draw.randint(group.cpus, group.cpus * group.count)}",
    ]
    if group.gpus:
        cases += [
            f"-n {draw.randint(1, 3)} --tres-per-task=cpu=2,gres/gpu{draw.choice(['', ':' + group.gpu_type])}=2",
            f"--gpus-per-socket={draw.randint(1, 3)} --sockets-per-node={draw.randint(1, 2)}",
            f"--gpus={draw.randint(1, group.gpus)} --ntasks-per-gpu={draw.randint(1, 3)}",
        ]
    if group.shards:
        each = group.shards // group.gpus
        cases += [f"--gres=shard:{count}" for count in (1, each, each + 1, "1,gpu:1", "1 --exclusive")]
    return [f"-p {name} -t 20 {case}" for case in cases]


def define(seed: int, release: tuple[int, ...]) -> dict[str, Any]:
    def known(settings: str) -> str:
        return settings if release >= (24, 5) else NEWER_SETTINGS.sub("", settings)

    draw = Draw(seed)
    kinds = draw.sample(GPU_TYPES, 2)
    one, two = draw_nodes(draw, "c", 1), draw_nodes(draw, "d", draw.choice([1, 2, 2]))
    gpu, shared = draw_nodes(draw, "g", 3, kinds[0]), draw_nodes(draw, "v", 4, kinds[1], has_shards=True)
    members = {"main": [one], "other": draw.choice([[two], [two], [one, two]]), "viz": [shared]}
    members["gpu"] = draw.choice([[gpu], [gpu], [gpu, shared]])
    partitions = {name: draw_partition(draw, name, groups) for name, groups in members.items()}
    unit = draw.choice(
        ["CR_Core_Memory"] * 6 + ["CR_CPU_Memory"] * 2 + ["CR_Core_Memory,CR_ONE_TASK_PER_CORE", "CR_Core"]
    )
    lines = [
        f"AccountingStorageEnforce=associations,limits,qos{draw.maybe(0.5, ',safe')}",
        f"EnforcePartLimits={draw.choice(['ALL', 'ANY', 'NO'])}",
        f"SelectType=select/cons_tres\nSelectTypeParameters={unit}\nPriorityType=priority/multifactor",
        draw.maybe(0.5, "PriorityFlags=MAX_TRES"),
        "GresTypes=gpu,shard\nLicenses=matlab:4,ansys:2",
        f"AccountingStorageTRES=gres/gpu,gres/gpu:{kinds[0]},gres/gpu:{kinds[1]},gres/shard,license/matlab",
        f"DefMemPerCPU={draw.choice([500, 900, 1000])}",
        "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,max_array_tasks=50",
        *(group.line for group in (one, two, gpu, shared)),
        *(line + " Default=YES" * (name == "main") for name, (line, _) in partitions.items()),
        f"PartitionName=old Nodes={one.names} State={draw.choice(['DRAIN', 'INACTIVE'])} Alternate=main",
    ]
    lanes = [lane for _, lane in partitions.values()]
    main, other = lanes[:2]
    aside = ["-q wide", "-q short", "-A lab", "--qos=normal,short", "--qos=short,wide"]
    lanes += [lane | {"args": f"{lane['args']} {draw.choice(aside)}", "weight": 0.5} for lane in lanes * 2]
    lanes += [
        lane | {"args": args, "weight": 0.4} for lane, args in [(main, "-p main,other"), (other, "-p other,main")]
    ]
    lanes.append(main | {"args": "-p old", "weight": 0.15})
    cases = [case for name, groups in members.items() for case in directed(draw, name, groups[0])]
    qos = {name: known(draw_qos(draw, one)) for name in ("normal", "short", "wide", "shared")}
    if sum("QOS=shared" in line for line in lines) > 1:  # slurmctld does not start if they share a Relative QoS
        qos["shared"] = qos["shared"].replace("Flags=Relative ", "").replace(",Relative", "")
    return {
        "seed": seed,
        "count": JOBS - len(cases),
        "over": 0.25,
        "slurm_conf": known(words(*lines, between="\n")) + "\n",
        "cases": "\n".join(cases),
        "qos": qos,
        "tree": {
            "science": draw.maybe(0.4, "GrpTRES=gres/gpu=6", f"GrpTRES=cpu={one.cpus * 3}"),
            "biology": words("Parent=science", draw.maybe(0.6, f"GrpTRES=cpu={one.cpus}", "MaxWall=12:00:00")),
            "lab": "Parent=biology",
            "proj": draw.maybe(0.7, "Parent=science"),
        },
        "accounts": {"proj": "DefaultQOS=normal QOS=normal,short,wide", "lab": "DefaultQOS=normal QOS=normal,short"},
        "lane": lanes,
    }
