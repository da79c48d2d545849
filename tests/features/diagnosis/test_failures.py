"""Which failure of a log is diagnosed, and what it is called."""

import pytest

from tests.features.diagnosis.test_diagnosis import TRACE, places

FRAME = "\tat org.apache.camel.Runner.run(Runner.java:1)\n"
FIRST = f"com.acme.Declined: no funds\n{FRAME}"
LATER = f"java.net.ConnectException: Connection refused\n{FRAME}"
FAILED = "[main] ERROR DefaultErrorHandler - Failed delivery for (MessageId: 1)\n"
PAY = "package a;\nclass Pay {\n  @Inject Rates rates;\n  Pay(Bank bank) {}\n}"


@pytest.mark.parametrize(
    "log",
    [
        f"ERROR \\--> Previous exception on exchangeId: 1\n{FIRST}"
        f"ERROR \\--> New exception on exchangeId: 1\n{LATER}{FAILED}{LATER}",
        f"WARN New exception occurred during processing by the DeadLetterChannel[a]\n{LATER}"
        f"\tSuppressed: com.acme.Declined: no funds\n\t{FRAME}",
        f"{FAILED}{FIRST}{FAILED}{LATER}",
        f"WARN Warmup - retrying\n{LATER}{FAILED}{FIRST}",
    ],
    ids=["handler", "dead letter channel", "next message", "earlier warning"],
)
def test_the_first_failure_is_named_though_kit_knows_another_better(diagnosed, log):
    assert diagnosed(log).root == "com.acme.Declined"


def test_an_exception_that_is_suppressed_for_another_reason_is_not_the_failure(diagnosed):
    log = f"{FAILED}{LATER}\tSuppressed: java.io.IOException: closing\n\t{FRAME}"
    assert diagnosed(log).cause == "connection"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("INFO Routes startup (total:0)", "no-routes"),
        ("INFO Routes startup (started:0)", "no-routes"),
        ("INFO Routes startup (total:2 started:0 disabled:2)", "no-routes"),
        (f"INFO Routes startup (total:0)\n{FAILED}{LATER}", "no-routes"),
        (f"INFO Routes startup (total:0)\n{TRACE}", "unknown-option"),
        ("INFO Routes startup (total:0)\nINFO Routes startup (total:1)", None),
        ("INFO Routes startup (total:1 started:0)\nINFO     Started a (timer://a)", None),
        ("INFO Routes startup (total:10)", None),
    ],
)
def test_a_start_with_no_routes_is_a_failure(diagnosed, log, cause):
    found = diagnosed(log)
    assert (found and found.cause) == cause


@pytest.mark.parametrize(
    ("root", "cause"),
    [
        (
            "org.apache.camel.NoSuchBeanException: No bean could be found in the registry for: "
            "servlet of type: org.apache.camel.spi.RestConsumerFactory",
            "missing-rest-server",
        ),
        ("a.BException: Cannot find RestConsumerFactory in Registry", "missing-rest-server"),
        ("a.BException: connectionFactory must be specified", "missing-connection-factory"),
        ("a.BException: Cannot find key [id] in message body or headers", "unbound-sql-parameter"),
        ('org.h2.jdbc.JdbcSQLSyntaxErrorException: Table "A" not found', "sql-error"),
        ("org.postgresql.util.PSQLException: ERROR: syntax error", "sql-error"),
        ("org.postgresql.util.PSQLException: Connection refused", "connection"),
        ("com.fasterxml.jackson.databind.exc.InvalidFormatException: no", "json-mapping"),
        ("com.fasterxml.jackson.core.JsonParseException: Unrecognized token", "invalid-message"),
        ("jakarta.xml.bind.UnmarshalException: unexpected element", "xml-mapping"),
        ("org.xml.sax.SAXParseException; lineNumber: 1; Premature end", "invalid-message"),
        ('java.lang.NumberFormatException: For input string: "a"', "type-conversion"),
        ("a.BException: Key: id not found in bean: a using OGNL path [[id]]", "unknown-member"),
        (
            "a.BException: No consumers available on endpoint: direct://$%7Ba%7D",
            "static-uri-expression",
        ),
        ("a.BException: No position 3 defined for the field: 0 must be specified", "csv-mapping"),
        ("a.BException: Cannot find Date/long object at command: header.a", "type-conversion"),
        ("java.lang.NullPointerException", "null-value"),
    ],
)
def test_a_fault_has_its_own_cause_and_a_remedy(diagnosed, root, cause):
    found = diagnosed(f"{FAILED}{root}\n{FRAME}")
    assert found.cause == cause
    assert "{}" not in found.remedy.action


@pytest.mark.parametrize(
    ("log", "cause", "line"),
    [
        (
            "[WARNING] /b/a/Pay.java:[2,1] it is deprecated\n[ERROR] COMPILATION ERROR : \n"
            "[ERROR] /b/a/Pay.java:[3,11] cannot find symbol\n  symbol:   class Rates\n",
            "compile-error",
            3,
        ),
        ("> Task :compileJava FAILED\n/b/a/Pay.java:4: error: no Bank\n", "compile-error", 4),
        (
            "APPLICATION FAILED TO START\n\nDescription:\n\nParameter 0 of constructor in a.Pay "
            "required a bean of type 'a.Bank' that could not be found.\n",
            "unresolved-injection",
            4,
        ),
        (
            "[ERROR] Failed to execute goal io.quarkus:quarkus-maven-plugin: Build failed\n"
            "[ERROR] \t[error]: Build step A threw an exception: a.DeploymentException: "
            "Unsatisfied dependency for type a.Rates and qualifiers [@Default]\n"
            "[ERROR] \t- injection target: a.Pay#rates\n",
            "unresolved-injection",
            3,
        ),
    ],
    ids=["Maven", "Gradle", "Spring Boot", "Quarkus"],
)
def test_the_output_of_builds_and_containers(diagnosed, log, cause, line):
    found = diagnosed(log, {"a/Pay.java": PAY})
    assert (found.cause, places(found)) == (cause, [("a/Pay.java", line)])


def test_a_compilers_warning_is_no_failure(diagnosed):
    assert diagnosed("[WARNING] /b/a/Pay.java:[2,1] it is deprecated\n[INFO] BUILD SUCCESS") is None


@pytest.mark.parametrize(
    "log",
    [
        "[ERROR] Failed to execute goal: Could not find artifact a.b:camel-kafak:jar:1",
        "   > Could not find a.b:camel-kafak:1.\n\nBUILD FAILED in 1s",
    ],
)
def test_an_artifact_that_the_build_cannot_find(diagnosed, log):
    found = diagnosed(log)
    assert (found.cause, found.subject) == ("unresolved-dependency", "a.b:camel-kafak")
