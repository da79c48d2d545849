"""What kit can't read of a Gradle build: published plugins, and files outside the repository."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.project.gradle.plugins import Plugin, plugin_applied_by
from kit.project.gradle.script import Line
from kit.project.gradle.values import UNKNOWN, Values
from tests.links import link

USES_CAMEL = "dependencies { implementation 'org.apache.camel:camel-main:4.18.1' }"
VERIFIED, UNVERIFIED = "main 4.18.1 build", "main None build"

CATALOG = {"gradle/libs.versions.toml": '[plugins]\nmine = { id = "ID", version = "1.0" }'}
LOGIC = "buildSrc/src/main"
PLUGIN_CLASS = {
    "buildSrc/build.gradle": "gradlePlugin { plugins { own { id = 'own' } } }",
    "app/build.gradle": "plugins { id 'own' }",
}
IN_SCRIPT = [
    "plugins { id 'java'\n id 'ID' version '1.0' }",
    'plugins { `java-library`; id("ID").version("1.0").apply(true) }',
    'plugins { id("ID") version libs.versions.mine.get() }',
    "plugins { `ID` }",
    "plugins { alias(libs.plugins.mine) }",
    "plugins { alias libs.plugins.mine }",
    "plugins { id(libs.plugins.mine.get().pluginId) }",
    "apply plugin: 'ID'",
    'apply(plugin = "ID")',
    "apply([plugin: 'ID'])",
    'apply { plugin("ID") }',
    "def name = 'ID'\napply plugin: name",
    "['java', 'ID'].each { apply plugin: it }",
    "if (ci) apply plugin: 'ID'",
    "project.apply plugin: 'ID'",
    "plugins.apply('ID')",
    "project.pluginManager.apply 'ID'",
    "afterEvaluate { getPluginManager().apply('ID') }",
]
APPLYING = [
    *({"app/build.gradle": script} for script in IN_SCRIPT),
    {"settings.gradle": "plugins { id 'ID' version '1.0' }"},
    {"settings.gradle": "gradle.beforeProject { it.apply plugin: 'ID' }"},
    {"build.gradle": "plugins { id 'ID' version '1.0' }"},
    {"build.gradle": "subprojects { apply plugin: 'ID' }"},
    {"build.gradle": "allprojects { apply plugin: 'ID' }"},
    {"build.gradle": "project(':app') { apply plugin: 'ID' }"},
    {"app/build.gradle": "apply from: 'more.gradle'", "app/more.gradle": "apply plugin: 'ID'"},
    {
        "app/build.gradle": "plugins { id 'own' }",
        f"{LOGIC}/groovy/own.gradle": "plugins { id 'ID' }",
    },
    PLUGIN_CLASS
    | {f"{LOGIC}/java/Own.java": 'class Own { void f() { p.getPlugins().apply("ID"); } }'},
    PLUGIN_CLASS | {f"{LOGIC}/kotlin/Own.kt": 'class Own { with(pluginManager) { apply("ID") } }'},
]


def build(files, plugin=""):
    files = {name: text.replace("ID", plugin) for name, text in (CATALOG | files).items()}
    return files | {
        "settings.gradle": f"{files.get('settings.gradle', '')}\ninclude 'app', 'other'",
        "app/build.gradle": f"{files.get('app/build.gradle', '')}\n{USES_CAMEL}",
    }


@pytest.mark.parametrize("files", APPLYING, ids=str)
def test_an_unknown_plugin_leaves_the_version_unverified(application, files):
    binding = application(build(files, "com.acme.conventions"), "app").binding
    assert binding.camel_version is None and "'com.acme.conventions'" in binding.problem


@pytest.mark.parametrize("files", APPLYING, ids=str)
def test_a_widely_used_plugin_is_harmless(bound, files):
    assert bound(build(files, "com.diffplug.spotless"), "app") == VERIFIED


@pytest.mark.parametrize(
    "script",
    [
        "apply plugin: 'acme-conventions'",
        "apply plugin: com.acme.ConventionsPlugin",
        "apply plugin: com.acme.JavaPlugin",
        "apply<ConventionsPlugin>()",
        "plugins.apply(Conventions::class.java)",
        "apply plugin: System.getenv('PLUGIN')",
        "plugins { alias(published.plugins.mine) }",
        "plugins { id 'com.github.acme.conventions' }",
        "plugins { id 'org.jetbrainsfan.conventions' }",
        "plugins { id 'com.palantir.consistent-versions' }",
        "plugins { id 'com.netflix.nebula.resolution-rules' }",
    ],
)
def test_other_plugins_that_could_set_the_version(bound, script):
    assert bound(build({"app/build.gradle": script}), "app") == UNVERIFIED


@pytest.mark.parametrize(
    "files",
    [
        {"build.gradle": "plugins { id 'ID' version '1.0' apply false }"},
        {"build.gradle": "plugins { alias(libs.plugins.mine).apply(false) }"},
        {"build.gradle": "project(':other') { apply plugin: 'ID' }"},
        {"other/build.gradle": "plugins { id 'ID' }"},
        {"settings.gradle": "pluginManagement { plugins { id 'ID' version '1.0' } }"},
        {"app/build.gradle": 'protobuf { plugins { id("grpc") { artifact = "a:b:1" } } }'},
        {"app/build.gradle": "pom { developers { developer { id 'ana' } } }"},
        {"app/build.gradle": "plugins.withId('ID') { println 'found' }"},
        {"app/build.gradle": 'plugins { java; kotlin("jvm") version "2.1.0" }'},
        {"app/build.gradle": "apply plugin: JavaLibraryPlugin\napply<MavenPublishPlugin>()"},
        {"app/build.gradle": "apply plugin: Own", f"{LOGIC}/groovy/Own.groovy": "class Own {}"},
    ],
    ids=str,
)
def test_what_applies_no_unknown_plugin_to_the_project(bound, files):
    assert bound(build(files, "com.acme.conventions"), "app") == VERIFIED


@pytest.mark.parametrize(
    "script",
    [
        USES_CAMEL,
        "dependencies { implementation 'org.apache.camel:camel-main' }",
        "dependencyManagement { imports { mavenBom 'org.apache.camel:camel-bom:4.18.1' } }",
        "",
    ],
)
def test_a_lock_file_gives_the_version_whatever_the_plugin_does(bound, script):
    names = ("api", "core-engine", "main")
    lock = "".join(f"org.apache.camel:camel-{name}:4.14.0=runtimeClasspath\n" for name in names)
    files = {"build.gradle": f"plugins {{ id 'com.acme' }}\n{script}", "gradle.lockfile": lock}
    assert bound(files) == "main 4.14.0 build"


def test_the_config_gives_the_version_too(bound):
    files = {
        "build.gradle": f"plugins {{ id 'com.acme' }}\n{USES_CAMEL}",
        ".camel-kit/config.properties": "project.camelVersion=4.14.0",
    }
    assert bound(files) == "main 4.14.0 config"


SECRET = "hunter2"
OUTSIDE = {
    "outside/script.gradle": f"dependencies {{ api 'org.apache.camel:camel-main:{SECRET}' }}",
    "outside/gradle.properties": f"v={SECRET}",
    "outside/libs.versions.toml": f'[libraries]\ncore = "org.apache.camel:camel-main:{SECRET}"',
    "outside/build.gradle": "plugins { id 'groovy-gradle-plugin' }",
    f"outside/src/main/groovy/{SECRET}.groovy": "void f() { add('org.apache.camel:camel-main') }",
}


@pytest.fixture
def problem(application, write):
    """Gives the problem of a build in `repository`, which is beside the folder `outside`."""

    def of(files, links=()):
        files = {"settings.gradle": "", "build.gradle": "", ".git/HEAD": ""} | files
        files["build.gradle"] += f"\n{USES_CAMEL}"
        top = write(OUTSIDE | {f"repository/{name}": text for name, text in files.items()})
        for name, target in links:
            place = top / "repository" / name
            place.parent.mkdir(parents=True, exist_ok=True)
            place.unlink(missing_ok=True)
            link(place, top / "outside" / target)

        found = application({}, "repository")
        assert found.binding.camel_version is None
        assert SECRET not in f"{found.binding} {found.build}"
        return found.binding.problem

    return of


@pytest.mark.parametrize(
    "files",
    [
        {"build.gradle": "apply from: '../outside/script.gradle'"},
        {"build.gradle": 'apply from: "$rootDir/../outside/script.gradle"'},
        {"settings.gradle": "apply from: '../outside/script.gradle'"},
        {"settings.gradle": "includeBuild '../outside'"},
        {"settings.gradle": "pluginManagement { includeBuild('../outside') }"},
        {
            "settings.gradle": "dependencyResolutionManagement { versionCatalogs { libs {"
            " from(files('../outside/libs.versions.toml')) } } }",
            "build.gradle": "dependencies { api libs.core }",
        },
        {
            "settings.gradle": "include 'a'\nproject(':a').projectDir = file('../outside')",
            "build.gradle": "dependencies { api project(':a') }",
        },
    ],
    ids=str,
)
def test_a_path_outside_the_repository_leaves_the_version_unverified(problem, files):
    assert "outside the repository" in problem(files)


@pytest.mark.parametrize(
    "linked",
    [
        ("more.gradle", "script.gradle"),
        ("build.gradle", "script.gradle"),
        ("settings.gradle", "script.gradle"),
        ("gradle.properties", "gradle.properties"),
        ("gradle/libs.versions.toml", "libs.versions.toml"),
        ("gradle", ""),
        ("buildSrc", ""),
        ("buildSrc/src", "src"),
        ("buildSrc/src/main/groovy/own.gradle", "script.gradle"),
        ("gradle.lockfile", "gradle.properties"),
    ],
    ids=str,
)
def test_a_link_that_leaves_the_repository_leaves_the_version_unverified(problem, linked):
    script = "apply from: 'more.gradle'\ndependencyLocking { lockAllConfigurations() }"
    own = "plugins { id 'own' }\n" * linked[0].endswith("own.gradle")
    assert "the repository" in problem({"build.gradle": own + script}, [linked])


@given(
    st.lists(st.sampled_from(["com", "version", "apply", "id", "a-b"]), min_size=2).map(".".join),
    st.sampled_from(["id 'ID'", 'id("ID")', "alias(libs.plugins.version.tool)"]),
    st.sampled_from(["", " version '1.0'", ' version("1.0") apply true', ' .version("1.0")']),
)
def test_any_id_is_read_whole(name, form, version):
    values = Values({"libs.plugins.version.tool": name}, [{}])
    line = Line(form.replace("ID", name) + version, ("plugins",), 1)
    assert plugin_applied_by(line, values) == Plugin(name, "1.0" if version else UNKNOWN)
