import pytest

from kit.sources.text import COMPUTED

BUILDER = """
import org.apache.camel.builder.RouteBuilder;
import static java.lang.String.format;
class A extends RouteBuilder {
    static final String BASE = "kafka:" + Names.TOPIC;
    static final String LOOP = AGAIN, AGAIN = LOOP;
    static final String SHADOWED = "field";
    String injected = "default";
    interface Names { String TOPIC = "orders"; }
    public void configure(String SHADOWED) {
        String local = "l", changed = "c";
        changed += "d";
        from(%s);
    }
}
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('BASE + "?a=" + 60 * 1000', "kafka:orders?a=60000"),
        ("1 + 2 + local + 'x' + true", "3lxtrue"),
        ('"a:" + injected + changed + "?b"', "a:…cd?b"),
        ("SHADOWED", "…"),
        ("this.SHADOWED + A.Names.TOPIC", "fieldorders"),
        ("LOOP", "…"),
        ('x ? "a" : "b"', "…"),
        (r'"\t\"\u00e9\101\\"', '\t"éA\\'),
        (r'"\ud83d\ude00"', "😀"),
        ('"""\n    a \\\n    b\n      c\n    """', "a b\n  c\n"),
        ('String.format("%s:%2$d%%%05d", local, 2, 3)', "l:2%…"),
        ('format("a:%s", name())', "a:…"),
        ('"a:%s".formatted(local).trim()', "a:l"),
        ('"a:b".replace("a", "c")', "c:b"),
    ],
)
def test_value(read, expression, expected):
    uri = read(BUILDER % expression).steps[0].children[0].options["uri"]
    assert uri.value.replace(COMPUTED, "…") == expected


def test_constants_and_base_classes_in_other_files(steps, write):
    main = "src/main/java/shop"
    root = write(
        {
            f"{main}/uris/Uris.java": """package shop.uris;
                class Uris { public static final String IN = "direct:in", OUT = IN + "2"; }""",
            f"{main}/Base.java": """package shop; import org.apache.camel.builder.RouteBuilder;
                abstract class Base extends RouteBuilder { static final String LOG = "log:x"; }""",
            "src/test/java/shop/Orders.java": """package shop;
                import shop.uris.*; import static shop.uris.Uris.OUT;
                class Orders extends Base { void add() { from(Uris.IN).to(OUT, LOG, Gone.X); } }""",
        }
    )
    orders = root / "src/test/java/shop/Orders.java"
    assert steps(orders) == [
        "route[from(uri=direct:in) to(uri=direct:in2) to(uri=log:x) to(uri=…)]"
    ]

    write({f"{main}/uris/Uris.java": 'package shop.uris; class Uris { final String IN = "new"; }'})
    assert steps(orders)[0].startswith("route[from(uri=new)")


def test_constants_that_double_are_bounded(read):
    doubling = "".join(f"final String C{n + 1} = C{n} + C{n};" for n in range(60))
    file = read(f'final String C0 = "aaaaaaaa"; {doubling} from(C60);')
    assert COMPUTED in file.steps[0].children[0].options["uri"].value


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r")]
)
def test_positions_are_in_characters(read, write, encoding, newline):
    code = f'// café{newline}from("é").to("log:a"{newline}  + "?levl=x");'
    [route] = read(write({"A.java": code.encode(encoding)}) / "A.java").steps
    uri = route.children[1].options["uri"]

    assert (uri.line, uri.column) == (2, 14)
    assert uri.part(6, 10).position() == (3, 7)


@pytest.mark.parametrize("relation", ["class Base {%s} extends", "interface Base {%s} implements"])
def test_an_edit_of_an_inherited_constant_is_noticed(steps, write, relation):
    base, _, inherits = relation.rpartition(" ")
    route = "class A extends RouteBuilder { void configure() { from(Names.URI); } }"
    folder = write({"A.java": route, "Names.java": f"class Names {inherits} Base {{}}"})

    for uri in ("timer:a", "timer:other"):
        write({"Base.java": base % f'static final String URI = "{uri}";'})
        assert steps(folder / "A.java") == [f"route[from(uri={uri})]"]
