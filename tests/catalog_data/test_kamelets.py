import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kit.catalog_data.kamelet_yaml import read_kamelets
from kit.catalog_data.kamelets import open_kamelets
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.resolver import application_at
from kit.sources.source import Source

JAR = "org.apache.camel.kamelets:camel-kamelets"
KAMELET = """
kind: Kamelet
metadata:
  name: café-sink
  labels: {camel.apache.org/kamelet.type: sink}
spec:
  definition:
    required: [token]
    properties:
      token: {type: string, format: password}
      size: {type: integer, default: 010, enum: [010, 20]}
  dependencies: ["camel:log"]
"""
POM = """
<project><modelVersion>4.0.0</modelVersion>
  <groupId>a</groupId><artifactId>b</artifactId><version>1</version>
  <dependencies><dependency><groupId>org.apache.camel.kamelets</groupId>
    <artifactId>camel-kamelets</artifactId><version>4.77.3</version></dependency></dependencies>
</project>
"""


@pytest.mark.parametrize(
    "data",
    [KAMELET.encode(), KAMELET.replace("\n", "\r\n").encode("utf-8-sig"), KAMELET.encode("utf-16")],
    ids=["plain", "bom-crlf", "utf-16"],
)
def test_a_kamelets_parameters(data, tmp_path):
    (kamelet,) = read_kamelets(Source(tmp_path / "a.yaml", data))
    token, size = kamelet.options.values()

    assert (kamelet.name, kamelet.type, kamelet.dependencies) == (
        "café-sink",
        "sink",
        ("camel:log",),
    )
    assert (token.required, token.secret, token.default_value) == (True, True, None)
    assert (size.required, size.default_value, size.enum) == (False, "010", ("010", "20"))


keys = st.sampled_from(["definition", "properties", "required", "enum", "default", "dependencies"])
shapes = st.recursive(
    st.none() | st.integers() | keys,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
)


@given(shapes)
def test_a_spec_of_any_shape_is_still_a_kamelet(spec):
    text = yaml.safe_dump({"kind": "Kamelet", "metadata": {"name": "a"}, "spec": spec})

    assert [kamelet.name for kamelet in read_kamelets(Source.of("a.yaml", text))] == ["a"]


def test_the_version_is_the_callers_then_the_builds_the_configs_and_camels(publish, write):
    for patch in range(1, 5):
        publish(f"{JAR}:4.77.{patch}", {"a-sink.kamelet.yaml": KAMELET}, "kamelets/")

    def version(files, **options):
        request = BindingRequest(camel_version="4.77.1")
        application = application_at(write(files), request, Repositories())
        kamelets = open_kamelets(
            application.binding, Repositories(), application=application, **options
        )
        assert kamelets.kamelet("a-sink").options["token"].required
        return kamelets.version

    assert version({}) == "4.77.1"
    assert version({".camel-kit/config.properties": "project.kameletsVersion=4.77.2"}) == "4.77.2"
    assert version({"pom.xml": POM}) == "4.77.3"
    assert version({}, version="4.77.4") == "4.77.4"


@pytest.mark.parametrize("files", [{}, {"a.kamelet.yaml": "a: ["}, {"a.kamelet.yaml": "a: b"}])
def test_a_jar_without_readable_kamelets_is_unavailable(publish, bound, files):
    binding = bound("4.22.3").binding
    publish(f"{JAR}:4.77.1", files | {"other": ""}, "kamelets/")

    with pytest.raises(UnavailableError, match="damaged"):
        open_kamelets(binding, Repositories(), version="4.77.1")
