import subprocess
import sys

import pytest

from kit.errors import UsageError
from kit.project.binding import binding_request
from kit.project.config import stale_entries
from tests.maven_machine import SPRING_BOOT, bom, dependency, install, pom, tags

MAIN = "org.apache.camel:camel-main"
STARTER = f"{SPRING_BOOT}:camel-spring-boot-starter"
EXTENSION = "org.apache.camel.quarkus:camel-quarkus-timer"
PLATFORM = "io.quarkus.platform:quarkus-camel-bom"
CONFIG = ".camel-kit/config.properties"


def camel_bom(version):
    return bom(f"org.apache.camel:camel-bom:{version}")


def on_main(version, **more):
    return pom(manages=[camel_bom(version)], uses=[MAIN], **more)


def profile(version, activation, name="p"):
    return tags(profile=tags(id=name, activation=activation, properties=tags(v=version)))


def with_profiles(*profiles):
    return on_main("${v}", properties={"v": "4.0.0"}, more=tags(profiles="".join(profiles)))


BY_DEFAULT = tags(activeByDefault="true")
POMS = {
    "main 4.18.1": [
        on_main("4.18.1"),
        pom(uses=[f"{MAIN}:4.18.1"]),
        pom(uses=[f"{MAIN}:[4.18.1]"]),
        on_main("${a}", properties={"a": "4.${b}", "b": "18.1"}),
        on_main("4.18.1", parent="com.acme:private-parent:9"),
        on_main("4.18.1", more="<name>S&oslash;ren</name>"),
        on_main("4.18.1", more="<!-- Søren -->").encode("latin-1"),
        on_main("4.18.1").encode("utf-16"),
        pom(manages=[camel_bom("4.18.1"), camel_bom("4.0.0")], uses=[MAIN]),
        pom(manages=[camel_bom("4.18.1"), bom("com.acme:private:1")], uses=[MAIN]),
        pom(manages=[camel_bom("4.18.1")], uses=["org.apache.camel:camel-kafka:4.0.0", MAIN]),
        pom(parent="org.apache.camel:camel-parent:4.18.1", uses=[MAIN]),
        pom(uses=[f"{MAIN}:4.18.1", dependency(f"{STARTER}:4.0.0", scope="test")]),
        with_profiles(profile("4.18.1", BY_DEFAULT), profile("4.1.0", "")),
        with_profiles(profile("4.18.1", tags(property=tags(name="!unset")))),
    ],
    "spring-boot 4.22.3": [
        pom(
            parent="org.springframework.boot:spring-boot-starter-parent:4.1.0",
            manages=[
                bom("org.junit:junit-bom:5"),
                bom(f"{SPRING_BOOT}:camel-spring-boot-bom:4.22.3"),
            ],
            uses=[STARTER],
        ),
        pom(parent=f"{SPRING_BOOT}:spring-boot:4.22.3", uses=[STARTER + ":${camel-version}"]),
        pom(
            manages=[bom(f"{SPRING_BOOT}:camel-spring-boot-dependencies:4.22.3")],
            uses=["org.apache.camel:camel-core"],
        ),
    ],
    "spring-boot 2.25.4": [pom(uses=["org.apache.camel:camel-spring-boot-starter:2.25.4"])],
    "spring-boot 4.18.3.redhat-00005": [
        pom(
            manages=[
                bom(
                    "com.redhat.camel.springboot.platform:camel-spring-boot-bom:4.18.3.redhat-00005"
                )
            ],
            uses=[STARTER],
        )
    ],
    "main None": [
        on_main("${undefined}"),
        on_main("${env.HOME}"),
        on_main("[4.0,5.0)"),
        on_main("${a}", properties={"a": "${b}", "b": "${a}"}),
        on_main("${p0}", properties={f"p{n}": f"${{p{n + 1}}}" * 9 for n in range(99)}),
        pom(parent="com.acme:private-parent:9", uses=[MAIN], properties={"camel.version": "4.0.0"}),
        pom(manages=[bom("com.acme:private:1"), camel_bom("4.18.1")], uses=[MAIN]),
        with_profiles(profile("4.18.1", tags(jdk="[21,)"))),
        '<!DOCTYPE project [<!ENTITY version "4.18.1">]>' + on_main("&version;"),
        on_main("4.18.1")[:-20],
        "",
    ],
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(text, expected, id=f"{expected}-{index}")
        for expected, texts in POMS.items()
        for index, text in enumerate(texts)
    ],
)
def test_pom(bound, text, expected):
    assert bound({"pom.xml": text}) == f"{expected} build"


def test_build_without_camel(bound):
    files = {"pom.xml": pom(uses=["org.slf4j:slf4j-api:2"])}
    assert bound(files) == "main 4.22.3 default"
    assert bound({CONFIG: "project.camelVersion=4.18.1"}) == "main 4.18.1 config"


