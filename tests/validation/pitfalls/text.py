"""Text that Camel takes otherwise than meant."""

from tests.validation.pitfalls.case import error, warning

YES = '.setBody(constant("yes"));'
PARTS = 'AggregationStrategies.string("/")'
DATABASE = """
var database = new org.h2.jdbcx.JdbcDataSource();
database.setURL("jdbc:h2:mem:");
bindToRegistry("database", database);
"""
ORDER = '<order type="gold"><id>7</id><line sku="a"/><line sku="b"/></order>'
SCHEMA = (
    '<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:a">'
    '<element name="a"/></schema>'
)
ONE = {"a": "1"}


def value(rule, text, **trial):
    return warning(rule, f'IN.setBody(simple("{text}"));', **trial)


def condition(text, **trial):
    return warning("misread-simple", f'IN.filter(simple("{text}")){YES}', **trial)


def sql(make, statement):
    route = f'IN.to("sql:{statement}").setBody(simple("${{body.size}}"));'
    return make("unbound-sql-parameter", DATABASE + route, headers={"a": "x", "list": "x,y"})


def picked(rule, query):
    """The route writes a file, and then polls for it."""
    write = 'IN.to("file:target/«wrong¦right»' + str(sum(query.encode())) + '?fileName=12.csv")'
    folder = write.split('"')[1].partition("?")[0]
    poll = f'.pollEnrich("{folder}{query}", 700).setBody(header("CamelFileNameConsumed"));'
    return warning(rule, write + poll)


def stylesheet(make, rule, name, content, version="1.0", after=""):
    text = (
        f'<xsl:stylesheet version="{version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">'
        f'<xsl:template match="/">{content}</xsl:template></xsl:stylesheet>'
    )
    code = f'IN.to("xslt:«wrong¦right»-{name}.xsl"){after};'
    return make(rule, code, {f"«wrong¦right»-{name}.xsl": text}, body=ORDER)


