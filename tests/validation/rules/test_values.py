from tests.marked_projects import assert_marked, steps

RULES = ["invalid-value", "misread-value", "unlisted-value", "missing-reference-sign"]


def test_endpoint_values(write):
    routes = steps(
        "- to: log:a?showAll=yes  # error: invalid-value",
        "- to: log:a?showAll=  # error: invalid-value",
        "- to: log:a?level=WARNING  # error: invalid-value",
        "- to: log:a?groupInterval=1.5s  # error: invalid-value",
        "- to: log:a?groupInterval=99999999999999999999  # error: invalid-value",
        "- to: ftp://host:abc/dir  # error: invalid-value",
        "- to: log:a?groupInterval=5S  # warning: misread-value",
        "- to: log:a?maxChars=5000000000  # warning: misread-value",
        "- to: jms:quue:a  # warning: unlisted-value",
    )
    findings = assert_marked(write({"a.camel.yaml": routes}), RULES)
    assert findings[6].message.endswith("is '5S', which Camel reads as 0")


def test_values_that_convert(write):
    routes = steps(
        "- to: log:a?showAll=TRUE&level=warn&groupInterval=1h30m&maxChars=5sec",
        "- to: log:a?showAll=#flag&level=#bean:level&exchangeFormatter=#class:org.example.F",
        "- to: log:a?showAll=RAW(true)&maxChars={{limit:10}}&groupSize={{?size}}",
        "- to: file:out?fileExist=tryrename",
        "- to: {uri: 'log:a', parameters: {showAll: true, maxChars: 10}}",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_step_values(write):
    routes = steps(
        "- log: {message: a, loggingLevel: LOUD}  # error: invalid-value",
        "- multicast: {parallelProcessing: yes, steps: [to: 'log:a']}  # error: invalid-value",
        "- threads: {poolSize: 5s}  # error: invalid-value",
        "- marshal: {jaxb: {contextPath: org.example, namespacePrefix: prefixes}}",
        "- threads: {poolSize: '${size}'}  # error: invalid-value",
        "- multicast: {parallelProcessing: '{{p:true}}', timeout: 5s, steps: [to: 'log:a']}",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_placeholders_are_resolved_in_each_profile(write):
    folder = write(
        {
            "application.properties": "level = WARN\nshow = {{flag}}\nflag = true\n",
            "application-prod.properties": "flag = sometimes\n",
            "a.camel.yaml": steps(
                "- to: log:a?level={{level}}",
                "- to: log:a?showAll={{flag}}  # error: invalid-value",
                "- to: log:a?showAll={{show}}  # error: invalid-value",
                "- to: log:a?showAll={{missing:maybe}}  # error: invalid-value",
            ),
        }
    )
    findings = assert_marked(folder, RULES)
    assert "(from flag at application-prod.properties:1, profile prod)" in findings[0].message


def test_a_file_that_nothing_loads_proves_nothing(write):
    routes = steps("- to: log:a?showAll={{flag}}")
    folder = write({"a.camel.yaml": routes, "sample.properties": "flag = CHANGE_ME\n"})
    assert_marked(folder, [*RULES, "undefined-placeholder"])


def test_a_templates_parameter_outranks_the_properties(write):
    template = """
        - routeTemplate:
            id: ticker
            parameters: [name: period]
            from:
              uri: timer:tick?period={{period}}
              steps:
                - to: log:{{name}}  # warning: undefined-placeholder
                - to: log:{{open  # error: invalid-placeholder
    """
    assert_marked(write({"a.camel.yaml": template, "application.properties": "period = 2hours"}))


def test_a_value_that_camel_reads_only_on_an_exception(write):
    handler = """
        - onException:
            exception: [java.lang.Exception]
            redeliveryPolicy: {redeliveryDelay: 5seconds}  # warning: invalid-value
        - from:
            uri: timer
            parameters: {Timername: a}  # error: option-spelling
            steps: [log: a]
    """
    assert_marked(write({"a.camel.yaml": handler}))


def test_a_launch_script_can_set_a_placeholder(write):
    files = {
        "a.camel.yaml": steps(
            "- to: file:{{input.dir}}/{{output.dir}}",
            "- to: log:{{log.name}}  # warning: undefined-placeholder",
        ),
        "scripts/run.sh": "export OUTPUT_DIR=out\n# -Dlog.name=a\njava -Dinput.dir=in -jar a.jar",
    }
    assert_marked(write(files))