def test_corporate_parent_and_nested_boms(bound, home):
    files = {"pom.xml": pom(parent="com.acme:parent:1", uses=[MAIN], properties={"stack": "2"})}
    assert bound(files) == "main None build"

    install(
        home,
        "com.acme:parent:1",
        manages=[bom("com.acme:stack:${stack}")],
        properties={"stack": "1"},
    )
    install(home, "com.acme:stack:2", manages=[bom("com.acme:stack:2"), bom("com.acme:inner:1")])
    install(home, "com.acme:inner:1", manages=[camel_bom("${v}")], properties={"v": "4.14.9"})
    assert bound({}) == "main 4.14.9 build"


def test_modules_with_mixed_runtimes(bound):
    parent = "com.acme:top:${revision}"
    modules = "".join(tags(module=name) for name in ("platform", "plain", "boot", "user"))
    platform = bom("com.acme:versions:${project.version}")
    files = {
        ".mvn/maven.config": "-Drevision=7 -Dcamel=4.18.1\n",
        "pom.xml": pom(parent, more=tags(modules=modules), properties={"camel": "4.0.0"}),
        "platform/pom.xml": pom(":versions", parent=parent, manages=[camel_bom("${camel}")]),
        "plain/pom.xml": pom(":plain", parent=parent, manages=[platform], uses=[MAIN]),
        "boot/pom.xml": pom(":boot", parent=parent, uses=[f"{STARTER}:4.22.3"]),
        "user/pom.xml": pom(":user", parent=parent, uses=["com.acme:boot:${revision}"]),
    }
    assert bound(files, "plain") == "main 4.18.1 build"
    assert bound({}, "boot") == bound({}, "user") == "spring-boot 4.22.3 build"
    assert bound({".mvn/maven.config": "-Drevision=7"}, "plain") == "main 4.0.0 build"


def test_a_pom_above_is_not_the_parent_unless_named(bound):
    files = {
        "pom.xml": on_main("4.0.0"),
        "a/pom.xml": pom(":a", parent="com.acme:app:2", uses=[MAIN]),
    }
    assert bound(files, "a") == "main None build"


def test_the_config_maps_the_camel_version_of_a_quarkus_platform(application, home):
    install(home, f"{PLATFORM}:3.27.3", manages=["org.apache.camel:camel-direct:4.14.7"])
    build = pom(manages=[bom(f"{PLATFORM}:3.27.3")], uses=[EXTENSION])
    binding = application({"pom.xml": build, CONFIG: "camel.version.map.4.14.7=4.14.9"}).binding

    assert (binding.camel_version, binding.mapped_from) == ("4.14.9", "4.14.7")
    assert binding.platform_bom == f"{PLATFORM}:3.27.3"


def test_quarkus_reads_its_bom(application, bound, home):
    boms = [bom("io.quarkus.platform:quarkus-bom:3.27.3"), bom(f"{PLATFORM}:3.27.3")]
    files = {"pom.xml": pom(manages=boms, uses=[EXTENSION]), CONFIG: "project.camelVersion=4.0.0"}
    binding = application(files).binding
    assert (binding.camel_version, binding.platform_bom) == (None, f"{PLATFORM}:3.27.3")
    assert f"{PLATFORM}:3.27.3" in binding.problem

    install(home, f"{PLATFORM}:3.27.3", manages=["org.apache.camel:camel-direct:4.14.7"])
    assert bound({}) == "quarkus 4.14.7 build"
    assert bound({}, runtime="main") == "main 4.14.7 build"
    assert bound({}, camel_version="3.27.3") == "quarkus 4.14.7 argument"
    assert application({}, camel_version="4.14.7").binding.platform_bom == f"{PLATFORM}:3.27.3"

    other = application({}, camel_version="4.8.0").binding
    assert (other.camel_version, other.platform_bom) == ("4.8.0", None)


def test_jbang(application, bound):
    properties = "camel.jbang.camelVersion = 4.18.1 \ncamel.jbang.runtime=spring-boot"
    assert bound({"application.properties": properties}) == "spring-boot 4.18.1 build"

    properties = "camel.jbang.runtime=quarkus\ncamel.jbang.quarkusVersion=3.27.3"
    binding = application({"application.properties": properties}).binding
    assert binding.platform_bom == f"{PLATFORM}:3.27.3"