CASES = {
    "product": value("misread-simple", "«${header.a} * 2¦${header.a}»", headers=ONE),
    "sum in the braces": value("misread-simple", "${header.a« + 1¦»}", headers=ONE),
    "product as a number": error(
        "misread-simple", 'IN.setBody(simple("${body}« * 2¦»", Integer.class));', body="1"
    ),
    "joined with plus": value("misread-simple", "«'Dear ' + ¦Dear »${body}"),
    "no braces": value("misread-simple", "«header.a¦${header.a}»", headers=ONE),
    "no dollar": value("misread-simple", "Dear «¦$»{body}"),
    "braces of Spring": value("misread-simple", "Dear «#¦$»{body}"),
    "spaces in a list": condition("${body} in 'a,« ¦»x'"),
    "regex for a start": condition("${body} regex '^a«¦.*»'", body="abc"),
    "wildcard": condition("${body} «== '*¦endsWith '».csv'", body="a.csv"),
    "or before and": condition(
        "«${body} == 'x' || ¦»${body} == 'a' && ${body} == 'b'«¦ || ${body} == 'x'»"
    ),
    "minute for month": warning(
        "misread-date-pattern",
        'IN.setHeader("d", constant(new Date(0)))'
        '.setBody(simple("${date:header.d:yyyy-«mm¦MM»-dd}"));',
    ),
    "constant predicate": warning(
        "simple-in-other-language", f"IN.filter(«constant¦simple»(\"${{body}} == 'a'\")){YES}"
    ),
    "Simple in a comparison": warning(
        "simple-in-other-language",
        f'IN.filter(body().isEqualTo(«"${{header.a}}"¦header("a")»)){YES}',
        headers={"a": "x"},
    ),
    "Simple in an exception": warning(
        "simple-in-other-language",
        "onException(Exception.class).handled(true).setBody(exceptionMessage());"
        'IN.throwException(«new IOException("Bad ${body}")¦IOException.class, "Bad ${body}"»);',
    ),
    "Simple in a processor": warning(
        "simple-in-other-language",
        'IN.process(e -> e.getIn().setBody(«"Dear ${body}"¦"Dear " + e.getIn().getBody()»));',
    ),
    "expression in a string": warning(
        "unevaluated-expression", 'IN.setBody(simple("Dear «" + header("a")¦${header.a}"»));'
    ),
    "expression in a constant": warning(
        "unevaluated-expression", 'IN.setBody(«constant(header("a"))¦header("a")»);', headers=ONE
    ),
    "expression on a message": warning(
        "unevaluated-expression", 'IN.process(e -> e.getMessage().setBody(«constant("a")¦"a"»));'
    ),
    "counter": warning(
        "computed-once",
        "var count = new java.util.concurrent.atomic.AtomicInteger();"
        "IN.setBody(«constant(count.incrementAndGet())¦e -> count.incrementAndGet()»);",
        messages=[{"body": "a"}, {"body": "b"}],
    ),
    "bar as a token": warning(
        "misread-pattern", rf'IN.split(body().tokenize("«¦\\»|"), {PARTS}).log("a");', body="ab|c"
    ),
    "dot as a token": warning(
        "misread-pattern",
        rf'IN.split().tokenize("«¦\\».").aggregationStrategy({PARTS}).log("a");',
        body="ab.c",
    ),
    "star as a token": error("misread-pattern", r'IN.split().tokenize("«¦\\»*").log("a");'),
    "invalid regex in code": error("invalid-regex", 'IN.filter(body().regex("«¦.»*a")).log("a");'),
    "wildcard in a name": warning(
        "misread-pattern",
        'IN.removeHeader«¦s»("a*").setBody(e -> e.getIn().getHeaders().size());',
        headers=ONE,
    ),
    "list of headers": warning(
        "misread-pattern",
        'IN.removeHeaders("a«,¦|»b").setBody(e -> e.getIn().getHeaders().size());',
        headers=ONE,
    ),
    "kept header": warning(
        "misread-pattern",
        'IN.removeHeaders("b«", "¦|»a").setBody(e -> e.getIn().getHeaders().size());',
        headers=ONE,
    ),
    "extension with a dot": picked("misread-pattern", "?includeExt=«.¦»csv"),
    "extension as a filter": picked("misread-pattern", "?include=«¦.*».csv"),
    "wildcard in a file name": picked("misread-pattern", "?«fileName¦antInclude»=*.csv"),
    "file as the folder": picked("misread-pattern", "«/¦?fileName=»12.csv"),
    "plus in a filter": picked("decoded-value", "?include=«¦RAW(»[0-9]+.csv«¦)»"),
    "bare function in SQL": sql(error, "select 1 where 'x' = «¦:#»${body}"),
    "colon in SQL": sql(error, "select 1 where 'x' = :«¦#»a"),
    "braces in SQL": sql(error, "select 1 where 'x' = «#{a}¦:#a»"),
    "path in SQL": sql(error, "select 1 where 'x' = :#«header.a¦${header.a}»"),
    "question mark in SQL": sql(error, "select 1 where 'x' = «?¦#»"),
    "quoted function in SQL": sql(warning, "select 1 where 'x' = «'${body}'¦:#${body}»"),
    "quoted parameter in SQL": sql(warning, "select 1 where 'x' like «'%:#a%'¦'%' || :#a || '%'»"),
    "list in SQL": sql(warning, "select 1 where 'x' in (:#«¦in:»list)"),
    "later XPath": error(
        "invalid-xpath",
        f"IN.filter(xpath(\"«ends¦starts»-with(/order/id, '7')\")){YES}",
        body=ORDER,
    ),
    "number as nodes": error(
        "invalid-xpath", 'IN.setBody(xpath("count(//line)"«¦, Integer.class»));', body=ORDER
    ),
    "elements as text": warning(
        "misread-xpath",
        'IN.setHeader("id", xpath("/order/id"«¦, String.class»))'
        '.setBody(simple("No. ${header.id}"));',
        body=ORDER,
    ),
    "position 0": warning("misread-xpath", f'IN.filter(xpath("//line[«0¦1»]")){YES}', body=ORDER),
    "text without quotes": warning(
        "misread-xpath", f"IN.filter(xpath(\"/order[@type=«gold¦'gold'»]\")){YES}", body=ORDER
    ),
    "root after a split": warning(
        "misread-xpath",
        f'IN.split(xpath("/order/line"), {PARTS})'
        '.setBody(xpath("«/order¦»/line/@sku", String.class));',
        body=ORDER,
    ),
    "namespace of a stylesheet": stylesheet(
        warning, "misread-xpath", "a", '<b« xmlns="urn:b"¦»/>', after=f'.filter(xpath("/b")){YES}'
    ),
    "later function": stylesheet(
        error, "invalid-stylesheet", "b", '<b c="{«upper-case¦string»(order/id)}"/>', "2.0"
    ),
    "later operator": stylesheet(
        error,
        "invalid-stylesheet",
        "c",
        "<xsl:if test=\"order/id «eq¦=» '7'\"><b/></xsl:if>",
        "2.0",
    ),
    "later element": stylesheet(
        error, "invalid-stylesheet", "d", '<xsl:«sequence¦copy-of» select="order"/>', "2.0"
    ),
    "undeclared variable": stylesheet(
        error, "invalid-stylesheet", "e", '«¦<xsl:param name="who"/>»<b c="{$who}"/>'
    ),
    "undeclared prefix": stylesheet(
        error, "invalid-stylesheet", "f", '<b«¦ xmlns:o="urn:o"»><xsl:value-of select="o:id"/></b>'
    ),
    "comparison as a value": warning(
        "misread-simple",
        'IN.setBody(simple(«"${body}>1"¦"${body} > 1", Boolean.class»));',
        body="2",
    ),
    "identity of text": warning(
        "text-compared-by-identity",
        f'IN.filter(e -> e.getIn().getBody()« == "x"¦.equals("x")»){YES}',
    ),
    "namespace of a schema": warning(
        "misread-xpath",
        f'IN.to("validator:a.xsd").filter(xpath("/«a¦*[local-name()=\'a\']»")){YES}',
        {"a.xsd": SCHEMA},
        body='<a xmlns="urn:a"/>',
    ),
    "quotes in a value": value("misread-simple", "«'gold'¦gold»"),
    "never true": condition("${body} == 'x' «&&¦||» ${body} == 'y'"),
    "always true": condition("${body} != 'x' «||¦&&» ${body} != 'y'"),
    "list in one string": warning("misread-pattern", f'IN.filter(body().in("x«,¦", "»y")){YES}'),
    "elements compared": warning(
        "misread-xpath",
        f'IN.filter(xpath("/order/id"«¦, String.class»).isEqualTo("7")){YES}',
        body=ORDER,
    ),
    "shared list": warning(
        "computed-once",
        "IN.setBody(«constant(new ArrayList<>())¦e -> new ArrayList<>()»)"
        '.process(e -> e.getIn().getBody(List.class).add("a")).setBody(simple("${body.size}"));',
        messages=[{"body": "a"}, {"body": "b"}],
    ),
    "prefix in another path": warning(
        "misread-xpath",
        'var ns = new org.apache.camel.support.builder.Namespaces("m", "urn:a");'
        'IN.setHeader("a").xpath("/m:a", String.class, ns)'
        f'.filter().xpath(«"/a"¦"/m:a", ns»){YES}',
        body='<a xmlns="urn:a"/>',
    ),
    "text read as XML": warning(
        "misread-xpath",
        'IN.setBody().xpath("/all/order"«, String.class¦»)'
        '.setBody(xpath("/order/id", String.class));',
        body=f"<all>{ORDER}</all>",
    ),
    "rows tested for null": warning(
        "unreachable-step",
        f'{DATABASE}IN.to("sql:select 1 where 1 = 2«¦?outputType=SelectOne»")'
        f".filter(body().isNull()){YES}",
    ),
}
