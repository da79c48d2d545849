"""`--fix` sets the version where the build defines it, and the platform's with it."""

import pytest

from kit.errors import UnavailableError, UsageError
from kit.features.upgrade.newest import newest_version
from kit.maven.repositories import Repositories
from kit.project.binding import Runtime
from tests.features.upgrade.test_report import pom, route

ROUTES = {"src/main/resources/camel/a.yaml": route("to: log:a")}
BOOT = "org.springframework.boot"
STARTER = "org.apache.camel.springboot:camel-spring-boot-starter"


def named(tag, coordinate, more=""):
    parts = zip(("groupId", "artifactId", "version"), coordinate.split(":"), strict=False)
    return f"<{tag}>{''.join(f'<{name}>{value}</{name}>' for name, value in parts)}{more}</{tag}>\n"


def project(*parts, name="a", dependencies=()):
    listed = "".join(named("dependency", each) for each in dependencies)
    return (
        f"<project><groupId>a</groupId><artifactId>{name}</artifactId><version>1</version>\n"
        f"{''.join(parts)}<dependencies>\n{listed}</dependencies></project>\n"
    )


def bom(coordinate):
    imported = named("dependency", coordinate, "<type>pom</type><scope>import</scope>")
    return f"<dependencyManagement><dependencies>{imported}</dependencies></dependencyManagement>"


def gradle(*lines):
    return "plugins { id 'java' }\ndependencies {\n" + "\n".join(lines) + "\n}\n"


# `@` is the version that must change. Every other 4.14.9 must stay.
BUILDS = {
    "literals": {"pom.xml": pom("@", "core", "main", more="<!-- 4.14.9 -->")},
    "properties": {
        "pom.xml": pom(
            "${camel}",
            "core",
            more="<name>Caf&eacute;</name><properties><camel>${v}</camel><v>@</v>\n"
            "<other>4.14.9</other></properties>",
        )
    },
    "bom and plugin": {
        "pom.xml": project(
            bom("org.apache.camel:camel-bom:@"),
            f"<build><plugins>{named('plugin', 'org.apache.camel:camel-maven-plugin:@')}",
            "</plugins></build>",
            dependencies=["org.apache.camel:camel-core", "org.example:other:4.14.9"],
        )
    },
    "active profile": {
        "pom.xml": pom(
            "${v}",
            "core",
            more="<properties><v>4.14.9</v></properties><profiles><profile><id>a</id><activation>"
            "<activeByDefault>true</activeByDefault></activation><properties><v>@</v></properties>"
            "</profile></profiles>",
        )
    },
    "maven.config": {"pom.xml": pom("${v}", "core"), ".mvn/maven.config": "-Dw=4.14.9 -Dv=@\n"},
    "script": {
        "build.gradle": "version = '4.14.9'\n"
        + gradle("implementation 'org.apache.camel:camel-core:@'", "api 'org.example:a:4.14.9'")
    },
    "variable": {
        "build.gradle.kts": 'val camel = "@"\nval other = "4.14.9"\ndependencies {\n'
        'implementation(platform("org.apache.camel:camel-bom:$camel"))\n'
        'implementation("org.apache.camel:camel-core")\n}\n'
    },
    "gradle.properties": {
        "build.gradle": gradle('implementation "org.apache.camel:camel-core:${integration}"'),
        "gradle.properties": "version=4.14.9\nintegration = @\n",
    },
    "version catalog": {
        "build.gradle": gradle("implementation libs.core"),
        "settings.gradle": "",
        "gradle/libs.versions.toml": '[versions]\nother = "4.14.9"\neip = "@"\n[libraries]\n'
        'core = { module = "org.apache.camel:camel-core", version.ref = "eip" }\n',
    },
    "config": {".camel-kit/config.properties": "project.runtime=main\nproject.camelVersion=@\n"},
    "build and config": {
        "pom.xml": pom("@", "core"),
        ".camel-kit/config.properties": "project.camelVersion=@\nproject.platformBomVersion=@\n",
    },
    "jbang": {"application.properties": "camel.jbang.camelVersion=@\n", "a.camel.yaml": route()},
    "directives": {
        "A.java": "//DEPS org.apache.camel:camel-bom:${v:@}@@pom org.example:a:4.14.9\n"
        "class A extends org.apache.camel.builder.RouteBuilder {\n"
        '  public void configure() { from("direct:a").to("log:a"); } }\n'
    },
}


def with_version(files, version):
    marked = {name: text.replace("@@", "\0") for name, text in files.items()}
    return {name: text.replace("@", version).replace("\0", "@") for name, text in marked.items()}


@pytest.mark.parametrize("name", BUILDS)
def test_the_version_changes_where_it_is_defined_and_nowhere_else(fix, name):
    old, new = (with_version(BUILDS[name], version) for version in ("4.14.9", "4.22.3"))
    routes = {} if name in ("jbang", "directives") else ROUTES
    assert fix(old | routes, None) == {file: new[file] for file in new if new[file] != old[file]}


