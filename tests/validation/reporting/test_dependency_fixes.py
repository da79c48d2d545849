"""How `kit validate --fix` adds a missing dependency to a build."""

import json

import pytest

from tests.marked_projects import steps

ROUTE = "src/main/resources/camel/orders.yaml"
OGNL = {ROUTE: steps("- log: '${exchange.exchangeId}'"), ".git/HEAD": ""}
PRESENT = ("main", "yaml-dsl", "timer")
BOM = """<dependencyManagement><dependencies><dependency>
<groupId>org.apache.camel</groupId><artifactId>camel-bom</artifactId><version>4.22.3</version>
<type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement>"""

ONE_LINE = (
    "  <dependency><groupId>org.apache.camel</groupId><artifactId>camel-NAME</artifactId>"
    "<version>${camel}</version></dependency>\n"
)
TABS = (
    "\t<dependency>\n\t\t<groupId>org.apache.camel</groupId>\n"
    "\t\t<artifactId>camel-NAME</artifactId>\n\t</dependency>\n"
)


def declared(layout, names):
    return "".join(layout.replace("NAME", name) for name in names)


def pom(layout, names, management=""):
    return (
        "<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version>\n"
        f"<properties><camel>4.22.3</camel></properties>{management}\n<dependencies>\n"
        f"{declared(layout, names)}<!-- café\n{declared(layout, ['old'])} -->\n"
        "</dependencies></project>"
    )


def script(layout, names):
    return (
        'plugins { id("java") }\n// dependencies {\ndependencies {\n'
        '    implementation(platform("org.apache.camel:camel-bom:4.22.3"))\n'
        f'{declared(layout, names)}    testImplementation("junit:junit:4.13.2")\n}}\n'
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("layout", "management"), [(ONE_LINE, ""), (TABS, BOM)])
def test_a_pom_keeps_its_layout(write, kit, layout, management, line_end):
    def content(*names):
        return pom(layout, names, management).replace("\n", line_end).encode()

    file = write(OGNL) / "pom.xml"
    file.write_bytes(content(*PRESENT))
    result = kit("validate", "--fix")
    assert file.read_bytes() == content(*PRESENT, "bean")
    assert "0 errors" in result.stdout


def test_a_managed_artifact_gets_no_version_although_its_neighbours_have_one(write, kit):
    folder = write({**OGNL, "pom.xml": pom(ONE_LINE, PRESENT, BOM)})
    kit("validate", "--fix")
    assert "camel-bean</artifactId></dependency>\n" in (folder / "pom.xml").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("build.gradle", "    implementation 'org.apache.camel:camel-NAME'\n"),
        ("build.gradle.kts", '\timplementation("org.apache.camel:camel-NAME")\n'),
    ],
)
def test_a_gradle_script_keeps_its_layout(write, kit, name, layout):
    folder = write({**OGNL, name: script(layout, PRESENT)})
    kit("validate", "--fix")
    assert (folder / name).read_text() == script(layout, (*PRESENT, "bean"))


def test_several_are_added_and_a_test_gets_its_scope(write, kit):
    test = (
        'class T extends RouteBuilder { public void configure() { from("timer:a").to("mock:a"); } }'
    )
    files = {
        "pom.xml": pom(TABS, ["main", "yaml-dsl"], BOM),
        "src/test/java/T.java": f"import org.apache.camel.builder.RouteBuilder;\n{test}",
    }
    folder = write(OGNL | files)
    assert "applied 3 fixes" in kit("validate", "--fix").stderr
    text = (folder / "pom.xml").read_text("utf-8")
    assert "camel-mock</artifactId>\n\t\t<scope>test</scope>\n" in text
    assert text.count("<scope>test") == 1


def test_a_preview_changes_nothing(write, kit):
    write({**OGNL, "pom.xml": pom(ONE_LINE, PRESENT)})
    added = declared(ONE_LINE, ["bean"])
    diff = f"--- a/pom.xml\n+++ b/pom.xml\n@@ -6,0 +7,1 @@\n+{added}"
    assert kit("validate", "--diff").stdout == diff

    [finding] = json.loads(kit("validate", "--format", "json").stdout)["findings"]
    assert finding["insertion"] == {"file": "pom.xml", "line": 7, "text": added}


@pytest.mark.parametrize(
    ("route", "build"),
    [
        (steps("- circuitBreaker: {steps: [log: a]}"), pom(ONE_LINE, PRESENT)),
        (OGNL[ROUTE], pom(ONE_LINE, PRESENT).replace("\n", "")),
        (OGNL[ROUTE], pom(ONE_LINE, (*PRESENT, "of-our-own"))),
    ],
    ids=["a choice", "no line of its own", "not proven"],
)
def test_what_is_left_to_the_user(write, kit, route, build):
    folder = write({**OGNL, ROUTE: route, "pom.xml": build})
    result = kit("validate", "--fix", "--show-unverified")
    assert "missing-dependency" in result.stdout
    assert (folder / "pom.xml").read_text("utf-8") == build
