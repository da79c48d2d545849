"""Turns each kind of artifact into the records of a store. Only a cold start imports this."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from msgspec import json, msgpack
from msgspec.structs import replace

from kit.catalog_data import jars
from kit.catalog_data.camel_json import (
    read_entry,
    read_main_groups,
    read_quarkus_keys,
    read_spring_groups,
)
from kit.catalog_data.citrus.compiling import catalog_records, manual_records
from kit.catalog_data.entries import (
    PACKAGED_KINDS,
    Api,
    Entry,
    Example,
    Kind,
    Option,
    Packaging,
    Provenance,
)
from kit.catalog_data.kamelet_yaml import read_kamelets
from kit.maven.coordinate import Coordinate
from kit.maven.integrity import digest_of
from kit.maven.pom import parse_xml
from kit.sources.source import Source, UnreadableError

CATALOG_ROOT = "org/apache/camel/catalog/"
_SPRING_BOOT_ROOT = "org/apache/camel/springboot/catalog/"

_FOLDERS = {
    Kind.COMPONENT: "components",
    Kind.DATA_FORMAT: "dataformats",
    Kind.LANGUAGE: "languages",
    Kind.MODEL: "models",
    Kind.OTHER: "others",
    Kind.BEAN: "beans",
    Kind.APP_MODEL: "models-app",
}
_NEVER_EMPTY = (Kind.COMPONENT, Kind.DATA_FORMAT, Kind.LANGUAGE, Kind.MODEL)
_NOT_COPIED = {*_FOLDERS.values(), "docs", "dev-consoles", "transformers"}

# The app models that only describe the inside of a bean. The others stand at the top of a file.
_PARTS_OF_A_BEAN = ("bean", "constructor", "constructors", "properties", "property")


def compile_artifact(coordinate: Coordinate, path: Path) -> tuple[Provenance, dict[str, bytes]]:
    """Returns the checksum and the records of an artifact. The same file gives the same records."""
    with jars.blaming(path):
        provenance = Provenance(str(coordinate), digest_of(path, "sha256"))
    return provenance, _records(coordinate, path)


def _records(coordinate: Coordinate, path: Path) -> dict[str, bytes]:
    compilers: dict[str, Callable[[Path], dict[str, bytes]]] = {
        "camel-catalog": _camel_catalog,
        "camel-catalog-provider-springboot": partial(_runtime_catalog, root=_SPRING_BOOT_ROOT),
        "camel-quarkus-catalog": partial(_runtime_catalog, root=f"{CATALOG_ROOT}quarkus/"),
        "camel-spring-boot": _spring_boot_keys,
        "camel-kamelets": _kamelets,
        "camel-jbang-core": _examples,
        "citrus-catalog-schema": partial(catalog_records, version=coordinate.version),
        "citrus-mcp-server": manual_records,
    }
    default = _bom if coordinate.extension == "pom" else _quarkus_extension_keys
    return compilers.get(coordinate.artifact, default)(path)


def _camel_catalog(path: Path) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        entries = _listed_entries(jar, CATALOG_ROOT, _FOLDERS)
        # Camel 4.0 lists top-level entries such as `beans` among the EIPs, and users look there.
        entries += [
            replace(entry, kind=Kind.MODEL)
            for entry in entries
            if entry.kind is Kind.APP_MODEL and entry.name not in _PARTS_OF_A_BEAN
        ]
        main = jar.read(f"{CATALOG_ROOT}main/camel-main-configuration-metadata.json")
        records = _entry_records([*entries, *read_main_groups(main)])

        for member in jar.namelist():
            name = member.removeprefix(CATALOG_ROOT)
            is_resource = name != member and not member.endswith(("/", ".class"))
            if is_resource and name.partition("/")[0] not in _NOT_COPIED:
                records[f"document/{name}"] = jar.read(member)
    return records


def _spring_boot_keys(path: Path) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        metadata = jar.read("META-INF/spring-configuration-metadata.json")
        return _entry_records(read_spring_groups(metadata))


def _quarkus_extension_keys(path: Path) -> dict[str, bytes]:
    model = "META-INF/quarkus-config-doc/quarkus-config-model.json"
    with jars.opened(path) as jar:
        keys = read_quarkus_keys(jar.read(model)) if model in jar.namelist() else {}
    return {"keys": msgpack.encode(keys)}


def _kamelets(path: Path) -> dict[str, bytes]:
    kamelets = []
    with jars.opened(path) as jar:
        for member in sorted(jar.namelist()):
            file = re.fullmatch(r"kamelets/([^/]+)\.kamelet\.yaml", member)
            if file is None:
                continue
            try:
                (kamelet,) = read_kamelets(Source(Path(member), jar.read(member)))
            except (UnreadableError, ValueError) as error:
                raise ValueError(f"{member} is not one Kamelet") from error
            # Camel finds a Kamelet by its file's name.
            kamelets.append(replace(kamelet, name=file[1]))
        if not kamelets:
            raise ValueError("it holds no Kamelets")

    kamelets.sort(key=lambda kamelet: kamelet.name)
    summaries = [replace(kamelet, options={}) for kamelet in kamelets]
    records = {f"kamelet/{kamelet.name}": msgpack.encode(kamelet) for kamelet in kamelets}
    return records | {"summaries": msgpack.encode(summaries)}


def _examples(path: Path) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        listing = jar.read("examples/camel-jbang-example-catalog.json")
        examples = json.decode(listing, type=list[Example])
        if not examples:
            raise ValueError("it lists no examples")

        listed = {f"examples/{it.name}/{file}" for it in examples for file in it.files}
        records = {member: jar.read(member) for member in jar.namelist() if member in listed}
    return records | {"examples": msgpack.encode(sorted(examples, key=lambda it: it.name))}


def _bom(path: Path) -> dict[str, bytes]:
    """Records the version of each starter or extension that a BOM manages, by `group:artifact`."""
    with jars.blaming(path):
        project = parse_xml(path.read_bytes(), "project")
        managed = project.find_all("dependencyManagement/dependencies/dependency")
        versions = {
            f"{group}:{each.text_at('artifactId')}": each.text_at("version")
            for each in managed
            if (group := each.text_at("groupId")).startswith("org.apache.camel.")
        }
        if not versions:
            raise ValueError("it manages no starter or extension")
    return {"versions": msgpack.encode(versions)}


def _runtime_catalog(path: Path, root: str) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        entries = _listed_entries(jar, root, PACKAGED_KINDS)

    packagings = {
        f"{it.kind}/{it.name}": Packaging(
            it.group_id, it.artifact_id, it.support_level, it.jvm_only
        )
        for it in entries
    }
    return _entry_records(entries) | {"packagings": msgpack.encode(packagings)}


def _listed_entries(jar: ZipFile, root: str, kinds: Iterable[Kind]) -> list[Entry]:
    """Returns the entries. A missing file is an error, as only a whole jar proves a name absent."""
    members = set(jar.namelist())
    entries = []
    for kind in kinds:
        folder = _FOLDERS[kind]
        listing = f"{root}{folder}.properties"
        lines = jar.read(listing).decode().splitlines() if listing in members else []
        names = {line.strip() for line in lines if line.strip() and not line.startswith("#")}
        if not names and kind in _NEVER_EMPTY:
            raise ValueError(f"it lists no {folder}")

        prefix = f"{root}{folder}/"
        files = {
            member.removeprefix(prefix).removesuffix(".json")
            for member in members
            if member.startswith(prefix) and member.endswith(".json")
        }
        # Spring Boot's provider goes on listing components whose files it has removed.
        for name in sorted(files if root == _SPRING_BOOT_ROOT else names | files):
            entries.append(read_entry(kind, name, jar.read(f"{prefix}{name}.json")))
    return entries


def _entry_records(entries: list[Entry]) -> dict[str, bytes]:
    records = {}
    for entry in entries:
        records[f"described/{entry.kind}/{entry.name}"] = msgpack.encode(entry)
        records[f"entry/{entry.kind}/{entry.name}"] = msgpack.encode(_undescribed(entry))

    for kind in Kind:
        summaries = [_summary(entry) for entry in entries if entry.kind is kind]
        records[f"summaries/{kind}"] = msgpack.encode(summaries)

    headers = {name for entry in entries for name in entry.headers}
    properties = {name for entry in entries for name in entry.exchange_properties}
    records["header-names"] = msgpack.encode(sorted(headers))
    records["exchange-property-names"] = msgpack.encode(sorted(properties))
    return records


def _summary(entry: Entry) -> Entry:
    return replace(
        entry,
        options={},
        component_options={},
        headers={},
        exchange_properties={},
        apis={},
        functions={},
        operators={},
    )


def _undescribed(entry: Entry) -> Entry:
    """Removes the descriptions, which are most of the bytes and which validation never reads."""

    def bare(options: Mapping[str, Option]) -> dict[str, Option]:
        return {name: replace(option, description="") for name, option in options.items()}

    def bare_api(api: Api) -> Api:
        methods = {name: replace(it, options=bare(it.options)) for name, it in api.methods.items()}
        return replace(api, methods=methods)

    return replace(
        entry,
        options=bare(entry.options),
        component_options=bare(entry.component_options),
        headers=bare(entry.headers),
        exchange_properties=bare(entry.exchange_properties),
        apis={name: bare_api(api) for name, api in entry.apis.items()},
        functions={name: replace(it, description="") for name, it in entry.functions.items()},
    )
