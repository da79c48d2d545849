import random

import pytest

from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.application import Need, unmet_needs
from kit.project.binding import BindingRequest
from kit.project.classpath import classpath
from kit.project.discovery import find_applications
from kit.project.inputs import Inputs
from tests.links import link
from tests.maven_machine import bom, dependency, install, named, pom, tags


@pytest.fixture
def resolved(application):
    def tree(*arguments):
        found = classpath(application(*arguments), Repositories())
        return found, {f"{each.artifact}:{each.version}:{each.scope}" for each in found.artifacts}

    return tree


@pytest.fixture(autouse=True)
def libraries(home):
    for leaf in ("deep:1", "deep:2", "deep:3", "extra:1", "tool:1"):
        install(home, f"x:{leaf}")
    unpassed = [dependency("x:optional:1", optional="true"), dependency("x:own:1", scope="test")]
    install(
        home, "x:near:1", uses=["x:deep:1", dependency("x:extra:1", scope="runtime"), *unpassed]
    )
    install(home, "x:middle:1", uses=["x:deep:2", "x:far:1"])
    install(home, "x:far:1", uses=["x:middle:1"])
    install(home, "x:tests:1", uses=["x:tool:1", "x:deep:1"])
    install(home, "x:bom:1", manages=["x:deep:3", "x:near:1"])


def test_nearest_wins_and_scopes_pass_on(resolved):
    uses = [dependency("x:tests:1", scope="test"), "x:far:1", "x:near:1"]
    tree, artifacts = resolved({"pom.xml": pom(uses=uses)})
    assert tree.complete
    assert artifacts == {
        *("far:1:compile", "middle:1:compile", "near:1:compile", "deep:1:compile"),
        *("extra:1:runtime", "tests:1:test", "tool:1:test"),
    }
    assert len(tree.main) == 5


def test_management_and_exclusions(resolved):
    near = dependency("x:near", exclusions=tags(exclusion=named("*:extra")))
    _, artifacts = resolved({"pom.xml": pom(manages=[bom("x:bom:1")], uses=[near])})
    assert artifacts == {"near:1:compile", "deep:3:compile"}


def test_sibling_module(resolved):
    files = {
        "pom.xml": pom("com.acme:top:1", more=tags(modules=tags(module="lib"))),
        "lib/pom.xml": pom(":shared", parent="com.acme:top:1", uses=["x:deep:2"]),
        "app/pom.xml": pom(":app", parent="com.acme:top:1", uses=["com.acme:shared:1"]),
    }
    assert resolved(files, "app")[1] == {"shared:1:compile", "deep:2:compile"}


def test_incomplete_until_the_missing_pom_arrives(resolved, home):
    tree, artifacts = resolved({"pom.xml": pom(uses=["x:private:1", "x:tool:1"])})
    assert not tree.complete
    assert "x:private:1" in tree.reason
    assert artifacts == {"private:1:compile", "tool:1:compile"}

    install(home, "x:private:1")
    assert resolved({})[0].complete


def test_gradle_takes_the_highest_version(resolved):
    tree, artifacts = resolved({"build.gradle": "dependencies { api 'x:deep:1', 'x:middle:1' }"})
    assert tree.complete
    assert artifacts == {"deep:2:compile", "middle:1:compile", "far:1:compile"}


@pytest.mark.parametrize(
    "script",
    [
        "dependencies { api fileTree('libs') }",
        "dependencies { ['a'].each { api \"x:$it:1\" } }",
        "dependencies { api('x:near:1') { exclude group: 'x' } }",
        "plugins { id 'com.acme.standards' }",
        "plugins { alias(libs.plugins.standards) }",
        "apply from: 'https://build.test/shared.gradle'",
    ],
)
def test_gradle_that_needs_running_is_incomplete(resolved, script):
    reason = resolved({"build.gradle": script})[0].reason
    assert ("can't read the plugin" if "plugins" in script else "only Gradle") in reason


def camel(name, version="4.22.3"):
    return f"org.apache.camel:camel-{name}:{version}"


@pytest.fixture
def fetched(monkeypatch):
    """The artifact ids of the POMs that were asked for."""
    names, fetch = set(), Inputs.fetch

    def recorded(inputs, coordinate):
        names.add(coordinate.artifact)
        return fetch(inputs, coordinate)

    monkeypatch.setattr(Inputs, "fetch", recorded)
    return names


def test_the_search_starts_where_it_is_likely_and_stops_when_it_succeeds(
    application, home, fetched
):
    install(home, camel("core"), uses=[camel("direct"), camel("log")])
    uses = [camel("kafka"), camel("sql"), camel("core"), "org.springframework:spring-web:7"]
    built = application({"pom.xml": pom(uses=uses)})

    needs = [Need(("camel-direct",))]
    assert not unmet_needs(needs, classpath(built, Repositories(), needs).artifacts)
    assert fetched == {"camel-core"}


