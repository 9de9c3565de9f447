#!/usr/bin/env python3
"""Record what Python-Markdown makes of the cases in markdown/tests/cases, for the Markdown crate's tests to expect.

A file holds many cases, each after a line that starts with `%% `. Its name says which extensions are on.
"""

import argparse
import importlib
import re
import sys
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parents[2] / "markdown/tests/cases"
BUILT_IN = ["toc", "tables", "fenced_code"]
MATERIAL = ["abbr", "admonition", "attr_list", "def_list", "footnotes", "md_in_html"]
PYMDOWN = "arithmatex caret details emoji highlight inlinehilite keys mark superfences tabbed tasklist tilde"
BLOCKS = "admonition caption definition details html tab"
RARE = ["codehilite", "nl2br", "sane_lists", "pymdownx.magiclink", "pymdownx.saneheaders", "pymdownx.smartsymbols"]


def converter(name: str) -> Any:
    # Imported by name, because a type checker would take the crate's folder for this package.
    markdown, emoji = (importlib.import_module(module) for module in ("markdown", "pymdownx.emoji"))
    extensions = list(BUILT_IN)
    if name != "bare":
        extensions += MATERIAL + [f"pymdownx.{part}" for part in PYMDOWN.split()]
    if name == "blocks":
        extensions += [f"pymdownx.blocks.{part}" for part in BLOCKS.split()]
    if name == "rare":
        extensions.remove("pymdownx.highlight")
        extensions += RARE
    options = {
        "pymdownx.arithmatex": {"generic": True},
        "pymdownx.blocks.tab": {"alternate_style": True},
        "pymdownx.emoji": {"emoji_index": emoji.twemoji, "emoji_generator": emoji.to_alt},
        "pymdownx.tabbed": {"alternate_style": True},
    }
    return markdown.Markdown(extensions=extensions, extension_configs=options)


def recorded(path: Path) -> str:
    parts = re.split(r"^(%% .*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    cases = zip(parts[::2], parts[1::2], strict=True)
    return "".join(f"{title}\n{converter(path.stem).convert(text)}\n" for title, text in cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a recording would change")
    check = parser.parse_args().check
    stale = []
    for path in sorted(CASES.glob("*.txt")):
        html, recording = recorded(path), path.with_suffix(".expected")
        if not check:
            recording.write_text(html, encoding="utf-8")
        elif not recording.exists() or recording.read_text(encoding="utf-8") != html:
            stale.append(recording)
            print(f"{recording} is not what Python-Markdown gives")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
