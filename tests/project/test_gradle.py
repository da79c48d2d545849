import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.project.gradle.script import statements
from kit.project.gradle.values import Values
from kit.project.gradle.variables import assign
from kit.sources.source import Source
from tests.gradle_builds import BUILDS
from tests.maven_machine import bom, install

CATALOG = """
    [versions]
    camel = "4.18.1"
    [libraries]
    camel-bom = { module = "org.apache.camel:camel-bom", version.ref = "camel" }
    camel-main = { group = "org.apache.camel", name = "camel-main" }
    [bundles]
    camel = ["camel-main"]
"""
MAIN = "org.apache.camel:camel-main"
USES_V = 'dependencies { implementation("org.apache.camel:camel-main:$v") }'


@pytest.mark.parametrize(
    "script",
    [
        "dependencies { implementation 'org.apache.camel:camel-main:4.18.1' }",
        "dependencies { api group: 'org.apache.camel',\n name: 'camel-main', version: '4.18.1' }",
        'dependencies { api("org.apache.camel", "camel-main", "4.18.1") }',
        'dependencies { api(\n"org.apache.camel:camel-main:" + fromFile\n) { because("x") } }',
        "dependencies { api platform('org.apache.camel:camel-bom:4.18.1') }",
        'dependencies { api(enforcedPlatform("org.apache.camel:camel-bom:${fromFile}")) }',
        "dependencies { api(platform(libs.camel.bom)); api(libs.bundles.camel) }",
        'dependencies { api("org.apache.camel:camel-main:${libs.versions.camel.get()}") }',
        """dependencyManagement { imports {
             mavenBom("org.apache.camel:camel-bom:${property("fromFile")}") } }""",
        "dependencies { constraints { api 'org.apache.camel:camel-main:4.18.1' }\n"
        " api 'org.apache.camel:camel-main' }",
        f"ext {{\n v = '4.18.1' // not 4.0.0\n}}\n/* ext.v = '4.0.0' */\n{USES_V}",
        f"buildscript {{ ext.v = '4.18.1' }}\n{USES_V}",
        f"ext {{ set('v', \"4.18.1\") }}\n{USES_V}",
        f'val v: String = "4.18.1"\nval url = "http://x/*"\n{USES_V}',
        f'extra["v"] = "4.18.1"\n{USES_V}',
        f'val v by extra("4.18.1")\n{USES_V}',
        f"def v = findProperty('absent') ?: '4.18.1'\n{USES_V}",
        f"def v = findProperty('fromFile') ?: '4.0.0'\n{USES_V}",
        f"ext.versions = [\n camel: '4.18.1',\n other: '1'\n]\ndef v = versions.camel\n{USES_V}",
        f'apply from: "$rootDir/gradle/versions.gradle"\n{USES_V}',
        f"val v = Versions.camel\n{USES_V}",
        "plugins { id 'acme.camel' }",
        "dependencies { api platform(libs.camel.bom); api 'org.apache.camel:camel-main:4.0.0' }",
        "dependencies { ['main', 'kafka'].each { api \"org.apache.camel:camel-$it:$fromFile\" } }",
        'dependencies { api("org.apache.camel:camel-main") { version { strictly("4.18.1") } } }',
        "dependencies { api('org.apache.camel:camel-main') { version { require fromFile } } }",
        f"dependencies {{ api '{MAIN}:4.18.1'; api '{MAIN}:4.0.0' }}",
        f"dependencies\n{{\n api '{MAIN}:4.18.1'\n}}",
        f"dependencies {{ api('{MAIN}:4.18.1') {{ force = true }}; api '{MAIN}:4.22.3' }}",
        f'dependencies {{ api("{MAIN}:4.22.3"); api("{MAIN}:4.18.1") {{ isForce = true }} }}',
        f"dependencies {{ api enforcedPlatform(libs.camel.bom); api '{MAIN}:4.22.3' }}",
        f"""dependencies {{ api '{MAIN}:4.22.3' }}
            configurations.all {{ resolutionStrategy.force '{MAIN}:4.18.1' }}""",
        f"""dependencies {{ api '{MAIN}:4.18.1' }}
            configurations.all {{ resolutionStrategy {{
              force 'org.apache.camel:camel-ftp:4.0.0' }} }}""",
        f"""dependencies {{ api platform('org.apache.camel:camel-bom:4.22.3'); api '{MAIN}' }}
            configurations.all {{ resolutionStrategy.eachDependency {{ details ->
              if (details.requested.group == 'org.apache.camel') {{ details.useVersion fromFile }}
              if (details.requested.group == 'org.slf4j') details.useVersion '2.0.1'
            }} }}""",
    ],
)
def test_version_is_found(bound, script):
    files = {
        "build.gradle": script,
        "gradle.properties": "fromFile=4.18.1",
        "gradle/libs.versions.toml": CATALOG,
        "gradle/versions.gradle": "ext.v = '4.18.1'",
        "buildSrc/src/main/kotlin/Versions.kt": 'object Versions { const val camel = "4.18.1" }',
        "buildSrc/src/main/groovy/acme.camel.gradle": USES_V.replace("$v", "4.18.1"),
    }
    assert bound(files) == "main 4.18.1 build"


