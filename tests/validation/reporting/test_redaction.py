import pytest

from kit.validation.fixes import fixes_as_diff
from kit.validation.formats import github, gitlab, json, sarif, text
from tests.marked_projects import report_of, steps

SECRET = "hunter2x"

PROJECTS = {
    "query": {"a.yaml": steps(f"- to: ftp://h/d?password={SECRET}&binry=true")},
    "raw": {"a.yaml": steps(f"- to: ftp://h/d?binry=true&password=RAW(a&b {SECRET})")},
    "user info": {"a.yaml": steps(f"- to: ftp://me:{SECRET}@h/d?binry=true")},
    "misspelt name": {"a.yaml": steps(f"- to: ftp://h/d?pasword={SECRET}")},
    "misspelt scheme": {"a.yaml": steps(f"- to: fttp://h/d?password={SECRET}")},
    "ampersand": {"a.yaml": steps(f"- to: ftp://h/d?password=a&{SECRET}")},
    "flow map": {
        "a.yaml": steps(f"- to: {{uri: 'ftp:h', parameters: {{password: {SECRET}, x: 1}}}}")
    },
    "only the catalog knows": {"a.yaml": steps(f"- to: ftp://h/d?account={SECRET}&binry=true")},
    "unreadable": {"a.camel.yaml": f"- from:\n    uri: ftp:h\n\tpassword: {SECRET}\n"},
    "property": {"application.properties": f"camel.component.kafka.sslKeyPasword = {SECRET}"},
    "property of no component": {"application.properties": f"camel.component.x.password={SECRET}"},
    "through a placeholder": {
        "application.properties": f"db.password = {SECRET}\nflag = {{{{db.password}}}}",
        "a.yaml": steps("- to: log:a?showAll={{flag}}", "- to: '{{db.password}}:a'"),
    },
    "xml": {
        "a.xml": f'<route><from uri="ftp://h?password=a&amp;lt;{SECRET}&amp;binry=1"/></route>'
    },
    "bean": {
        "a.camel.xml": f'<camel><bean><property key="password" value="{SECRET}"/></bean></camel>'
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_no_format_shows_a_secret(write, name):
    report = report_of(write(PROJECTS[name]))
    assert report.summary.errors > 0

    shown = [each.render(report) for each in (text, json, sarif, github, gitlab)]
    assert SECRET not in "".join([*shown, fixes_as_diff(report.findings)])


def test_the_caret_follows_the_mask(write):
    report = report_of(write(PROJECTS["query"]))
    [excerpt] = [each.excerpt for each in report.findings if each.rule == "unknown-option"]
    assert excerpt.text[excerpt.start :][: excerpt.width] == "binry"


def test_a_files_text_cannot_act_on_the_terminal(write):
    report = report_of(write({"a.yaml": steps('- to: "log:a?\\e[2Jx=\u202e1"')}))
    assert report.summary.errors == 1
    assert not {"\x1b", "\u202e"} & set(text.render(report))


FILES = {
    "a.camel.yaml": """\
- beans:
    - name: db
      type: a.B
      properties:
        url: jdbc:mysql://h/d?user=a&password=<>
- from:
    uri: sftp://me:<>@h/d
    parameters:
      privateKeyPassphrase: >-
        <>
    steps:
      - setHeader:
          name: Authorization
          simple: Bearer <> ${bdy}
      - to: "ftp:h?password={{pw:<>}}&binry=true"
""",
    "b.camel.xml": """\
<route>
  <from uri="ftp:h?password=<>&amp;binry=true"/>
  <setHeader name="X-Api-Key">
    <simple><> ${bdy}</simple>
  </setHeader>
</route>
""",
    "R.java": """\
import org.apache.camel.builder.RouteBuilder;
class R extends RouteBuilder { public void configure() {
  from("ftp:h?password=" +
    "<>" + "&binry=true")
  .toF("ftp:h?password=%s&binry=true", "<>");
}}
""",
    "application.properties": """\
camel.component.kafka.saslJaasConfig=M required \\
  password="<>";
camel.component.kafka.sslKeyPassword=\\
  <>
camel.component.kafka.retries=${DB_PASSWORD:<>}
""",
}


def slips(written):
    """The file with one line indented wrongly, cut short or given a stray character."""
    lines = written.split("\n")
    for number, line in enumerate(lines[:-1]):
        stray = (line + each for each in ('"', ": :", "{{", " <"))
        for changed in (line, " " + line, "\t" + line, line.removeprefix("  "), *stray):
            if not line.endswith("\\") or changed.endswith("\\"):
                yield "\n".join([*lines[:number], changed, *lines[number + 1 :]])


@pytest.mark.parametrize("name", FILES)
def test_no_slip_brings_a_secret_to_light(write, name):
    texts = slips(FILES[name].replace("<>", SECRET))
    report = report_of(write({f"{n}/{name}": each.encode() for n, each in enumerate(texts)}))
    assert report.summary.errors > 10
    assert [each for each in report.findings if SECRET in repr(each)] == []
