"""Kotlin and Groovy give the same steps and the same findings as the Java that means the same."""

import re

import pytest

from kit.routes.reading import read_java
from kit.sources.source import Source
from tests.marked_projects import report_of
from tests.routes.catalogs import catalog_of
from tests.routes.java_dsl.conftest import outline
from tests.validation.refused_chains import REFUSED, STARTED

IMPORTS = "import org.apache.camel.builder.RouteBuilder;\nimport java.io.IOException;\n"
BUILDERS = {
    "java": "class R extends RouteBuilder {\n  public void configure() {\n%s\n  }\n}\n",
    "kt": "class R : RouteBuilder() {\n  override fun configure() {\n%s\n  }\n}\n",
    "groovy": "class R extends RouteBuilder {\n  void configure() {\n%s\n  }\n}\n",
}

# Each Java body, and the bodies in Kotlin and in Groovy that mean the same.
TWINS = {
    'from("timer:t").to("log:a"); from("timer:u").to("log:b");': (
        [
            'from("timer:t").to("log:a")\nfrom("timer:u")\n  // a comment\n  .to("log:b",)',
            'this.from("timer:t")!!.to("log:a"); from("timer:u")?.to("log:b")',
            'with(from("timer:t")) { to("log:a") }\nfrom("timer:u").run { this.to("log:b") }',
            'from("timer:t").let { it.to("log:a") }\nfrom("timer:u").also { r -> r.to("log:b") }',
            'val r = from("timer:t")\nr.to("log:a")\nrun { from("timer:u").to("log:b") }',
            '/* a /* nested */ comment */ from("timer:t").to("log:a")\nfrom("timer:u").to("log:b")',
        ],
        [
            "from('timer:t').to('log:a')\nfrom('timer:u')\n  // a comment\n  .to 'log:b'",
            "from 'timer:t' to 'log:a'\nfrom('timer:u') to 'log:b'",
            "from 'timer:t' \\\n  to 'log:a'\nfrom('timer:u').to 'log:' \\\n  + 'b'",
            "from('timer:t').with { to 'log:a' }\nfrom('timer:u').tap { it.to('log:b') }",
            "def r = from(/timer:t/)\nr.to($/log:a/$)\nfrom('''timer:u''').\n  to('log:b')",
        ],
    ),
    'from("timer:t").to("log:a").log("b").to("log:c");': (
        ['from("timer:t").apply {\n  to("log:a")\n  log("b")\n}.to("log:c")'],
        ["from('timer:t').tap {\n  to 'log:a'\n  log 'b'\n}.to('log:c')"],
    ),
    'from("seda:in?size=5").to("seda:in.b" + next()).log("${body} costs $ 5");': (
        [
            'val q = "in"\nval n = 5\n'
            r'from("seda:$q?size=${n}").to("seda:$q.b${next()}").log("\${body} costs $ 5")',
            'from("seda:%s?size=%d".format("in", 5)).to("seda:${"in"}.b" +\n next())'
            '''.log("""${'$'}{body} costs $ 5""")''',
            'from("seda:in?size=5").to("seda:in.b${a ?: "c"}").log($$"${body} costs $ 5")',
        ],
        [
            'def q = "in"\nint n = 5\n'
            """from("seda:$q?size=${n}").to("seda:${q}.b$a.b").log('${body} costs $ 5')""",
            r"""from('seda:in?size=5').to("seda:in.b${a ? 'x' : b}").log("\${body} costs \$ 5")""",
        ],
    ),
    r'from("timer:t").setBody(constant("a\n  b\\n"));': (
        [
            'from("timer:t").setBody(constant("""\n    a\n      b\\n\n    """.trimIndent()))',
            'from("timer:t").setBody(constant("""\n  |a\n    |  b\\n\n  """.trimMargin()))',
            'from("timer:t").setBody(constant(""">a\n  >  b\\n""".trimMargin(">")))',
        ],
        [
            "from('timer:t').setBody(constant('''\\\n    a\n      b\\\\n'''.stripIndent()))",
            'from("timer:t").setBody(constant("""a\n    |  b\\\\n""".stripMargin()))',
        ],
    ),
    'from("timer:t").choice().when(simple("${body} > 1")).process(e -> {})'
    '.otherwise().bean(Audit.class, "run").end().convertBodyTo(byte[].class);': (
        [
            r'from("timer:t").choice().`when`(simple("\${body} > 1")).process { it.`in`.body = 1 }'
            '.otherwise().bean(Audit::class.java, "run").end().convertBodyTo(ByteArray::class.java)'
        ],
        [
            "from('timer:t').choice().when(simple('${body} > 1')).process { it.in.body = [a: 1] }"
            ".otherwise().bean(Audit, 'run').end().convertBodyTo(byte[])"
        ],
    ),
    'onException(IOException.class).handled(true).to("log:e");'
    'rest("/a").get("/{id}").to("direct:a"); from("direct:a").bean(new Audit());': (
        [
            'onException(IOException::class.java).handled(true).to("log:e")\n'
            'rest("/a").get("/{id}").to("direct:a")\nfrom("direct:a").bean(Audit())'
        ],
        [
            "onException(IOException).handled(true).to('log:e')\n"
            "rest('/a').get('/{id}').to('direct:a')\nfrom('direct:a').bean(new Audit())"
        ],
    ),
    'if (a) { from("timer:t").to("log:a"); } else { from("timer:u").to(b()); }': (
        [
            'if (a) from("timer:t").to("log:a")\nelse from("timer:u").to(b())',
            'when (a) {\n is B, 1 -> from("timer:t").to("log:a")\n'
            ' else -> { from("timer:u").to(if (c) d else e) }\n}',
        ],
        [
            "if (a) from('timer:t').to('log:a')\nelse from('timer:u').to(b())",
            "switch (a) {\n case 1: from('timer:t').to('log:a'); break\n"
            " default: from('timer:u').to(c ?: d)\n}",
        ],
    ),
    'String u = "log:a"; u = b(); from("timer:t").to(u);': (
        ['var u = "log:a"\nu = b()\nfrom("timer:t").to(u)'],
        ["def u = 'log:a'\nu = b()\nfrom('timer:t').to(u)"],
    ),
}
CASES = [
    (java, suffix, body)
    for java, twins in TWINS.items()
    for suffix, bodies in zip(("kt", "groovy"), twins, strict=True)
    for body in bodies
]