def test_a_property_that_another_library_shares_keeps_its_value(fix):
    shared = ["org.apache.camel:camel-core:${v}", "org.example:other:${v}"]
    text = project("<properties><v>4.14.9</v></properties>", dependencies=shared)
    assert fix({"pom.xml": text}, None) == {"pom.xml": text.replace("${v}", "4.22.3", 1)}


def test_a_module_that_shares_the_version_is_upgraded_too(fix):
    csv = route("marshal: {csv: {formatName: EXCEL}}")
    modules = "<packaging>pom</packaging><properties><v>4.14.9</v></properties>"
    files = {"pom.xml": project(modules, name="all")}
    for name, version in {"one": "${v}", "two": "${v}", "own": "4.14.9"}.items():
        camel = [f"org.apache.camel:camel-csv:{version}"]
        files[f"{name}/pom.xml"] = project(
            named("parent", "a:all:1"), name=name, dependencies=camel
        )
        files[f"{name}/src/main/resources/camel/a.yaml"] = csv

    result = fix(files, None, at="one")
    assert [name.partition("/")[0] for name in result] == ["pom.xml", "one", "two"]
    assert result.plan.notes == ["two is upgraded too, because it shares the version"]


def test_nothing_changes_if_the_version_cannot_be_set(fix, tmp_path):
    csv = route("marshal: {csv: {formatName: EXCEL}}")
    computed = pom("4.${minor}", "csv", more="<properties><minor>14.9</minor></properties>")
    with pytest.raises(UsageError, match="run this command with --from"):
        fix({"pom.xml": computed, "src/main/resources/camel/a.yaml": csv}, None)
    assert (tmp_path / "src/main/resources/camel/a.yaml").read_text() == csv


def test_a_version_that_was_set_by_hand_needs_only_the_old_one(fix):
    csv = {"src/main/resources/camel/a.yaml": route("marshal: {csv: {formatName: EXCEL}}")}
    assert list(fix({"pom.xml": pom("4.22.3", "csv"), **csv}, "4.14.9")) == list(csv)


@pytest.mark.parametrize(
    "files",
    [
        {
            "pom.xml": project(
                named("parent", f"{BOOT}:spring-boot-starter-parent:3.4.4"),
                dependencies=[f"{STARTER}:4.14.9"],
            )
        },
        {
            "pom.xml": project(
                "<properties><boot>3.4.4</boot></properties>",
                bom(BOOT + ":spring-boot-dependencies:${boot}"),
                dependencies=[f"{STARTER}:4.14.9"],
            )
        },
        {
            "build.gradle": f"plugins {{ id '{BOOT}' version '3.4.4' }}\n"
            f"dependencies {{\nimplementation '{STARTER}:4.14.9'\n}}\n"
        },
        {
            "build.gradle": "plugins { alias(libs.plugins.boot) }\n"
            f"dependencies {{\nimplementation '{STARTER}:4.14.9'\n}}\n",
            "gradle/libs.versions.toml": '[versions]\nboot = "3.4.4"\n[plugins]\n'
            f'boot = {{ id = "{BOOT}", version.ref = "boot" }}\n',
        },
    ],
)
def test_spring_boot_follows_camel(fix, files):
    result = fix(files, None)
    assert [(it.rule, it.level) for it in result.plan.report.fixed] == [
        ("platform-version", "error")
    ]
    assert result == {
        name: text.replace("3.4.4", "4.1.3").replace("4.14.9", "4.22.3")
        for name, text in files.items()
    }


@pytest.mark.parametrize(
    ("setting", "old"),
    [
        ("sourceCompatibility = '@'", "1.8"),
        ("java { sourceCompatibility = JavaVersion.VERSION_@ }", "1_8"),
        ("java { toolchain { languageVersion = JavaLanguageVersion.of(@) } }", "11"),
        ("tasks.withType(JavaCompile) { options.release = @ }", "11"),
    ],
)
def test_javas_version_in_gradle(fix, setting, old):
    text = gradle("implementation 'org.apache.camel:camel-core:3.22.2'") + setting
    wanted = text.replace("@", "17").replace("3.22.2", "4.22.3")
    assert fix({"build.gradle": text.replace("@", old)}, None) == {"build.gradle": wanted}


def test_spring_boot_from_a_parent_that_is_unavailable(fix):
    dependencies = [f"{STARTER}:4.14.9", f"{BOOT}:spring-boot-starter-web"]
    text = project(named("parent", "org.example:corporate:1"), dependencies=dependencies)
    assert fix({"pom.xml": text}, "4.14.9").left == [("platform-version", "Spring Boot")]