@pytest.mark.parametrize(
    ("lines", "binding"),
    [
        ("//DEPS org.apache.camel:camel-bom:4.18.1@pom\r\n//DEPS x:y:1", "main 4.18.1 build"),
        ("//DEPS x:y:1, org.apache.camel:camel-csv:4.18.1 // not x:camel:2", "main 4.18.1 build"),
        ("//DEPS org.apache.camel:camel-bom:${camel.version:4.18.1}@pom", "main 4.18.1 build"),
        (f"//DEPS {SPRING_BOOT}:camel-spring-boot-starter:4.18.1", "spring-boot 4.18.1 build"),
        ("//DEPS org.apache.camel:camel-bom:${camel.version}@pom", "main None build"),
        ("//DEPS org.apache.camel:camel-csv", "main 4.22.3 default"),
        ("//DEPS org.apache.camel:camel-csv com.acme:camel-commons:1.0", "main 4.22.3 default"),
        ("// //DEPS org.apache.camel:camel-bom:4.18.1@pom", "main 4.22.3 default"),
    ],
)
def test_jbang_directives(bound, lines, binding):
    script = f'///usr/bin/env jbang "$0" "$@" ; exit $?\n{lines}\nclass A {{}}'
    assert bound({"A.java": script, "B.java": "//DEPS org.apache.camel:camel-log"}) == binding


def test_jbang_directives_among_other_sources(application, bound):
    directive = "//DEPS org.apache.camel:camel-bom:%s@pom"
    files = {"application.properties": "", "routes/A.java": directive % "4.18.1"}
    assert bound(files | {"test/T.java": directive % "4.0.0"}) == "main 4.18.1 build"
    assert bound({"routes/A.java": directive % "4.14.9"}) == "main 4.14.9 build"

    problem = application({"B.java": directive % "4.0.0"}).binding.problem
    assert "A.java" in problem
    assert "B.java" in problem

    assert bound({"application.properties": "camel.jbang.camelVersion=4.8.0"}) == "main 4.8.0 build"
    assert bound({"application.properties": "", "pom.xml": pom()}) == "main 4.22.3 default"


def test_each_field_takes_its_first_source(bound):
    config = {CONFIG: "project.runtime=spring-boot\nproject.camelVersion=4.0.0"}
    assert bound(config) == "spring-boot 4.0.0 config"
    assert bound({}, camel_version="4.1.0") == "spring-boot 4.1.0 argument"
    assert bound({"pom.xml": on_main("${unknown}")}) == "main 4.0.0 config"
    assert bound({"pom.xml": on_main("4.18.1")}) == "main 4.18.1 build"
    arguments = {
        "camel_version": "4.1.0",
        "platform_bom": f"{SPRING_BOOT}:camel-spring-boot-bom:4.2.0",
    }
    assert bound({}, **arguments) == "spring-boot 4.2.0 argument"


def test_version_mapping(application):
    config = "camel.version.map.4.23.0-SNAPSHOT=4.22.3\nproject.camelVersion=4.23.0-SNAPSHOT"
    found = application({"pom.xml": on_main("4.23.0-SNAPSHOT"), CONFIG: config})
    assert (found.binding.camel_version, found.binding.mapped_from) == ("4.22.3", "4.23.0-SNAPSHOT")
    assert stale_entries([found]) == []


def test_stale_config(application):
    config = "project.runtime=main\nproject.camelVersion=4.0.0"
    bumped = application({"a/pom.xml": on_main("4.18.1"), CONFIG: config}, "a")
    [stale] = stale_entries([bumped])
    assert (stale.entry.value.line, stale.build_value) == (2, "4.18.1")
    assert stale_entries([bumped, application({"b/pom.xml": on_main("4.0.0")}, "b")]) == []


def test_bad_config_names_its_line(bound):
    with pytest.raises(UsageError, match=r"config\.properties:2: project\.runtime: 'karaf'"):
        bound({CONFIG: "# ours\nproject.runtime=karaf"})


@pytest.mark.parametrize(
    "arguments",
    [
        ("karaf", None, None),
        (None, "../4", None),
        (None, "latest", None),
        (None, None, "com.acme:bom:1"),
        (None, None, f"{PLATFORM}:3/../1"),
        ("main", None, f"{PLATFORM}:3.27.3"),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(UsageError):
        binding_request(*arguments)


def test_damaged_cache_is_rebuilt(bound, home):
    bound({"pom.xml": on_main("4.18.1")})
    [file] = (home / "cache/builds").iterdir()
    file.write_bytes(file.read_bytes().replace(b"4.18.1", b"4.18.2"))
    assert bound({}) == "main 4.18.1 build"


def test_warm_run_parses_no_xml(bound, tmp_path):
    bound({"pom.xml": on_main("4.18.1", parent="com.acme:private-parent:9")})
    script = (
        "import sys; from kit.project.resolver import *;"
        "print(bind(Path(), BindingRequest(), Repositories()).camel_version,"
        " {'jgo', 'lxml', 'httpx2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.strip() == "4.18.1 set()"
