"""Java builders convert, or are refused at the line that has no equivalent."""

import pytest
import yaml

from kit.features.conversion.convert import convert
from kit.features.conversion.refusal import RefusedError
from kit.routes.model import Dsl
from kit.sources.source import Source
from tests.features.conversion.java_builders import SAME_MESSAGES, SAME_MODEL, builder
from tests.routes.catalogs import catalog_of


def converted(body, target=Dsl.YAML):
    source = Source.of("Routes.java", builder(body))
    return convert(source, Dsl.JAVA, target, catalog_of("4.22.3")).text


@pytest.mark.parametrize("body", [*SAME_MODEL, *SAME_MESSAGES])
def test_everyday_builders_convert(body):
    routes = [each for each in yaml.safe_load(converted(body)) if "route" in each]
    assert len(routes) == body.count("from(")


def test_code_becomes_simple_and_classes_in_canonical_yaml_with_its_comments():
    text = converted("""
        from("direct:a")
            // Only the large ones.
            .filter(header("n").isGreaterThan(3))
                .process(new com.acme.Audit());
    """)
    [step] = yaml.safe_load(text)[0]["route"]["from"]["steps"]
    assert step["filter"] == {
        "expression": {"simple": {"expression": "${header.n} > 3"}},
        "steps": [{"process": {"ref": "#class:com.acme.Audit"}}],
    }
    assert "# Only the large ones.\n" in text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (".process(e -> {})", "a lambda"),
        (".filter(e -> true).to(OUT)", "a lambda"),
        (".process(this::audit)", "a lambda"),
        (".process(new Audit(1))", "this code"),
        (".process(new Processor() { public void process(Exchange e) {} })", "this code"),
        ('.bean(new Audit("x"), "run")', "this code"),
        ('.bean(this, "run")', "this code"),
        ('.to("mock:" + System.nanoTime())', "this code"),
        ('.setBody(constant(java.util.List.of("a")))', "this code"),
        ('.setBody(body().regexReplaceAll("a", "b"))', "this code"),
        ('.filter(header("a").isEqualTo("it\'s")).to(OUT)', "plain text"),
        ('.split().tokenize(",", 10).to(OUT)', "tokenize"),
        ('.enrich("direct:b", "strategy", true)', "enrich"),
        (".convertBodyTo(Unknown.class)", "package of Unknown"),
        (".noSuchCall()", "noSuchCall"),
        ("; getContext().setTracing(true)", "statement is code"),
        ('; if (OUT.isEmpty()) from("direct:b").to(OUT)', "statement is code"),
        ("; super.configure()", "statement is code"),
    ],
)
def test_what_has_no_equivalent_is_refused_at_its_line(code, cause):
    with pytest.raises(RefusedError, match=f"line 13: .*{cause}"):
        converted(f'from("direct:a").to(OUT)\n{code};')


def test_the_command_reads_constants_and_properties_from_the_project(kit, write):
    field = '@PropertyInject("queue") String queue; static final String OUT'
    code = builder('from("seda:" + queue).to(Names.AUDIT);').replace(
        "static final String OUT", field
    )
    write(
        {"Routes.java": code, "Names.java": 'class Names { static final String AUDIT = "log:a"; }'}
    )

    done = kit("convert", "Routes.java", "--to", "xml", "--camel-version", "4.22.3")
    assert '<from uri="seda:{{queue}}"/>\n        <to uri="log:a"/>' in done.stdout, done.stderr


def test_classes_get_their_full_names():
    text = converted('from("direct:a").bean(Object.class, "a").transform(simple("1", Long.class));')
    assert "beanType: java.lang.Object" in text
    assert "resultType: java.lang.Long" in text


def test_top_level_handlers_go_into_each_route_of_xml():
    assert converted(SAME_MESSAGES[-2], Dsl.XML).count("<onException>") == 2
    assert converted(SAME_MESSAGES[-1], Dsl.XML).count("<deadLetterChannel ") == 2
