"""What libraries and other modules supply to an application."""

import pytest

from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.semantics.libraries import Wanted, supplier_of
from kit.semantics.model import semantics_of
from tests.class_path.jars import compiled, files_of, serve_library
from tests.marked_projects import steps
from tests.maven_machine import add_repository, pom

ROUTES = "src/main/resources/camel/a.camel.yaml"
STARTER = Coordinate.parse("org.apache.camel.springboot:camel-timer-starter:4.22.3")


@pytest.fixture
def served(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("repository")
    add_repository(monkeypatch, folder.as_uri())
    return folder


def supplied(folder, wanted, name):
    """Returns True if it is found, False if it is certainly absent, and else the reason."""
    repositories = Repositories()
    [application] = find_applications([folder], binding_request(None, "4.22.3", None), repositories)
    supplier = supplier_of(semantics_of(application, repositories), wanted, name, False)
    return supplier is not None and (supplier.is_found or supplier.reason)


@pytest.mark.parametrize(
    ("wanted", "present", "absent"),
    [
        (Wanted.CLASS, "com.lib.Main", "com.lib.Other"),
        (Wanted.RESOURCE, "/sheets/order.xsl", "order.xsl"),
        (Wanted.BEAN, "configureTimerComponent", "timers"),
        (Wanted.PROPERTY, "shop.name", "shop.owner"),
        (Wanted.TEMPLATE, "shop-sink", "shop-source"),
    ],
)
def test_a_complete_class_path_settles_it(write, served, wanted, present, absent):
    files = {
        "com/lib/Main.class": compiled("com.lib.Main"),
        "sheets/order.xsl": "",
        "kamelets/shop-sink.kamelet.yaml": "",
        "application.properties": "shop.name = a\n# shop.owner = b",
    }
    serve_library(served, "com.lib:shop:1", files_of(STARTER) | files)
    folder = write({"pom.xml": pom(uses=["com.lib:shop:1"]), ROUTES: steps("- to: log:a")})

    assert supplied(folder, wanted, present) is True
    assert supplied(folder, wanted, absent) is False


def test_a_library_with_routes_may_have_any_consumer(write, served):
    routes = steps("- to: log:a", consumer="direct://audit")
    serve_library(served, "com.lib:shop:1", {"camel/audit.yaml": routes})
    folder = write({"pom.xml": pom(uses=["com.lib:shop:1"]), ROUTES: steps("- to: log:a")})

    assert supplied(folder, Wanted.CONSUMER, "audit") is True
    assert "has routes" in supplied(folder, Wanted.CONSUMER, "archive")


@pytest.mark.parametrize("wanted", Wanted)
def test_a_missing_jar_may_have_anything(write, wanted):
    folder = write({"pom.xml": pom(uses=["com.lib:private:1"]), ROUTES: steps("- to: log:a")})
    assert "com.lib:private:1" in supplied(folder, wanted, "a")


def test_a_module_supplies_its_main_files(write):
    modules = "<modules><module>app</module><module>lib</module></modules>"
    folder = write(
        {
            "pom.xml": pom("com.acme:top:1", more=f"<packaging>pom</packaging>{modules}"),
            "lib/pom.xml": pom("com.acme:lib:1"),
            "lib/src/main/java/a/Main.java": "package a; class Main {}",
            "lib/src/test/java/a/Mock.java": "package a; class Mock {}",
            "lib/src/main/resources/order.xsl": "",
            "app/pom.xml": pom(uses=["com.acme:lib:1"]),
            f"app/{ROUTES}": steps("- to: log:a"),
        }
    )
    assert supplied(folder / "app", Wanted.CLASS, "a.Main") is True
    assert supplied(folder / "app", Wanted.RESOURCE, "order.xsl") is True
    assert supplied(folder / "app", Wanted.CLASS, "a.Mock") is False
    assert supplied(folder / "app", Wanted.CONSUMER, "audit") is False
