"""The catalog jar: its options and headers, and from 4.22 on its pages and advisories."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

import msgspec
from msgspec.structs import replace

from kit.catalog_data import jars
from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Entry, Kind, Option
from kit.errors import UnavailableError
from kit.knowledge_index.advisories.advisory import CVE_ID, Advisory, page_of
from kit.knowledge_index.collection import Collection, Origin, store
from kit.knowledge_index.pages import (
    EXCHANGE_PROPERTIES,
    Page,
    line_of,
    name_of,
    without_major_version,
)
from kit.knowledge_index.readers.asciidoc_page import read_asciidoc
from kit.knowledge_index.readers.outline import Outline
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime

_DOCS = "org/apache/camel/catalog/docs/"
_SUFFIXES = {
    Kind.COMPONENT: "-component",
    Kind.MODEL: "-eip",
    Kind.DATA_FORMAT: "-dataformat",
    Kind.LANGUAGE: "-language",
    Kind.OTHER: "",
}
_MODULES = {
    "component": "ROOT",
    "summary": "ROOT",
    "eip": "eips",
    "dataformat": "dataformats",
    "language": "languages",
}
_XREF = re.compile(r"xref:(?:(?:components:)?(\w+):)?([\w-]+)\.adoc")


def plain_catalog(version: str, repositories: Repositories) -> Catalog:
    """Opens Camel's own catalog, because the documentation is the same for all runtimes."""
    binding = Binding(runtime=Runtime.MAIN, camel_version=version, source=BindingSource.ARGUMENT)
    return open_catalog(binding, repositories)


def collect_pages(version: str, name: str, repositories: Repositories) -> None:
    catalog = plain_catalog(version, repositories)
    with jars.opened(catalog.jar) as jar:
        texts = {
            name_of(member): jar.read(member).decode(errors="replace")
            for member in jar.namelist()
            if member.startswith(_DOCS) and member.endswith(".adoc")
        }
    # Skip the partials, which are templates and have no title.
    texts = {page: text for page, text in texts.items() if re.search("^= ", text, re.MULTILINE)}

    entries = _entries_by_page(catalog)
    modules = _modules(texts or dict.fromkeys(entries, ""))
    pages = []
    for page_name, module in modules.items():
        folder = "" if module == "ROOT" else f"{module}/"
        path = f"components/{line_of(version)}.x/{folder}{page_name}.html"
        listed = entries.get(page_name) or entries.get(without_major_version(page_name), [])
        pages.append(_page(path, texts.get(page_name), listed, catalog))

    origin = Origin.CATALOG_DOCS if texts else Origin.CATALOG_OPTIONS
    store(Collection(name, origin, version, provenance=catalog.provenance[0]), pages)


def pages_about(entry: Entry, catalog: Catalog) -> list[Page]:
    """Reads an entry's page from the jar, without its option tables. Before 4.22 there is none."""
    artifact = re.sub("^camel-(quarkus-)?|-starter$", "", entry.artifact_id)
    # Jackson's formats have a page for each of its major versions.
    stems = dict.fromkeys((entry.name, f"{entry.name}2", artifact))
    names = [f"{_DOCS}{stem}{_SUFFIXES[entry.kind]}.adoc" for stem in stems]
    with jars.opened(catalog.jar) as jar:
        texts = {it: jar.read(it).decode(errors="replace") for it in names if it in jar.NameToInfo}
    return [read_asciidoc(name, text, partial(_include, None)) for name, text in texts.items()]


def entries_of(page: Page, catalog: Catalog) -> list[Entry]:
    """Returns the catalog's entries that a page documents, the one with the page's name first."""
    name = without_major_version(name_of(page.path))
    for kind, suffix in _SUFFIXES.items():
        if suffix and name.endswith(suffix):
            names = dict.fromkeys((name.removesuffix(suffix), *page.aliases))
            return list(filter(None, (catalog.described(kind, each) for each in names)))
    return []


def collect_advisories(version: str, name: str, repositories: Repositories) -> None:
    catalog = plain_catalog(version, repositories)
    data = catalog.document("advisories/camel-security-advisories.json")
    if data is None:
        raise UnavailableError(f"camel-catalog {version} has no advisories")

    with jars.blaming(catalog.jar):
        listed = msgspec.json.decode(data, type=list[dict[str, object]])
        given = [{key: value for key, value in each.items() if value} for each in listed]
        advisories = tuple(
            replace(each, date=each.date[:10], severity=each.severity.upper())
            for each in msgspec.convert(given, list[Advisory])
            if CVE_ID.fullmatch(each.cve)
        )

    date = max((each.date for each in advisories), default="")
    collection = Collection(
        name, Origin.CATALOG_ADVISORIES, version, date, advisories, catalog.provenance[0]
    )
    store(collection, list(map(page_of, advisories)))


