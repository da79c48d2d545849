"""Picks the reader of a site page by its file's name."""

import re

from kit.knowledge_index.pages import Page

PAGE_SUFFIX = re.compile(r"\.(html?|md|markdown)$", re.IGNORECASE)


def read_page(path: str, data: bytes) -> Page:
    """Reads a page. `path` is its place on the site, with the suffix of the data's format."""
    text = data.decode("utf-8-sig", "replace")
    published = PAGE_SUFFIX.sub(".html", path)
    if path.lower().endswith((".html", ".htm")):
        from kit.knowledge_index.readers.html_page import read_html

        return read_html(published, text)

    from kit.knowledge_index.readers.markdown_page import read_markdown

    return read_markdown(published, text)