def test_libraries_that_never_depend_on_camel_are_not_fetched(resolved, home, fetched):
    install(home, camel("kafka"), uses=["unknown:client:1"])
    install(home, "io.vertx:vertx-camel-bridge:4", uses=[camel("kafka")])
    uses = ["org.postgresql:postgresql:42", "io.vertx:vertx-camel-bridge:4"]
    tree, artifacts = resolved({"pom.xml": pom(uses=uses, manages=[bom("org.junit:junit-bom:5")])})
    assert tree.complete
    assert "camel-kafka:4.22.3:compile" in artifacts
    assert fetched == {"vertx-camel-bridge", "camel-kafka"}


def test_a_module_is_followed_whatever_its_group(resolved):
    files = {
        "pom.xml": pom("com.google.shop:top:1", more=tags(modules=tags(module="lib"))),
        "lib/pom.xml": pom(":shared", parent="com.google.shop:top:1", uses=["x:deep:2"]),
        "app/pom.xml": pom("com.google.shop:app:1", uses=["com.google.shop:shared:1"]),
    }
    assert "deep:2:compile" in resolved(files, "app")[1]


def test_a_bom_is_read_only_when_something_is_looked_up_in_it(resolved, home, fetched):
    install(home, "x:lib:1", manages=["x:deep:2", bom("x:bom:1")], uses=["x:deep"])
    install(home, "org.junit:junit-bom:5", manages=["x:lib:1"])
    root = pom(uses=["x:lib"], manages=[bom("org.junit:junit-bom:5")])
    assert resolved({"pom.xml": root})[1] == {"lib:1:compile", "deep:2:compile"}
    assert "bom" not in fetched


@pytest.mark.parametrize("seed", range(40))
def test_stopping_early_gives_the_verdicts_of_the_whole_tree(application, home, seed):
    pick = random.Random(seed)
    names = ["core", "main", *"abcdefgh"]
    versions = ["4.22.3"] * 12 + ["4.18.1"]
    for index, name in enumerate(names):
        for version in set(versions):
            later = [each for each in names[index + 1 :] if pick.random() < 0.25]
            install(home, camel(name, version), uses=[camel(each, version) for each in later])

    def declared(coordinate):
        exclusion = tags(exclusion=named(f"*:camel-{pick.choice(names)}"))
        scope = pick.choice(["", "", "", "test"])
        return dependency(coordinate, scope=scope, exclusions=pick.choice(["", exclusion]))

    def some(count):
        return [camel(name, pick.choice(versions)) for name in pick.sample(names, count)]

    install(home, "x:lib:1", uses=map(declared, some(2)))
    root = pom(uses=map(declared, ["x:lib:1", *some(3)]), manages=some(1))
    built = application({"pom.xml": root})
    whole = classpath(built, Repositories()).artifacts

    for name in names:
        needs = [Need((f"camel-{name}",), in_tests=pick.random() < 0.3)]
        early = classpath(built, Repositories(), needs).artifacts
        assert unmet_needs(needs, early) == unmet_needs(needs, whole)
        assert {each.version for each in early} == {each.version for each in whole}


def test_the_work_for_each_module_does_not_grow_with_the_modules(write, monkeypatch):
    count, reads, read = 60, [], Inputs.read
    monkeypatch.setattr(Inputs, "read", lambda self, path: reads.append(path) or read(self, path))
    modules = "".join(tags(module=f"m{number}") for number in range(count))
    files = {".git/HEAD": "", "pom.xml": pom("com.acme:top:1", more=tags(modules=modules))}
    for number in range(count):
        files[f"m{number}/pom.xml"] = pom(f"com.acme:m{number}:1", uses=["com.acme:elsewhere:1"])
        files[f"m{number}/r.camel.yaml"] = ""

    parse_pom.cache_clear()
    repositories = Repositories()
    applications = find_applications([write(files)], BindingRequest(), repositories)
    trees = [classpath(each, repositories) for each in applications]
    assert [tree.complete for tree in trees] == [False] * count
    assert parse_pom.cache_info().misses == count + 1
    assert len(reads) < 20 * count


def test_a_module_that_is_renamed_to_a_missing_artifact_is_noticed(resolved):
    files = {
        "pom.xml": pom("com.acme:top:1", more=tags(modules=tags(module="one"))),
        "one/pom.xml": pom("com.acme:old:1"),
        "app/pom.xml": pom(uses=["com.acme:lib:1"]),
    }
    assert not resolved(files, "app")[0].complete
    assert resolved({"one/pom.xml": pom("com.acme:lib:1")}, "app")[0].complete


@pytest.mark.parametrize("way", ["../outside", "{top}/outside", "link", "link/pom.xml"])
@pytest.mark.parametrize("text", [pom("com.acme:lib:1", uses=["x:secret:1"]), "<secret></project>"])
def test_no_pom_outside_the_repository_is_read(resolved, write, way, text):
    top = write({"outside/pom.xml": text, "inside/.git/HEAD": ""})
    link(top / "inside/link", top / "outside")
    way = way.format(top=top)

    parent = tags(parent=named("com.acme:lib:1") + tags(relativePath=way))
    for more in (parent, tags(modules=tags(module=way))):
        tree, _ = resolved({"inside/pom.xml": pom(more=more, uses=["com.acme:lib:1"])}, "inside")
        assert not tree.complete
        assert "secret" not in repr(tree)