def _entries_by_page(catalog: Catalog) -> dict[str, list[Entry]]:
    """Groups entries by page. Schemes of one class, such as `smtp` and `imap`, share one."""
    pages: dict[str, list[Entry]] = defaultdict(list)
    for kind, suffix in _SUFFIXES.items():
        summaries = catalog.summaries(kind)
        sizes = Counter(map(_family, summaries))
        for entry in summaries:
            if kind is Kind.MODEL and "eip" not in entry.label.split(","):
                continue
            shares = kind in (Kind.COMPONENT, Kind.DATA_FORMAT) and sizes[_family(entry)] > 1
            stem = entry.artifact_id.removeprefix("camel-") if shares else entry.name
            pages[stem + suffix].append(entry)
    return pages


def _family(entry: Entry) -> tuple[str, str]:
    is_format = entry.kind is Kind.DATA_FORMAT
    return entry.artifact_id, (entry.model_name or entry.name) if is_format else entry.java_type


def _modules(texts: dict[str, str]) -> dict[str, str]:
    """Works out each page's folder on the site from names and links, since the jar is flat."""
    named = {page: _MODULES.get(page.rpartition("-")[2]) for page in texts}
    linked: dict[str, str] = {}
    for page, text in texts.items():
        for module, target in _XREF.findall(text):
            if module in (*_MODULES.values(), "others"):
                linked[target] = module
            elif not module and (own := named[page]):
                linked.setdefault(target, own)

    def module_of(page: str) -> str:
        is_pattern = texts[page] and ":artifactid:" not in texts[page]
        return named[page] or linked.get(page) or ("eips" if is_pattern else "others")

    return {page: module_of(page) for page in texts}


def _page(path: str, text: str | None, summaries: list[Entry], catalog: Catalog) -> Page:
    name = name_of(path)
    entry = catalog.described(summaries[0].kind, summaries[0].name) if summaries else None
    if entry is None and name.endswith("-eip"):
        entry = catalog.described(Kind.MODEL, name.removesuffix("-eip"))

    if text is not None:
        page = read_asciidoc(path, text, partial(_include, entry))
    else:
        assert entry
        title = ", ".join(each.title or each.name for each in summaries)
        page = _options_page(path, title, entry, catalog)

    return replace(
        page,
        title=re.sub(" (Component|EIP|DataFormat|Language)$", "", page.title),
        describes=(*page.describes, *([(name, entry.description)] if entry else ())),
        aliases=tuple(each.name for each in summaries),
    )


def _options_page(path: str, title: str, entry: Entry, catalog: Catalog) -> Page:
    outline = Outline(path)
    outline.heading(1, title)
    outline.prose(entry.description)
    if entry.kind is Kind.COMPONENT:
        outline.code(entry.syntax)
        _include(entry, "component-endpoint-options", outline)
        _include(entry, "component-endpoint-headers", outline)
    else:
        _table(outline, 2, "Options", entry.options.values(), anchor="")
        _table(outline, 2, EXCHANGE_PROPERTIES, entry.exchange_properties.values())

    if entry.name == "main":
        for name in catalog.names(Kind.PROPERTY_GROUP):
            group = catalog.described(Kind.PROPERTY_GROUP, name)
            options = group.options.values() if group else ()
            keys = [replace(option, name=f"{name}.{option.name}") for option in options]
            _table(outline, 2, name, keys, anchor="")
    return outline.page()


def _include(entry: Entry | None, partial_name: str, outline: Outline) -> None:
    """Writes the tables that the site generates for a page."""
    if entry is None:
        return

    options = entry.options.values()
    if partial_name == "component-endpoint-options":
        _table(outline, 2, "Component Options", entry.component_options.values())
        outline.heading(2, "Endpoint Options")
        outline.code(entry.syntax)
        _table(outline, 3, "Path Parameters", [each for each in options if each.kind == "path"])
        _table(outline, 3, "Query Parameters", [each for each in options if each.kind != "path"])
    elif partial_name == "component-endpoint-headers":
        _table(outline, 2, "Message Headers", entry.headers.values())
    elif partial_name in ("eip-options", "dataformat-options", "language-options"):
        _rows(outline, options)
    elif partial_name == "eip-exchangeProperties":
        _rows(outline, entry.exchange_properties.values())


def _table(
    outline: Outline, level: int, heading: str, options: Iterable[Option], anchor: str | None = None
) -> None:
    if listed := list(options):
        outline.heading(level, heading, anchor)
        _rows(outline, listed)


def _rows(outline: Outline, options: Iterable[Option]) -> None:
    for option in options:
        notes = (
            "Required" * option.required,
            "Deprecated" * option.deprecated,
            option.description,
            f"Enum values: {' '.join(option.enum)}" if option.enum else "",
        )
        outline.option(
            f"{option.name} ({option.group})" if option.group else option.name,
            " ".join(filter(None, notes)),
            option.default_value or "",
            option.java_type.partition("<")[0].rpartition(".")[2],
        )
