"""Comments, white space and files that the application never loads change no finding."""

import ast
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import kit
from kit.validation.explanation import explain
from kit.validation.rule import all_rules
from tests.marked_projects import report_of

# Each project has a finding that some word, if it were code, would remove or weaken.
ROUTE = '- from:\n    uri: "timer:tick"\n    steps:\n'
JAVA = """\
import org.apache.camel.builder.RouteBuilder;
public class Routes extends RouteBuilder {
    public void configure() {
        %s
    }
}
"""
XML = '<routes>\n<route>\n<from uri="timer:tick"/>\n%s\n</route>\n</routes>\n'
BEAN = "public class Shop {\n public void buy(String a) {}\n public void sell(String a) {}\n}\n"
PROJECTS = {
    "yaml prefix": {"a.camel.yaml": ROUTE + "      - validate: {xpath: /o:order}\n"},
    "xml prefix": {"a.camel.xml": XML % "<validate>\n<xpath>/o:order</xpath>\n</validate>"},
    "java prefix": {"Routes.java": JAVA % 'from("timer:t").validate(xpath("/o:order"));'},
    "xml placeholder": {"a.camel.xml": XML % '<to uri="log:{{order.topic}}"/>'},
    "java placeholder": {"Routes.java": JAVA % 'from("timer:t").to("log:{{order.topic}}");'},
    "xml function": {"a.camel.xml": XML % '<log message="${greet}"/>'},
    "java header": {"Routes.java": JAVA % 'from("timer:t").log("${header.orderId}");'},
    "java bean": {"Routes.java": JAVA % 'from("timer:t").process("auditor");'},
    "java timeout": {"Routes.java": JAVA % 'from("timer:t").multicast().timeout(5).to("log:a");'},
    "java method": {
        "Routes.java": JAVA % 'from("timer:t").bean(Shop.class, "by").bean(Shop.class);',
        "Shop.java": BEAN,
    },
    "java ids": {
        "Routes.java": JAVA % 'from("timer:a").id("a").log("a");\nfrom("timer:b").id("a").log("b");'
    },
    "ids in two files": {
        "a.camel.yaml": "- route:\n    id: same\n    from: {uri: 'timer:a', steps: [log: x]}\n",
        "b.camel.yaml": "- route:\n    id: same\n    from: {uri: 'timer:b', steps: [log: x]}\n",
    },
}

# How code would use a name, so that a comment holds it in every form that a search might want.
FORMS = (
    '{0} "{0}" extends {0} class {0} @{0} {0}(x) {0}: {0}= xmlns:{0} - name: {0} /{{{0}}}'
    ' {{{{{0}}}}} = "{0}" setHeader("{0}") bind("{0}") Component("{0}") ${0} ~:= {0}.kamelet.yaml'
)


@cache
def trigger_words():
    """Returns every short string in the code of the rules and of the model that they ask."""
    words = {"namespace", "abstract class", "lombok", "if (", "jdbc:h2:mem", "<!DOCTYPE", "@a@"}
    words |= {"http://camel.apache.org/schema/spring", "org.apache.camel.builder.RouteBuilder"}
    words |= {"{{ .Values.name }}", "return", "configure(", "multicast(a)"}
    for folder in ("semantics", "validation/rules"):
        for path in (Path(kit.__file__).parent / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    words.update(re.findall(r"\A[\w.@:-]{4,40}\Z", node.value, re.ASCII))
    return " ".join(sorted(words))


def prose_for(files):
    names = set(re.findall(r"[A-Za-z][\w.-]*", " ".join(files.values()), re.ASCII))
    names |= {part for name in names for part in name.split(".")}
    names |= {name.upper().replace(".", "_") for name in names}
    forms = " ".join(FORMS.format(name) for name in sorted(names))
    return f"see {trigger_words()} {forms} {min(files)} .".replace("--", "-")


def with_comments(name, text, prose, chance):
    suffix = Path(name).suffix
    comment = {".java": "// {}", ".yaml": "# {}", ".properties": "# {}"}.get(suffix)
    comment = "<!-- {} -->" if suffix in (".xml", ".xsl") else comment
    if comment is None:
        return text

    # Within a block of text, or after a continued line, a comment would be content.
    has_blocks = re.search(r'(?m): [|>]-?$|\\$|"""', text)
    lines = []
    for line in text.splitlines():
        is_between = not has_blocks and (suffix not in (".xml", ".xsl") or line.endswith(">"))
        can_trail = is_between and suffix != ".properties"
        if can_trail and suffix == ".java" and chance.random() < 0.5:
            line = re.sub(r"^(\s*(?:public|import)) |\b(extends) ", r"\1\2  /* a */  ", line)
        if can_trail and chance.random() < 0.3:
            line += chance.choice(("  ", " " + comment.format(prose)))
        lines.append(line)
        if is_between and chance.random() < 0.3:
            lines.append(chance.choice(("", comment.format(prose))))
    return "\n".join((*lines, comment.format(prose), ""))


def never_loaded(files, prose):
    quoted = prose.replace("'", "")
    escaped = prose.replace("\\", "").replace('"', '\\"')
    names = re.findall(r"\b[A-Za-z]\w+", trigger_words())
    literals = re.findall(r"[A-Za-z][\w.-]*", " ".join(files.values()), re.ASCII)
    fields = "".join(f'String _{each} = "{each}";\n' for each in sorted(set(names)))
    calls = "".join(f'bind("{each}");\n' for each in literals)
    return {
        "README.md": f"camel run {min(files)}\n{prose}\n",
        "notes.txt": prose,
        "run.sh": f"# camel run {min(files)}\n",
        "azure-pipelines.yml": f"jobs:\n  - name: build\n    script: '{quoted}'\n",
        "docs/gateway.xml": f"<routes><!-- {prose} --><route path='/a'/></routes>\n",
        "docs/sample.xml": f"<order><![CDATA[{prose}]]></order>\n",
        "test/Notes.java": f'class Notes {{ String a = "{escaped}";\n{fields} {{ {calls} }} }}\n',
    }


def findings_in(folder, files, version):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    # A message may name a line, and may have a quoted word masked that a comment calls a secret.
    return Counter(
        (each.file, each.rule, each.level, re.sub(r"(line |:)\d+|^'.*?'", "", each.message))
        for each in report_of(folder, version).findings
    )


def assert_unchanged(files, version, seed, tmp_path):
    plain = findings_in(tmp_path / "plain", files, version)
    assert plain

    prose, chance = prose_for(files), random.Random(seed)
    noisy = {name: with_comments(name, text, prose, chance) for name, text in files.items()}
    # The marker makes the test folder a part of the application, even if there is no build.
    others = {".camel-kit/notes": ""} | never_loaded(files, prose)
    assert findings_in(tmp_path / "noisy", others | noisy, version) == plain


@pytest.mark.parametrize("rule", all_rules())
def test_the_example_of_a_rule(rule, tmp_path):
    example = explain(rule).example("wrong")
    version = next((file.camel_version for file in example if file.camel_version), "4.22.3")
    is_bound = any(file.name.endswith("pom.xml") for file in example)
    files = {file.name: file.text for file in example}

    assert_unchanged(files, None if is_bound else version, rule, tmp_path)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_finding_that_depends_on_facts(name, tmp_path):
    assert_unchanged(PROJECTS[name], "4.22.3", name, tmp_path)
