#!/usr/bin/env python3
"""Build the manual with clusterbook, which fails on any broken link or anchor.

usage: .ci/manual.py CLUSTERBOOK OUT

The pages have no front matter, so that they read well in the repository. A copy of each gets its place in the sidebar
from docs/README.md.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
SETTINGS = 'schema = 1\ntitle = "clusterbook"\ntemplates = false\n'


def listed() -> list[tuple[str, str]]:
    """Each page that the contents list, with its section."""
    sections = re.findall(r"^## (.*)\n((?:(?!#).*\n)*)", (DOCS / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    return [(path, title) for title, text in sections for path in re.findall(r"\]\((.*?\.md)\)", text)]


def prepare(content: Path) -> None:
    pages = listed()
    shutil.copytree(DOCS, content)
    for order, (name, section) in enumerate(pages):
        # The manual shows snippet lines, which must not be followed.
        text = re.sub(r"^( *)--8<--", r"\1;--8<--", (DOCS / name).read_text(encoding="utf-8"), flags=re.MULTILINE)
        (content / name).write_text(
            f"---\nsection: {json.dumps(section)}\norder: {order}\n---\n{text}", encoding="utf-8"
        )


def main(binary: str, out: str) -> int:
    with tempfile.TemporaryDirectory() as site:
        Path(site, "clusterbook.toml").write_text(SETTINGS, encoding="utf-8")
        prepare(Path(site, "content"))
        return subprocess.call([binary, "build", site, "--out", out, "--deny", "warnings"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
