"""Read the whole tree of a built site's sidebar, in Material's theme or in clusterbook's."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin

VOID = {"input", "img", "br"}
# Material repeats titles over its lists, and puts the page's contents and the repository among them.
NOT_ENTRIES = {"md-nav--secondary", "md-nav__title", "md-nav__source"}


@dataclass
class Entry:
    title: str = ""
    href: str = ""
    # Closed, it links to some page inside it, and its entries may be on other pages.
    is_closed: bool = False
    children: list["Entry"] = field(default_factory=list)

    def learn(self, other: "Entry") -> None:
        """Add what another page's sidebar shows of the same entry."""
        if self.is_closed and not other.is_closed:
            self.href, self.is_closed = other.href, False
        self.children = self.children or other.children
        for own, others in zip(self.children, other.children, strict=False):
            if own is not others:
                own.learn(others)

    def lines(self, above: str = "") -> list[str]:
        """Each entry below, in order, with the titles above it and its link."""
        found = []
        for child in self.children:
            found += [f"{above}{child.title} <{child.href}>", *child.lines(f"{above}{child.title} / ")]
        return found


class Sidebar(HTMLParser):
    """The sidebar and the tabs of one page."""

    def __init__(self, root: Path, path: Path) -> None:
        super().__init__()
        self.url = f"https://site.invalid/{path.relative_to(root).as_posix()}"
        self.root = Entry()
        self.tabs: list[str] = []
        # Each open element from the sidebar or the tabs inwards: its tag, the part that it is in, and its entry.
        self.open: list[tuple[str, str, Entry]] = []
        self.feed(path.read_text(encoding="utf-8", errors="replace").split("<article")[0])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        classes = set(attributes.get("class", "").split())
        if not self.open:
            if tag == "nav" and classes & {"sidebar", "md-nav--primary", "site-tabs", "md-tabs"}:
                self.open.append((tag, "tabs" if classes & {"site-tabs", "md-tabs"} else "sidebar", self.root))
            return
        _, part, entry = self.open[-1]
        if classes & NOT_ENTRIES:
            part = "other"
        elif part == "sidebar" and tag == "li":
            entry.children.append(Entry(is_closed="closed" in classes))
            entry = entry.children[-1]
        elif part == "sidebar" and tag == "a" and not entry.href:
            entry.href = unquote(urljoin(self.url, attributes["href"])).replace("/index.html", "/")
        if tag not in VOID:
            self.open.append((tag, part, entry))

    def handle_endtag(self, tag: str) -> None:
        if self.open and self.open[-1][0] == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        text = " ".join(data.split())
        if self.open and text:
            _, part, entry = self.open[-1]
            if part == "tabs":
                self.tabs.append(text)
            elif part == "sidebar":
                entry.title = entry.title or text


def navigation(root: Path, pages: list[str]) -> list[str]:
    """The tabs, and then the tree that the sidebars of these pages show between them."""
    tree = Entry()
    tabs: list[str] = []
    for name in pages:
        sidebar = Sidebar(root, root / name)
        tree.learn(sidebar.root)
        tabs = sidebar.tabs or tabs
    return [f"the tab {title}" for title in tabs] + tree.lines()
