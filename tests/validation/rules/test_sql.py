from tests.marked_projects import assert_marked, steps

RULES = ["unbound-sql-parameter", "foreign-sql-dialect"]
UPSERT = "- to: sql:insert into t values (1) ON CONFLICT do nothing"


def test_parameters(write):
    routes = steps(
        "- to: sql:select 1 from t where a=:a  # warning: unbound-sql-parameter",
        "- to: sql:select a::text, b[1 :n], ' :x' from t where a = :#a and b = :#${body}",
        "- to: sql:begin x := :new.a; end",
        consumer="direct:a",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_an_upsert_of_another_database(write):
    files = {
        "a.camel.yaml": steps(
            f"{UPSERT}  # warning: foreign-sql-dialect", "- to: sql:select 'on conflict'"
        ),
        "application.properties": "url=jdbc:mysql://h/d",
    }
    assert_marked(write(files), RULES)


def test_two_databases_prove_nothing(write):
    properties = "a=jdbc:mysql://h/d\nb=jdbc:postgresql://h/d"
    assert_marked(
        write({"a.camel.yaml": steps(UPSERT), "application.properties": properties}), RULES
    )