RULE = "configurations.all { resolutionStrategy.eachDependency { if (%s) it.useVersion '4.0.0' } }"


@pytest.mark.parametrize(
    "more",
    [
        f"dependencies {{ api('{MAIN}:4.18.1') {{ transitive = false }} }}",
        f'dependencies {{ api("{MAIN}") {{ capabilities {{ requireCapability(name) }} }} }}',
        f"dependencies {{ api('{MAIN}:4.0.0') {{ force = false }} }}",
        "dependencies { ext.camelBom = 'org.apache.camel:camel-bom:4.18.1' }",
        "dependencies { itImplementation project }",
        "dependencies { api(platform(SpringBootPlugin.BOM_COORDINATES)) }",
        'dependencies { api(platform(kotlin("bom"))) }',
        "dependencyManagement { imports { mavenBom(BOM_COORDINATES) } }",
        "dependencyManagement { imports { mavenBom 'io.sentry:sentry-bom:8.16.0' } }",
        "task x { description = 'Runs to substitute values in camel routes' }",
        RULE % "it.requested.group == 'io.netty' && it.requested.name != 'netty-tcnative'",
        RULE % "it.requested.group == 'io.netty' && (a || !b)",
    ],
)
def test_what_cannot_change_the_version_leaves_it_verified(bound, more):
    script = f"dependencies {{ api '{MAIN}:4.18.1' }}\n{more}"
    assert bound({"build.gradle": script}) == "main 4.18.1 build"


@pytest.mark.parametrize(
    "more",
    [
        RULE % "it.requested.group == 'io.netty' && a || it.requested.name != 'x'",
        f"dependencies {{ api('{MAIN}:4.0.0') {{ force = isOld }} }}",
        f"dependencies {{ api('{MAIN}:4.0.0') {{ if (isOld) force = true }} }}",
    ],
)
def test_what_may_impose_another_version_leaves_it_unverified(bound, more):
    script = f"dependencies {{ api '{MAIN}:4.18.1' }}\n{more}"
    assert bound({"build.gradle": script}) == "main None build"


@pytest.mark.parametrize(
    ("statement", "version"),
    [
        ("def key = 'v'\next[key] = '4.18.1'", "4.18.1"),
        ("['v', 'w'].each { ext.set(it, '4.18.1') }", "4.18.1"),
        ("loaded.each { key, value -> ext[key] = value }", None),
        ('loaded.each { key, value ->\n project.ext."$key" = value\n}', None),
        ("loaded.forEach { (key, value) -> extra.set(key.toString(), value) }", None),
        ("loaded.each { key, value -> ext[key] = value }\next.v = '4.18.1'", "4.18.1"),
        ("ext.settings = [a, b]\next.setProperty('w', '1')", "4.0.0"),
        ('loaded.each { key, value -> ext["signing.$key"] = value }', "4.0.0"),
        ("loaded.each { key, value -> if (!hasProperty(key)) ext[key] = value }", "4.0.0"),
        ("loaded.each { ext[it.key] = it.value }\ndef v = findProperty('w') ?: '4.18.1'", None),
    ],
)
def test_a_property_with_a_computed_name(bound, statement, version):
    files = {"gradle.properties": "v=4.0.0", "build.gradle": f"{statement}\n{USES_V}"}
    assert bound(files) == f"main {version} build"


def test_a_renamed_project_is_found(bound):
    files = {
        "settings.gradle": "include 'app', 'libs:model'\nproject(':libs:model').name = 'acme'",
        "libs/model/build.gradle": f"dependencies {{ api '{MAIN}:4.18.1' }}",
        "app/build.gradle": "dependencies { api project(':libs:acme') }",
    }
    assert bound(files, "app") == "main 4.18.1 build"


def test_the_quarkus_generators_kotlin_build(bound, home):
    managed = [f"org.apache.camel:camel-{name}:4.18.2" for name in ("api", "core-engine", "main")]
    install(home, "io.quarkus.platform:quarkus-camel-bom:3.33.2", manages=managed)
    files = {
        "gradle.properties": "platformGroup=io.quarkus.platform\nplatformVersion=3.33.2",
        "settings.gradle.kts": """
            pluginManagement {
                val platformVersion: String by settings
                plugins { id(pluginId) version platformVersion }
            }""",
        "build.gradle.kts": """
            plugins { id("io.quarkus") }
            val platformGroup: String by project
            val platformVersion: String by project
            dependencies {
                implementation(enforcedPlatform("${platformGroup}:quarkus-bom:${platformVersion}"))
                implementation(enforcedPlatform("$platformGroup:quarkus-camel-bom:$platformVersion"))
                implementation("org.apache.camel.quarkus:camel-quarkus-timer")
            }""",
    }
    assert bound(files) == "quarkus 4.18.2 build"


@pytest.mark.parametrize(
    "definition",
    [
        "",
        "def v = '4.+'",
        "def v = System.getenv('V') ?: '4.18.1'",
        "def v = '4.18.1'\nif (ci) { v = '4.0.0' }",
        "def v = '4.18.1'\nif (ci) v = '4.0.0'",
        "def v = ci ? '4.18.1' : '4.0.0'",
    ],
)
def test_what_only_gradle_knows_is_not_guessed(bound, definition):
    assert bound({"build.gradle": f"{definition}\n{USES_V}"}) == "main None build"


