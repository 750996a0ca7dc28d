"""check_links.py FOLDER: each relative link of the manual there must lead to a file and a heading in it."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pages import CODE_BLOCK, blank_out, links, place, report


def anchors(page: Path) -> set[str]:
    """Names the headings as GitHub does, which numbers those that repeat."""
    headings = re.findall(r"^#+ +(.*?) *$", blank_out(CODE_BLOCK, page.read_text()), re.MULTILINE)
    counts = Counter(re.sub(r"\]\(.*?\)|[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def faults(root: Path) -> Iterator[str]:
    pages = sorted([*root.glob("*.md"), *root.glob("docs/**/*.md"), *root.glob("examples/**/*.md")])
    listed = set()
    for page in pages:
        for link in links(page.read_text()):
            url = urlsplit(link["target"])
            if url.scheme:
                continue
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            where = place(page.relative_to(root), link)
            if not (target.exists() and target.is_relative_to(root)):
                yield f"{where}: {link['target']} is not in the manual"
            elif url.fragment and not (target.suffix == ".md" and url.fragment in anchors(target)):
                yield f"{where}: {link['target']} names no heading"
            if page == root / "README.md":
                listed.add(target)
    for page in root.glob("docs/*.md"):
        if page not in listed:
            yield f"README.md has no link to {page.relative_to(root)}"


report(faults(Path(sys.argv[1]).resolve(strict=True)))