MISTAKES = [
    'from("timer:t?perod=5").to("log:a")',
    'from("timer:t").to("sdea:a")',
    'from("timer:t").to("seda:a?size=many")',
    'from("timer:t").log("é 𝄞").to("seda:a" +\n  "?sise=1")',
    'from("timer:t").log("${bdy}")',
    'from("timer:t").to("direct:nowhere")',
    'from("timer:t").to("seda:{{missing}}")',
    'from("timer:t").routeId("a").to("log:a");\nfrom("timer:u").routeId("a").to("log:a")',
    'from("timer:t").idempotentConsumer(body()).to("log:a")',
    'from("timer:t").log("a").endChoice().log("b")',
]


def read(suffix, body):
    source = Source.of(f"R.{suffix}", IMPORTS + BUILDERS[suffix] % body)
    return read_java(source, catalog_of("4.22.3"))


def steps_of(suffix, body):
    file = read(suffix, body)
    assert not file.errors
    assert not file.unread
    return [outline(step) for step in file.steps]


@pytest.mark.parametrize(("java", "suffix", "body"), CASES)
def test_the_steps_are_those_of_java(java, suffix, body):
    assert steps_of(suffix, body) == steps_of("java", java) != []


@pytest.mark.parametrize("suffix", ["kt", "groovy"])
@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_reads_as_in_java(tmp_path, mistake, suffix, start, line_end):
    def findings(suffix, body):
        folder = tmp_path / suffix
        folder.mkdir()
        text = start + IMPORTS + BUILDERS[suffix] % body
        (folder / f"R.{suffix}").write_bytes(text.replace("\n", line_end).encode())
        found = report_of(folder).findings
        return [(each.rule, each.level, each.line, each.column, each.message) for each in found]

    # The space in Java keeps the columns equal.
    in_java = findings("java", mistake.replace('"${', '" ${') + ";")
    expected = [(*rest, text.replace(".java", f".{suffix}")) for *rest, text in in_java]

    assert findings(suffix, mistake.replace('"${', r'"\${')) == expected != []


def respelt(java, suffix):
    """Returns simple statements of Java as they are written in Kotlin or Groovy."""
    code = java.replace("$", "\\$").replace("; ", "\n").removesuffix(";")
    if suffix == "groovy":
        return code
    code = re.sub(r"(\((?:\w+, \w+)?\)|\w+) -> ((?:[^(),]|\([^()]*\))+)", r"{ \1 -> \2 }", code)
    code = re.sub(r"\{ \((.*?)\) ->", r"{ \1 ->", code)
    code = re.sub(r"\b(?:var|[A-Z]\w+(?:<\?>)?) (?=\w+ = )", "val ", code)
    return code.replace(".class", "::class.java").replace("new ", "").replace(".when", ".`when`")


@pytest.mark.parametrize("suffix", ["kt", "groovy"])
def test_the_chains_that_real_camel_judged_read_as_in_java(suffix):
    def shape(step):
        return outline(step), step.is_open, [shape(child) for child in step.children]

    def meaning(suffix, body):
        file = read(suffix, body)
        return list(map(shape, file.steps)), [error.kind for error in file.call_errors], file.unread

    # An anonymous class would need more than another spelling.
    for java in (each for each in (*REFUSED, *STARTED) if "{ public" not in each):
        assert meaning(suffix, respelt(java, suffix)) == meaning("java", java), java
