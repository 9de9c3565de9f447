#!/usr/bin/env python3
"""Follow the tutorial and the short guides, each in a new folder.

usage: tutorial.py CLUSTERBOOK

Each `sh` block must succeed. Each `console` block must print its lines, where … stands for any text. A block with a
title is added to the file of that name. Slurm's part is played by a recording of it: scontrol and sacctmgr print saved
output, and `verify` is given a saved run.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORDING = ROOT / "tests/fixtures/tutorial"
FENCE = re.compile(
    r'^(?P<fence>`{3,})(?P<language>\w+)(?: title="(?P<file>.*?)")?\n(?P<text>.*?)^(?P=fence)$', re.M | re.S
)

EXAMPLE = "# Jobs\n\n```bash\nsbatch --partition=gpu --gres=gpu:1 --time=60 job.sh\n```\n"
# Each page, with the files that its reader already has, and a file that must be there at the end with some of its text.
PAGES = {
    "tutorial.md": ({}, "public_html/guide/mycluster/gpus/index.html", "2 days"),
    "start-mkdocs.md": (
        {"mkdocs.yml": "site_name: Ours\n", "docs/index.md": EXAMPLE},
        "site/limits/index.html",
        "2 days",
    ),
    "start-lint.md": ({"docs/index.md": EXAMPLE.replace("60", "9-0")}, "clusterbook-baseline.json", "over-time-limit"),
    "start-wiki.md": ({}, "calculators/public/embed/v1/mycluster/qos.html", "gpu"),
}

STAND_INS = {
    "scontrol": 'cat "$RECORDING/scontrol_show_$2.txt"',
    "sacctmgr": 'cat "$RECORDING/sacctmgr_show_$2_P.txt"',
    "clusterbook": """case $1 in
  verify) exec "$REAL" "$@" --replay "$RECORDING/run.json" ;;
  serve)
    exec 3< <(exec "$REAL" serve --port 0)
    trap 'kill $!' EXIT
    read -r -t 60 -u 3 line && [[ $line == Built* ]] ;;
  *) exec "$REAL" "$@" ;;
esac""",
}


def bash(command: str, home: Path, binary: Path) -> subprocess.CompletedProcess[str]:
    """Run a command in the folder where the last one ended."""
    variables = {"HOME": home, "USER": "daemon", "REAL": binary, "RECORDING": RECORDING, "NO_COLOR": 1}
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    script = f'PATH=~/.bin:$PATH\ncd "$(<~/.folder)"\n{command}\npwd >~/.folder'
    return subprocess.run(
        ["bash", "-ec", script],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def follow(page: str, home: Path, binary: Path) -> None:
    files, result, words = PAGES[page]
    programs = {f".bin/{name}": f"#!/usr/bin/env bash\n{text}\n" for name, text in STAND_INS.items()}
    for name, text in (files | programs | {".folder": str(home)}).items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
        (home / name).chmod(0o755)

    for block in FENCE.finditer((ROOT / "docs" / page).read_text(encoding="utf-8")):
        command, expected = block["text"], []
        if block["file"]:
            command = f"printf %s {shlex.quote(command)} >>{block['file']}"
        elif block["language"] == "console":
            command, *expected = command.removeprefix("$ ").splitlines()
        done = bash(command, home, binary)
        patterns = (".*".join(map(re.escape, line.split("…"))) for line in expected)
        is_right = (
            all(re.search(f"^{line}$", done.stdout, re.M) for line in patterns) if expected else not done.returncode
        )
        if not is_right:
            sys.exit(f"docs/{page} says:\n{block[0]}\nbut the status is {done.returncode}, after:\n{done.stdout}")
    if words not in (home / result).read_text(encoding="utf-8"):
        sys.exit(f"docs/{page}: {result} lacks {words!r}")


def main(binary: str) -> None:
    for page in PAGES:
        with tempfile.TemporaryDirectory() as home:
            follow(page, Path(home), Path(binary).resolve())
        print(f"docs/{page} works")


if __name__ == "__main__":
    main(*sys.argv[1:])
