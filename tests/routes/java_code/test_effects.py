"""What the reader finds that a processor or a strategy does."""

import random

import pytest

from kit.class_path.java_type import ANY, parse_type
from kit.routes.java_code.functions import effect_of_code, strategy_of_code
from kit.routes.java_code.trace import Holder
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import JavaFile
from kit.sources.source import Source
from kit.sources.text import COMPUTED


def method(code, parameters="Exchange e"):
    helpers = "void tag(Message m, String name) { m.setHeader(name, 1); }"
    helpers += "void again(Exchange e) { again(e); }"
    text = f"import java.util.*; class A {{ Object run({parameters}) {{ {code} }} {helpers} }}"
    file = JavaFile(Source.of("A.java", text))
    owner = Scope(file, file.root, ProjectClasses(None)).classes["A"]
    return Scope(file, owner.methods["run"], owner)


def effect(code):
    return effect_of_code(method(code), [Holder.EXCHANGE])


def shown(write):
    name = (write.name or "body").replace(COMPUTED, "*")
    what = f"-{name}" if write.is_removal else f"{name}={write.type.simple_name}"
    return what if write.is_certain else f"{what}?"


WRITES = {
    'e.getIn().setBody("a" + 1);': "body=String",
    'var m = e.getMessage(); m.setBody(List.of()); m.removeHeader("a");': "body=List -a",
    'e.setProperty("a", 1L); e.getIn().getHeaders().put("b", true);': "a=Long b=Boolean",
    'if (x) e.getIn().setHeader("a", 1);': "a=Integer?",
    'if (x) e.getIn().setBody(1); else e.getIn().setBody("a");': "body=Integer body=String?",
    "if (x) return; e.getIn().setBody(1);": "body=Integer?",
    "if (x) throw new Error(); e.getIn().setBody(1);": "body=Integer",
    "for (var it : all) e.getIn().setBody(1);": "body=Integer?",
    "all.forEach(it -> e.getIn().setHeader(it, 1));": "*=Integer?",
    "try { e.getIn().setBody(1); } catch (Error x) { log(x); }": "body=Integer?",
    'tag(e.getIn(), "a");': "a=Integer",
    "e.getOut().setBody(1);": "-* body=null body=Integer",
    "e.getOut().setHeaders(e.getIn().getHeaders());": "body=null",
    'e.getIn().removeHeaders("Camel*");': "-Camel*",
    "fill(e.getIn().getHeaders());": "*=Object?",
    'log.info("{}", e); String id = e.getExchangeId();': "",
}


@pytest.mark.parametrize("code", WRITES)
def test_writes(code):
    found = effect(code)
    assert (" ".join(map(shown, found.writes)), found.is_open) == (WRITES[code], False)


@pytest.mark.parametrize(
    "code",
    [
        "Library.use(e);",
        "this.last = e.getIn();",
        "new Task(e).run();",
        "e.setIn(other);",
        "e.setRouteStop(true);",
        "Object[] all = {e};",
        "again(e);",
        "Message m = x ? e.getIn() : other; m.setBody(1);",
        "all.forEach(e.getIn()::setBody);",
        "use(" * 400 + "1" + ")" * 400 + ";",
    ],
    ids=lambda code: code[:40],
)
def test_the_exchange_escapes(code):
    assert effect(code).is_open


@pytest.mark.parametrize(
    ("code", "fails_on_null"),
    [
        ('e.getIn().getHeader("a", String.class).trim();', True),
        ('int a = e.getIn().getHeader("a", Integer.class);', True),
        ('var a = e.getIn().getHeader("a", String.class); Long.parseLong(a);', True),
        ('var a = e.getIn().getHeader("a"); if (a == null) return; a.toString();', False),
        ('var a = e.getIn().getHeader("a"); if (isSet(a)) a.toString();', False),
        ('var a = e.getIn().getHeader("a"); if (x) a.toString();', False),
        ('e.getIn().getHeader("a", "b", String.class).trim();', False),
        ('try { e.getIn().getHeader("a").toString(); } catch (Exception x) {}', False),
        ('String a = "" + e.getIn().getHeader("a");', False),
    ],
)
def test_reads(code, fails_on_null):
    [read] = effect(code).reads
    assert (read.name, bool(read.dereferenced_at and read.is_certain)) == ("a", fails_on_null)


def test_what_the_code_has_written_is_not_read_from_the_message():
    assert effect('e.getIn().setHeader("a", 1); e.getIn().getHeader("A").toString();').reads == ()


def test_throws():
    def thrown(code):
        return [(each.type, each.is_certain) for each in effect(code).throws]

    state = "java.lang.IllegalStateException"
    assert thrown("throw new IllegalStateException();") == [(state, True)]
    assert thrown("if (x) throw new IllegalStateException();") == [(state, False)]
    assert thrown("try { throw new IllegalStateException(); } catch (Exception x) {}") == []


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("a.getIn().setBody(1); return a;", True),
        ("if (a == null) return b; a.getIn().setBody(1); return a;", False),
        ("if (Objects.isNull(a)) { return b; } return a.getIn() == null ? a : b;", False),
        ("Exchange c = a != null ? a : b; c.getIn().setBody(1); return c;", False),
        ("if (a != null && a.isFailed()) return a; return b;", False),
        ("if (b == null) return a; a.getIn(); return a;", True),
    ],
)
def test_the_first_call_of_a_strategy(code, fails):
    assert bool(strategy_of_code(method(code, "Exchange a, Exchange b")).null_use) == fails


def test_damaged_code_raises_nothing():
    chance, words = random.Random(1), " ".join(WRITES).replace("(", " ( ").split()
    for _ in range(300):
        code = " ".join(chance.choices(words, k=12)).replace("{", "").replace("}", "")
        try:
            scope = method(code)
        except KeyError:
            continue
        assert effect_of_code(scope, [Holder.EXCHANGE]).result is not None


def test_types_are_parsed():
    found = parse_type("Map<@Valid String, ? extends List<int[]>>")
    assert found.arguments[1].arguments[0].name == "int[]"
    assert parse_type("List<? super A>").arguments == (ANY,)
    assert parse_type("A<" * 500) == ANY