@pytest.mark.parametrize("declared", [f"'{MAIN}:%s'", "platform('org.apache.camel:camel-bom:%s')"])
def test_a_version_that_a_condition_chooses_is_not_guessed(bound, declared):
    new, old = declared % "4.18.1", declared % "4.0.0"
    script = f"dependencies {{ if (ci) {{ api {new} }} else {{ api {old} }} }}"
    assert bound({"build.gradle": script}) == "main None build"


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)
def test_binding_is_what_gradle_resolves(bound, home, build):
    managed = [f"org.apache.camel:camel-{name}:4.18.2" for name in ("api", "core-engine", "main")]
    install(home, "io.quarkus.platform:quarkus-camel-bom:3.33.2", manages=managed)

    version = build.version if build.is_verified else None
    assert bound(build.files, build.folder) == f"{build.runtime} {version} build"


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("apply from: 'https://build.test/shared.gradle'", "its 'apply' statement"),
        ("dependencies { api platform(published.bom) }", "its 'api' statement"),
        ("dependencies { api published.camel.core }", "its 'api' statement"),
        ("dependencies { api project(':elsewhere') }", "its 'project' statement"),
        ("dependencies { api platform('com.acme:bom:1') }", "com.acme:bom:1 is unavailable"),
        ("dependencies { api 'org.apache.camel:camel-log:4.22.3' }", "Camel 4.18.1 and 4.22.3"),
    ],
)
def test_what_may_raise_a_declared_version_is_named(application, more, cause):
    script = f"dependencies {{ api '{MAIN}:4.18.1' }}\n{more}"
    assert cause in application({"build.gradle": script}).binding.problem


def test_a_companys_platform_raises_a_declared_version(bound, home):
    install(home, "com.acme:bom:1", manages=[bom("org.apache.camel:camel-bom:4.18.1")])
    script = f"dependencies {{ api '{MAIN}:4.0.0'; api platform('com.acme:bom:1') }}"
    assert bound({"build.gradle": script}) == "main 4.18.1 build"


@pytest.mark.parametrize(("override", "version"), [("4.18.1", "4.18.1"), ("4.0.0", None)])
def test_a_property_may_replace_one_in_a_companys_bom(bound, home, override, version):
    manages = [bom("org.apache.camel:camel-bom:${camel.version}")]
    install(home, "com.acme:bom:1", manages=manages, properties={"camel.version": "4.18.1"})
    script = f"""
        ext['camel.version'] = '{override}'
        dependencyManagement {{ imports {{ mavenBom 'com.acme:bom:1' }} }}
        dependencies {{ api '{MAIN}' }}
    """
    assert bound({"build.gradle": script}) == f"main {version} build"


def test_kotlin_build_logic(bound):
    sources = "logic/plugins/src/main/kotlin"
    files = {
        "settings.gradle.kts": 'pluginManagement { includeBuild("logic") }',
        "logic/plugins/build.gradle.kts": "plugins { `kotlin-dsl` }",
        f"{sources}/Deps.kt": """
            object Deps {
                object Camel {
                    private const val version = Versions.camel
                    const val main = "org.apache.camel:camel-main:$version"
                }
            }""",
        f"{sources}/Versions.kt": 'object Versions { const val camel = "4.18.1" }',
        f"{sources}/my-routes.gradle.kts": "dependencies { api(Deps.Camel.main) }",
        "build.gradle.kts": "plugins { `my-routes` }",
    }
    assert bound(files) == "main 4.18.1 build"


def test_subprojects(application, bound):
    files = {
        "settings.gradle": "include 'core', 'web', 'docs'",
        "build.gradle": """
            ext.v = '4.18.1'
            dependencies { api 'org.apache.camel:camel-main:4.0.0' }
            subprojects { dependencies { testImplementation 'org.junit:junit:5' } }
        """,
        "core/build.gradle.kts": USES_V.replace(
            "camel:camel-main", "camel.springboot:camel-starter"
        ),
        "web/build.gradle": "sourceCompatibility = '21'\ndependencies { api project(':core') }",
        "docs/build.gradle": "",
    }
    assert bound(files, "core") == bound({}, "web") == "spring-boot 4.18.1 build"
    assert bound({}, "docs") == "main 4.22.3 default"

    build = application({}, "web").build
    assert build.java_version == "21"
    assert [(each.artifact, each.scope, each.line) for each in build.dependencies] == [
        ("junit", "test", 1),
        ("camel-starter", "compile", 2),
    ]


@given(
    st.lists(st.sampled_from([*"{}()[]'\"\n;,+=$/*\\ v", "ext.", "?:", "${", "'''"]), max_size=40)
)
def test_any_script_is_read(pieces):
    source = Source.of("build.gradle", "".join(pieces))
    values = Values({}, [{}])
    for line in statements(source):
        assign(line, values)
        assert line.text[0] in source.lines[line.number - 1]
