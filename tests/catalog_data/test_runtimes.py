import pytest

from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind, Support
from kit.catalog_data.lookup import look_up
from kit.project.binding import Runtime

VERSION = "4.22.3.acme-1"
PLATFORM = "io.quarkus.platform:quarkus-camel-bom:3.99.1"


@pytest.fixture
def small(publish, few_files):
    publish(f"org.apache.camel:camel-catalog:{VERSION}", few_files)


def runtime_files(group, artifacts):
    """A runtime's catalog, from the artifact of each `folder/name`."""
    files = {}
    for place, artifact in artifacts.items():
        folder, name = place.split("/")
        files[f"{folder}.properties"] = files.get(f"{folder}.properties", "") + f"{name}\n"
        files[f"{place}.json"] = (
            f'{{"{folder[:-1]}": {{"groupId": "{group}", "artifactId": "{artifact}"}}}}'
        )
    return files


def dependency(catalog, kind, name):
    entry = catalog.entry(kind, name)
    return f"{entry.group_id}:{entry.artifact_id}:{entry.version}"


def test_spring_boot_from_its_provider(small, publish, bound):
    group = "org.apache.camel.springboot"
    starters = {
        "components/smtp": "camel-mail-starter",
        "components/removed": "camel-removed-starter",
        "dataformats/csv": "camel-csv-starter",
        "languages/simple": "camel-core-starter",
    }
    provider = f"{group}:camel-catalog-provider-springboot:{VERSION}"
    publish(provider, runtime_files(group, starters), "org/apache/camel/springboot/catalog/")
    catalog = bound(VERSION, Runtime.SPRING_BOOT)

    assert dependency(catalog, Kind.COMPONENT, "smtp") == f"{group}:camel-mail-starter:{VERSION}"
    assert catalog.support(Kind.COMPONENT, "timer") is Support.NO_STARTER
    assert catalog.entry(Kind.COMPONENT, "removed") is None
    assert catalog.provenance[1].artifact == provider
    assert catalog.caveat is None


def test_spring_boot_from_its_bom(bound):
    catalog = bound("4.22.3", Runtime.SPRING_BOOT)

    assert catalog.entry(Kind.COMPONENT, "smtp").artifact_id == "camel-mail-starter"
    assert catalog.entry(Kind.LANGUAGE, "simple").artifact_id == "camel-core-starter"
    assert catalog.support(Kind.COMPONENT, "pgvector") is Support.NO_STARTER
    assert catalog.entry(Kind.COMPONENT, "pgvector").artifact_id == "camel-pgvector"
    assert catalog.caveat is None


def test_spring_boots_own_keys(bound):
    catalog = bound("4.22.3", Runtime.SPRING_BOOT)
    main = catalog.entry(Kind.PROPERTY_GROUP, "camel.main").options
    groups = catalog.names(Kind.PROPERTY_GROUP)

    assert catalog.keys_caveat is None
    assert main["runController"].type == "boolean"
    assert main["mainRunController"].deprecation_note == "Use camel.main.run-controller"
    assert "Verbose" in main["startupSummaryLevel"].enum
    assert catalog.entry(Kind.PROPERTY_GROUP, "camel.clustered.controller")
    assert len(groups) == len({name.lower() for name in groups})
    assert not {"camel.component", "camel.threadpool.config"} & set(groups)
    assert "runController" not in bound("4.22.3").entry(Kind.PROPERTY_GROUP, "camel.main").options


def test_spring_boot_with_camel_catalog_alone(small, bound):
    catalog = bound(VERSION, Runtime.SPRING_BOOT)

    assert look_up(catalog, Kind.COMPONENT, "timer").proven
    assert look_up(catalog, Kind.COMPONENT, "timor").proven
    assert catalog.support(Kind.COMPONENT, "timer") is Support.UNKNOWN
    assert "camel-spring-boot-bom" in catalog.caveat
    assert "camel-spring-boot:" in catalog.keys_caveat
    assert catalog.gaps == ()


def test_quarkus_has_only_its_extensions(small, publish, bound):
    group = "org.apache.camel.quarkus"
    extensions = {
        "components/timer": "camel-quarkus-timer",
        "components/qute": "camel-quarkus-qute",
        "dataformats/csv": "camel-quarkus-csv",
        "languages/simple": "camel-quarkus-core",
    }
    publish(
        f"{PLATFORM}:pom",
        f"""<project><dependencyManagement><dependencies><dependency>
        <groupId>{group}</groupId><artifactId>camel-quarkus-catalog</artifactId>
        <version>3.99.0</version></dependency></dependencies></dependencyManagement></project>""",
    )
    assert "camel-quarkus-catalog:3.99.0" in bound(VERSION, Runtime.QUARKUS, PLATFORM).caveat

    files = runtime_files(group, extensions)
    publish(f"{group}:camel-quarkus-catalog:3.99.0", files, "org/apache/camel/catalog/quarkus/")
    catalog = bound(VERSION, Runtime.QUARKUS, PLATFORM)

    assert catalog.names(Kind.COMPONENT) == ("qute", "timer")
    assert dependency(catalog, Kind.COMPONENT, "timer") == f"{group}:camel-quarkus-timer:3.99.0"
    assert "period" in catalog.entry(Kind.COMPONENT, "timer").options
    assert catalog.support(Kind.COMPONENT, "qute") is Support.PROVIDED
    assert catalog.entry(Kind.COMPONENT, "smtp") is None
    assert catalog.support(Kind.COMPONENT, "smtp") is Support.NO_EXTENSION
    assert "no Quarkus extension" in look_up(catalog, Kind.COMPONENT, "smtp").reason
    assert catalog.support(Kind.COMPONENT, "nothing") is None


@pytest.mark.parametrize("platform", [PLATFORM, None])
def test_quarkus_without_its_list_proves_no_component(small, bound, platform):
    catalog = bound(VERSION, Runtime.QUARKUS, platform)

    assert catalog.entry(Kind.COMPONENT, "smtp").artifact_id == "camel-quarkus-mail"
    assert not look_up(catalog, Kind.COMPONENT, "smtp").proven
    assert not look_up(catalog, Kind.COMPONENT, "qute").proven
    assert look_up(catalog, Kind.MODEL, "split").proven
    assert "Quarkus extensions" in catalog.gaps[0]


def test_a_catalog_that_still_lacks_an_artifact_stays_the_same_object(small, bound, monkeypatch):
    """A server would otherwise read every file again each time that it looks for the artifact."""
    catalog = bound(VERSION, Runtime.SPRING_BOOT)
    monkeypatch.setattr("kit.catalog_data.catalog._SECONDS_BEFORE_RETRY", -1)

    assert catalog.caveat
    assert open_catalog(catalog.binding, catalog._repositories) is catalog
