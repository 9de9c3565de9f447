#!/usr/bin/env python3
"""Build MkDocs projects with `mkdocs build` and with clusterbook, and list every difference that matters.

Each file that MkDocs publishes must be there. Each page must have MkDocs's heading ids and other anchors, as many
admonitions, tabs, tables and code blocks, the same text, code and links, and the same next page. The sidebar must
be the same tree of titles and links, and the tabs the same.
The one difference allowed in text is a placeholder such as <username>, which clusterbook shows and a browser hides.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin

from navigation import navigation

THEME_FILES = re.compile(r"assets/(javascripts|stylesheets)/.*\.(min\.\w+|map)$|assets/javascripts/lunr/|search/")
MADE_BY_MKDOCS = {"404.html", "sitemap.xml", "sitemap.xml.gz", "objects.inv", "assets/images/favicon.png"}
DECORATIONS = {"headerlink", "footnote-backref", "linenos", "md-content__button", "md-source-file", "md-tags"}
GENERATED_ID = re.compile(r"__(codelineno|span|code)")
PLACEHOLDER = re.compile(r"<[A-Za-z][^<>]*>")
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
COUNTED = ("heading ids", "admonitions", "tabs", "tables", "code blocks", "words")


class Page(HTMLParser):
    """What a built page holds, in either theme."""

    def __init__(self, root: Path, name: str) -> None:
        super().__init__()
        self.url = f"https://site.invalid/{name}"
        self.counts: Counter[str] = Counter()
        self.heading_ids: list[str] = []
        self.ids: set[str] = set()
        self.links: list[str] = []
        self.prose = ""
        self.code: list[str] = []
        self.next_page = ""
        self.redirect = ""
        # The elements that are open and decide how their text is read, innermost last.
        self.open: list[tuple[str, str]] = []
        self.feed((root / name).read_text(encoding="utf-8", errors="replace"))

    def inside(self, role: str) -> bool:
        return any(found == role for _, found in self.open)

    def address(self, href: str) -> str:
        return unquote(urljoin(self.url, href)).replace("/index.html", "/")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        classes = set(attributes.get("class", "").split())
        if attributes.get("rel") == "next":
            self.next_page = self.address(attributes["href"])
        if attributes.get("http-equiv") == "refresh":
            self.redirect = self.address(attributes["content"].split("url=")[1])

        role = ""
        if tag == "article":
            role = "article"
        elif tag == "img":
            self.prose += attributes["alt"] if "twemoji" in classes else ""
        elif classes & (DECORATIONS | {"twemoji"}) or tag in {"script", "style", "button"}:
            role = "decoration"
        elif tag == "pre" or "mermaid" in classes:
            role = "code"
        if role or any(tag == name for name, _ in self.open):
            self.open.append((tag, role))
        if self.inside("article") and not self.inside("decoration") and "twemoji" not in classes:
            self.note(tag, attributes, classes, starts_code=role == "code")

    def note(self, tag: str, attributes: dict[str, str], classes: set[str], *, starts_code: bool) -> None:
        if anchor := attributes.get("id"):
            self.ids.update([] if GENERATED_ID.match(anchor) else [anchor])
            self.heading_ids.extend([anchor] if tag in HEADINGS else [])
        if starts_code:
            self.code.append("")
        target = attributes.get({"a": "href", "img": "src"}.get(tag, ""))
        if target and not self.inside("code") and not GENERATED_ID.search(target):
            self.links.append(self.address(target))
        self.counts["admonitions"] += tag == "details" or "admonition" in classes
        self.counts["tabs"] += tag == "input" and attributes.get("name", "").startswith("__tabbed")
        self.counts["tables"] += tag == "table" and "highlighttable" not in classes
        self.counts["code blocks"] += starts_code

    def handle_endtag(self, tag: str) -> None:
        names = [name for name, _ in self.open]
        if tag in names:
            del self.open[len(names) - 1 - names[::-1].index(tag) :]

    def handle_data(self, data: str) -> None:
        if self.inside("decoration"):
            return
        if self.inside("article") and self.inside("code"):
            self.code[-1] += data
        elif self.inside("article"):
            self.prose += data

    def text(self) -> str:
        """The prose without white space, which the two write differently between blocks."""
        return re.sub(r"[\s\ufe0f]", "", PLACEHOLDER.sub("", self.prose))

    def code_lines(self) -> list[str]:
        return [" ".join(line.split()) for block in self.code for line in block.splitlines() if line.strip()]


def changes(what: str, theirs: list[str], ours: list[str], glue: str) -> Iterator[str]:
    if theirs == ours:
        return
    for kind, i, j, k, m in difflib.SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes():
        if kind != "equal":
            before = glue.join(theirs[max(i - 4, 0) : i])[-40:]
            old, new = glue.join(theirs[i:j])[:200], glue.join(ours[k:m])[:200]
            yield f"{what} after {before!r}: MkDocs has {old!r}, we have {new!r}"


def differences(theirs: Page, ours: Page) -> Iterator[str]:
    for kind in COUNTED:
        if theirs.counts[kind] != ours.counts[kind]:
            yield f"MkDocs has {theirs.counts[kind]} {kind}, we have {ours.counts[kind]}"
    if theirs.redirect != ours.redirect:
        yield f"MkDocs redirects to {theirs.redirect!r}, we to {ours.redirect!r}"
    if theirs.next_page and theirs.next_page != ours.next_page:
        yield f"the next page is {theirs.next_page} in MkDocs, and {ours.next_page!r} here"
    yield from (f"the anchor {anchor} is missing" for anchor in sorted(theirs.ids - ours.ids))
    yield from changes("heading ids", theirs.heading_ids, ours.heading_ids, " ")
    yield from changes("links", theirs.links, ours.links, " ")
    yield from changes("code", theirs.code_lines(), ours.code_lines(), "\n")
    their_words, our_words = (re.findall(r"\w+|\W", page.text()) for page in (theirs, ours))
    yield from changes("text", their_words, our_words, "")


def build(command: list[str], site: Path) -> None:
    done = subprocess.run(command, cwd=site, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed in {site}:\n{done.stderr}")


def compare(site: Path, clusterbook: Path, scratch: Path) -> int:
    """Print the differences and the totals, and return how many differences there are."""
    their_root, our_root = scratch / "mkdocs", scratch / "clusterbook"
    build([sys.executable, "-B", "-m", "mkdocs", "build", "--site-dir", str(their_root)], site)
    build([str(clusterbook), "build", "--out", str(our_root)], site)
    names = sorted(path.relative_to(their_root).as_posix() for path in their_root.rglob("*") if path.is_file())
    names = [name for name in names if name not in MADE_BY_MKDOCS and not THEME_FILES.match(name)]
    found = [f"{name}: is missing" for name in names if not (our_root / name).exists()]
    pages = [name for name in names if name.endswith(".html") and (our_root / name).exists()]
    totals: Counter[str] = Counter()
    entries = navigation(their_root, pages)
    listed = Counter(entry.rpartition("<")[2].removesuffix(">") for entry in entries)
    for name in pages:
        theirs = Page(their_root, name)
        # MkDocs goes on from the last place of a page that is listed twice, which skips pages or goes in a circle.
        if max(listed[f"https://site.invalid/{name.removesuffix('index.html')}"], listed[theirs.next_page]) > 1:
            theirs.next_page = ""
        found += [f"{name}: {difference}" for difference in differences(theirs, Page(our_root, name))]
        words = len(" ".join([theirs.prose, *theirs.code]).split())
        totals.update(theirs.counts + Counter({"heading ids": len(theirs.heading_ids), "words": words}))
    listings = [path.relative_to(our_root).as_posix() for path in our_root.glob("theme/sections/*.html")]
    found += changes("navigation", entries, navigation(our_root, pages + listings), "\n")
    totals["navigation entries"] = len(entries)
    if not totals["words"] or not entries:
        found.append("MkDocs's pages hold no article or sidebar: the theme must be Material")
    counted = ", ".join(f"{totals[kind]:,} {kind}" for kind in (*COUNTED, "navigation entries"))
    print(*found, f"{site.name}: {len(found)} differences in {len(pages)} pages, {counted}", sep="\n")
    return len(found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path, metavar="SITE", help="a folder with mkdocs.yml")
    parser.add_argument("--clusterbook", type=Path, default=Path("target/debug/clusterbook"), metavar="BINARY")
    arguments = parser.parse_args()
    total = 0
    for site in arguments.sites:
        with tempfile.TemporaryDirectory() as scratch:
            total += compare(site, arguments.clusterbook.resolve(), Path(scratch))
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
