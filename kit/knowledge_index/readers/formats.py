"""Picks the reader of a site page by its file's name."""

from kit.knowledge_index.pages import PAGE_SUFFIX, Page
from kit.knowledge_index.readers.markdown_page import read_markdown


def read_page(path: str, data: bytes) -> Page:
    """Reads a page. `path` is its place on the site, with the suffix of the data's format."""
    text = data.decode("utf-8-sig", "replace")
    published = PAGE_SUFFIX.sub(".html", path)
    if path.lower().endswith((".html", ".htm")):
        from kit.knowledge_index.readers.html_page import read_html

        return read_html(published, text)

    return read_markdown(published, text)
