from tests.marked_projects import assert_marked, steps


def test_what_steps_lack(write):
    routes = steps(
        "- setBody: {id: a}  # error: missing-key",
        "- setHeader: {constant: a}  # error: missing-key",
        "- marshal: {id: b}  # error: missing-key",
        "- removeHeader: {id: c}  # warning: missing-key",
        "- setBody: {language: {language: simpel, expression: a}}  # error: unknown-language",
    )
    assert_marked(write({"a.camel.yaml": routes}))


def test_a_wrong_key_is_one_mistake(write):
    routes = steps("- setBody:\n    nonsense: a  # error: unknown-language", "- to: log:a")
    assert_marked(write({"a.camel.yaml": routes}))


def test_one_mistake_reads_the_same_in_every_dsl(write):
    folder = write(
        {
            "a.camel.yaml": steps("- to: log:a?levl=INFO  # error: unknown-option"),
            "b.camel.xml": """
                <routes>
                  <route>
                    <from uri="timer:b"/>
                    <to uri="log:a?showAll=true&amp;levl=INFO"/> <!-- error: unknown-option -->
                  </route>
                </routes>
            """,
            "C.java": """
                import org.apache.camel.builder.RouteBuilder;
                class C extends RouteBuilder {
                  public void configure() {
                    from("timer:c").to("log:a" + "?levl=INFO"); // error: unknown-option
                  }
                }
            """,
        }
    )
    findings = assert_marked(folder)
    assert {each.message for each in findings} == {"log has no option 'levl' in Camel 4.22.3"}
    for each in findings:
        line = (folder / each.file).read_text().splitlines()[each.line - 1]
        assert line[each.column - 1 :].startswith("levl")


def test_blocks_and_choices_that_camel_refuses(write):
    routes = """
        <routes>
          <route>
            <from uri="timer:a"/>
            <filter><simple>true</simple></filter> <!-- error: missing-key -->
            <bean method="run"/> <!-- error: missing-key -->
            <loadBalance><to uri="log:a"/></loadBalance> <!-- error: missing-key -->
            <log message="a" disabled="off"/> <!-- error: invalid-value -->
            <choice><when><simple>true</simple></when></choice>
            <delay/>
          </route>
          <route>
            <from uri="timer:b"/> <!-- error: missing-key -->
            <onCompletion><to uri="log:a"/></onCompletion>
          </route>
        </routes>
    """
    assert_marked(write({"a.xml": routes}))


def test_deprecated_syntax_hides_no_empty_route(write):
    routes = """
        - route:
            from: {uri: "timer:a", steps: []}  # error: missing-key
            auto-startup: true
    """
    assert_marked(write({"a.camel.yaml": routes}), version="4.8.0")
