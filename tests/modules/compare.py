#!/usr/bin/env python3
"""Hold the check of `module` commands to real Lmod and Environment Modules, on seeded random trees.

Fails on a false alarm, on less than 99% agreement, and on a command of the software page that does not load.
"""

import argparse
import html
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import trees

LMOD = Path("/usr/share/lmod/lmod/libexec/lmod")
# Each is whether the tool is Lmod, and whether the tree is a hierarchy.
KINDS = [(True, True), (False, False), (True, True), (True, False), (True, True)]
SEQUENCES_PER_TREE = 50


class Shell:
    """Runs commands with the real tool. Sequences that start alike share that work."""

    def __init__(self, tool: list[str], environment: dict[str, str]) -> None:
        self.tool = tool
        self.states: dict[tuple[str, ...], dict[str, str] | None] = {(): environment}

    def after(self, lines: tuple[str, ...]) -> dict[str, str] | None:
        """The environment after these lines, or None if one fails."""
        if lines not in self.states:
            before = self.after(lines[:-1])
            self.states[lines] = before and self.run(lines[-1], before)
        return self.states[lines]

    def run(self, line: str, environment: dict[str, str]) -> dict[str, str] | None:
        tool = " ".join(self.tool)
        is_lmod = "LMOD_CMD" in environment
        ml = f'eval "$({LMOD.with_name("ml_cmd")} "$@")"' if is_lmod else f'eval "$({tool} bash ml "$@")"'
        script = f'module() {{ eval "$({tool} bash "$@")"; }}; ml() {{ {ml}; }}; {line} && env -0'
        done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True, check=False)
        return None if done.returncode else dict(pair.split("=", 1) for pair in done.stdout.split("\0") if pair)


def compare(seed: int, clusterbook: Path, modulecmd: Path) -> Counter[str]:
    is_lmod, is_hierarchy = KINDS[seed % len(KINDS)]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        tree = trees.make(root / "trees", seed, is_lmod, is_hierarchy)
        environment = {"PATH": os.environ["PATH"], "HOME": str(root / "nobody"), "MODULEPATH": str(tree.top)}
        environment |= {"LMOD_CMD": str(LMOD)} if is_lmod else {"MODULES_CMD": str(modulecmd)}
        shell = Shell([str(LMOD if is_lmod else modulecmd)], environment)

        def run(*arguments: str, check: bool = True) -> str:
            command = [str(clusterbook), *arguments]
            return subprocess.run(
                command, cwd=root, env=environment, capture_output=True, text=True, check=check
            ).stdout

        run("import", "modules", "--id", "test")
        sequences = [trees.sequence(tree) for _ in range(SEQUENCES_PER_TREE)]
        (root / "jobs").mkdir()
        for number, lines in enumerate(sequences):
            (root / f"jobs/{number}.sh").write_text("\n".join(["#!/bin/bash", "#SBATCH --time=1:00:00", *lines, ""]))
        report = json.loads(run("lint", "jobs", "--json", check=False))
        failing = {Path(found["file"]).stem for found in report["diagnostics"] if "module" in found["code"]}
        details = report["coverage"]["module_loads"]["details"]
        unjudged = {Path(load["file"]).stem for load in details if load["status"] != "judged"}
        for number, lines in enumerate(sequences):
            real = "loads" if shell.after(tuple(lines)) else "fails"
            ours = "fails" if str(number) in failing else "skipped" if str(number) in unjudged else "loads"
            verdict = f"both: {real}" if ours == real else "false alarm" if ours == "fails" else "missed"
            counts[verdict] += 1
            if ours != real:
                print(f"seed {seed}: {'; '.join(lines)}: the tool {real}, we say {ours}")

        if seed < 2:
            run("build", "--widgets-only")
            page = (root / "public/embed/v1/test/software.html").read_text()
            for command in map(html.unescape, re.findall("<code>(.*?)</code>", page)):
                loaded = (shell.after((command,)) or {}).get("LOADEDMODULES", "").split(":")
                works = loaded == command.split()[2:] or "foss" in command and command.split()[-1] in loaded
                counts["page's commands that work" if works else "page's commands that fail"] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusterbook", type=Path)
    parser.add_argument("modulecmd", type=Path, help="modulecmd.tcl of Environment Modules")
    parser.add_argument("--trees", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.trees)
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda seed: compare(seed, args.clusterbook.resolve(), args.modulecmd.resolve()), seeds)
        counts = sum(results, Counter[str]())
    print(dict(sorted(counts.items())))
    total = args.trees * SEQUENCES_PER_TREE
    is_varied = min(counts["both: loads"], counts["both: fails"]) > total / 10
    has_page = counts["page's commands that work"] > 0 or args.first_seed > 1
    is_right = not counts["false alarm"] and not counts["page's commands that fail"] and counts["missed"] <= total / 100
    return 0 if is_varied and has_page and is_right else 1


if __name__ == "__main__":
    sys.exit(main())