def test_annotations_that_spring_boot_4_ignores(fix):
    code = "import javax.annotation.PostConstruct;\nimport javax.annotation.Nullable;\nclass A {}"
    files = {"pom.xml": project(dependencies=[f"{STARTER}:4.14.9"]), "src/main/java/A.java": code}
    assert fix(files, None)["src/main/java/A.java"] == code.replace("javax", "jakarta", 1)


def test_routes_that_belong_to_no_build_are_left(fix):
    files = {"app/pom.xml": pom("4.14.9", "core"), "app/src/main/java/A.java": ""}
    result = fix(files | {"samples/a.camel.yaml": route("set-body: {constant: a}")}, None)
    assert list(result) == ["app/pom.xml"]
    assert result.plan.notes[0].startswith("samples is left as it is")


def test_a_lock_file_and_a_computed_java_version_are_left(fix):
    script = gradle("implementation 'org.apache.camel:camel-core:3.22.2'")
    files = {
        "build.gradle": f"{script}def jdk = '11'\nsourceCompatibility = jdk\n",
        "gradle.lockfile": "org.apache.camel:camel-api:3.22.2=runtimeClasspath\n",
    }
    assert fix(files, None).left == [("java-version", "Java"), ("locked-version", "Camel")]


def test_from_camel_3(fix):
    dependencies = [
        "org.apache.camel:camel-http4:3.22.2",
        "org.apache.camel:camel-rabbitmq:3.22.2",
        "org.springframework:spring-jdbc:5.3.39",
        "javax.xml.bind:jaxb-api:2.3.1",
    ]
    code = (
        "import javax.jms.Queue;\nimport javax.sql.DataSource;\nimport javax.transaction.xa.Xid;\n"
    )
    files = {
        "pom.xml": project(
            "<properties><java.version>11</java.version></properties>", dependencies=dependencies
        ),
        "src/main/java/A.java": code + "class A {}",
        "src/main/resources/camel/a.yaml": route("to: http4://example.org"),
    }
    result = fix(files, None)

    pom_text = files["pom.xml"].replace("3.22.2", "4.22.3").replace("5.3.39", "7.0.11")
    assert result == {
        "pom.xml": pom_text.replace(">11<", ">17<").replace("http4", "http"),
        "src/main/java/A.java": code.replace("javax.jms", "jakarta.jms") + "class A {}",
        "src/main/resources/camel/a.yaml": route("to: http://example.org"),
    }
    assert {("removed-artifact", "rabbitmq"), ("jakarta-package", "jaxb-api")} <= set(result.left)


def test_a_quarkus_platform_with_its_plugin(fix):
    text = project(
        "<properties><platform>3.20.0</platform></properties>",
        bom("io.quarkus.platform:quarkus-camel-bom:${platform}"),
        f"<build><plugins>{named('plugin', 'io.quarkus:quarkus-maven-plugin:3.20.0')}",
        "</plugins></build>",
        dependencies=["org.apache.camel.quarkus:camel-quarkus-core"],
    )
    assert fix({"pom.xml": text}, None, "3.27.0") == {"pom.xml": text.replace("3.20.0", "3.27.0")}


def test_an_artifact_that_moved_is_added(fix):
    files = {
        "pom.xml": pom("4.0.0", "crypto").replace("<dependencies>", "<dependencies>\n") + "\n",
        "src/main/resources/camel/a.yaml": route("marshal: {pgp: {}}"),
    }
    result = fix(files, None, "4.14.9")
    assert result["pom.xml"].count("camel-crypto-pgp</artifactId><version>4.14.9") == 1
    assert ("moved-artifact", "pgp") not in result.left


def repository(write, *versions):
    listed = "".join(f"<version>{each}</version>" for each in versions)
    text = f"<metadata><versioning><versions>{listed}</versions></versioning></metadata>"
    folder = write({"repo/org/apache/camel/camel-catalog/maven-metadata.xml": text})
    return Repositories((folder / "repo").as_uri(), offline=True)


def test_latest_and_lts(write):
    repositories = repository(write, "4.9.0", "4.22.10", "4.22.3", "4.98.0", "4.99.0-M1")
    assert newest_version("latest", Runtime.MAIN, repositories) == "4.98.0"
    assert newest_version("lts", Runtime.SPRING_BOOT, repositories) == "4.22.10"


def test_latest_is_not_guessed(write):
    with pytest.raises(UnavailableError, match="exact version"):
        newest_version("latest", Runtime.MAIN, repository(write))


def test_lts_on_the_command_line(write, kit, tmp_path):
    repos = repository(write, "4.22.3", "4.23.0").repos
    write({"app/pom.xml": pom("4.14.9", "core"), "app/src/main/java/A.java": ""})
    assert kit("upgrade", "app", "--to", "lts", "--fix", "--repos", repos).returncode == 0
    assert (tmp_path / "app/pom.xml").read_text() == pom("4.22.3", "core")
