"""Reads a page of the site as it is published in HTML."""

from lxml import etree

from kit.knowledge_index.pages import Page, PageKind, kind_of
from kit.knowledge_index.readers.outline import Outline

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = frozenset(
    {"a", "abbr", "b", "br", "code", "em", "i", "kbd", "mark", "small", "span", "strong", "sub"}
    | {"sup", "tt", "u", "var"}
)
_NOT_CONTENT = ("script", "style", "nav", "footer", "svg", "template", "button")


def read_html(path: str, text: str) -> Page:
    outline = Outline(path)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    document = etree.fromstring(text.encode(), parser) if text.strip() else None
    if document is None:
        return outline.page()

    found = (document.find(f".//{tag}") for tag in ("article", "main", "body"))
    article = next((element for element in found if element is not None), document)
    etree.strip_elements(article, *_NOT_CONTENT, with_tail=False)
    # An advisory keeps its severity and its versions in an aside. Elsewhere that is navigation.
    if kind_of(path) is not PageKind.ADVISORY:
        etree.strip_elements(article, "aside", with_tail=False)

    for link in article.iter("a"):
        outline.link(link.get("href", ""), _text_of(link))
    for code in article.iter("code"):
        if code.text and not len(code) and next(code.iterancestors("pre"), None) is None:
            code.text = f"`{code.text}`"
    for line_break in article.iter("br"):
        line_break.text = "\n"

    _read_children(article, outline)
    return outline.page()


def _text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _read_children(parent: etree._Element, outline: Outline, bullet: str = "") -> None:
    """Reads blocks and the text between them: advisories have no `<p>` around their values."""
    run = parent.text or ""
    for child in parent:
        if child.tag in _INLINE or (bullet and child.tag == "p" and not run.strip()):
            run += _text_of(child)
        else:
            if run.strip():
                outline.prose(bullet + run)
            run = bullet = ""
            _read_block(child, outline)
        run += child.tail or ""

    if run.strip():
        outline.prose(bullet + run)


def _read_block(element: etree._Element, outline: Outline) -> None:
    classes = element.get("class", "").split()
    if element.tag in _HEADINGS:
        outline.heading(_HEADINGS[str(element.tag)], _text_of(element), element.get("id", ""))
    elif element.tag == "pre":
        code = element.find("code")
        outline.code(_text_of(element), "" if code is None else code.get("data-lang", ""))
    elif element.tag == "table" and element.find("tr/td[@class='icon']") is None:
        rows = (row for part in (element, *element) for row in part.iterchildren("tr"))
        outline.table([[_cell_text(cell) for cell in row] for row in rows])
    elif "tablist" not in classes:
        _read_children(element, outline, "- " if element.tag == "li" else "")


def _cell_text(cell: etree._Element) -> str:
    for block in cell.iter("p", "li"):
        block.tail = f" {block.tail or ''}"
    return _text_of(cell)
