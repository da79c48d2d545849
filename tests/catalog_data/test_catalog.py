import json
import sys
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.cache import cache_folder
from kit.catalog_data.camel_json import read_entry
from kit.catalog_data.derived import code_version
from kit.catalog_data.entries import Kind
from kit.errors import UnavailableError

SMALL = "4.22.3.acme-1"


@pytest.mark.parametrize("version", ["4.0.0", "4.8.0", "4.14.9", "4.18.1", "4.22.3"])
def test_each_format_of_camel_4(bound, version):
    catalog = bound(version)
    kafka = catalog.entry(Kind.COMPONENT, "kafka")

    assert (kafka.syntax, kafka.artifact_id, kafka.version) == (
        "kafka:topic",
        "camel-kafka",
        version,
    )
    assert kafka.options["topic"].required
    assert kafka.options["topic"].kind == "path"
    assert kafka.options["sslKeyPassword"].secret
    assert kafka.options["autoCommitEnable"].default_value == "true"
    assert kafka.options["additionalProperties"].prefix == "additionalProperties."
    assert kafka.options["brokers"].description == ""
    assert "brokers" in catalog.described(Kind.COMPONENT, "kafka").options["brokers"].description

    assert catalog.entry(Kind.COMPONENT, "http").lenient
    assert catalog.entry(Kind.DATA_FORMAT, "jackson").model_name == "json"
    assert catalog.entry(Kind.MODEL, "filter").options["expression"].as_predicate
    assert catalog.entry(Kind.PROPERTY_GROUP, "camel.main").options["name"].type == "string"
    assert "CamelFileName" in catalog.header_names()
    assert "password" in json.loads(catalog.document("main/sensitive-keys.json"))
    assert (catalog.entry(Kind.COMPONENT, "ai-tool") is not None) == (version == "4.22.3")


def test_what_only_newer_catalogs_say(bound):
    catalog = bound("4.22.3")
    verification = catalog.entry(Kind.COMPONENT, "kafka").options["sslEndpointAlgorithm"]

    assert (verification.security, verification.insecure_value) == ("insecure:ssl", "none")
    assert "CamelSplitIndex" in catalog.exchange_property_names()
    assert catalog.entry(Kind.LANGUAGE, "simple").operators[">="].operator_kind == "binary"
    assert "url" in catalog.entry(Kind.BEAN, "ConsulClusterService").options
    assert catalog.entry(Kind.APP_MODEL, "beans")
    assert catalog.document("jbang/camel-jbang-configuration-metadata.json")
    assert catalog.document("docs/kafka-component.adoc") is None
    assert catalog.jar.name == "camel-catalog-4.22.3.jar"


def test_api_methods(bound):
    call = bound("4.22.3").entry(Kind.COMPONENT, "twilio").apis["call"]

    assert ("^creator$", "create") in call.aliases
    assert ("to", "from", "url") in call.methods["creator"].overloads
    assert "url" in call.methods["creator"].options


java_types = st.recursive(
    st.sampled_from(["int", "byte[]", "java.lang.String", "a.B$C", "String..."]),
    lambda inner: st.lists(inner, min_size=1, max_size=3).map(lambda it: f"Map<{', '.join(it)}>"),
    max_leaves=6,
)


@given(st.lists(st.tuples(java_types, st.from_regex(r"[a-z]\w{0,5}", fullmatch=True)), max_size=4))
def test_argument_names_of_any_signature(arguments):
    signature = f"Map<A, B> call({', '.join(map(' '.join, arguments))})"
    document = {"component": {}, "apis": {"a": {"methods": {"call": {"signatures": [signature]}}}}}
    entry = read_entry(Kind.COMPONENT, "x", json.dumps(document).encode())

    assert entry.apis["a"].methods["call"].overloads == (tuple(name for _, name in arguments),)


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("3.22.4", "catalogs of Camel 4"),
        ("2.25.4", "catalogs of Camel 4"),
        ("4.99.0", "camel-catalog:4.99.0 is unavailable"),
        (None, "can't be worked out"),
    ],
)
def test_unavailable_versions(bound, version, message):
    with pytest.raises(UnavailableError, match=message):
        bound(version)


def test_only_the_schema_needs_camel_yaml_dsl(bound, publish, few_files):
    publish(f"org.apache.camel:camel-catalog:{SMALL}", few_files)
    catalog = bound(SMALL)

    assert catalog.entry(Kind.COMPONENT, "timer")
    with pytest.raises(UnavailableError, match="camel-yaml-dsl"):
        catalog.document("schema/camelYamlDsl.json")

    publish(f"org.apache.camel:camel-yaml-dsl:{SMALL}", {"camelYamlDsl.json": "{}"}, "schema/")
    assert catalog.document("schema/camelYamlDsl.json") == b"{}"
    assert catalog.document("schema/other.json") is None


def test_derived_is_kept_until_its_code_changes_or_it_is_damaged(
    bound, publish, few_files, tmp_path, monkeypatch
):
    publish(f"org.apache.camel:camel-catalog:{SMALL}", few_files)
    module = ModuleType("tables")
    module.__file__ = str(tmp_path / "tables.py")
    monkeypatch.setitem(sys.modules, "tables", module)
    builds = []

    def run(word):
        (tmp_path / "tables.py").write_text(f"def build(): builds.append(1); return '{word}'")
        code_version.cache_clear()
        code = compile((tmp_path / "tables.py").read_text(), "tables.py", "exec")
        exec(code, names := {"builds": builds, "__name__": "tables"})
        return bound(SMALL).derived("word", names["build"], str)

    assert (run("old"), run("old"), len(builds)) == ("old", "old", 1)
    assert run("new") == "new"

    (file,) = cache_folder().glob("catalogs/derived/*")
    file.write_bytes(file.read_bytes().replace(b"new", b"few"))
    assert run("new") == "new"
