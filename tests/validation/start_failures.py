"""Projects that load or start on Camel only without one mistake, and their valid twins.

tests/validation/rules/test_start_failures.py asks kit about them, and
checks/test_start_failures.py asks real Camel.
"""

LOG = "steps: [log: a]"
GROUPED = "'#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy'"
DIRECT = f"- from: {{uri: 'direct:a', {LOG}}}\n"


def step(text):
    return f"- from: {{uri: 'direct:a', steps: [{{{text}}}]}}\n"


def consumer(uri):
    return f"- from: {{uri: '{uri}', {LOG}}}\n"


def rest(*verbs, method="get"):
    return f"- rest: {{path: /a, {method}: [{', '.join(f'{{{verb}}}' for verb in verbs)}]}}\n"


def on_exception(options):
    return f"- onException: {{{options}, {LOG}}}\n{DIRECT}"


def aggregate(options):
    needed = f"aggregationStrategy: {GROUPED}, correlationExpression: {{constant: a}}"
    return step(f"aggregate: {{{needed}, {options}, {LOG}}}")


def weighted(ratios):
    balancer = f"weightedLoadBalancer: {{distributionRatio: '{ratios}'}}"
    return step(f"loadBalance: {{{balancer}, steps: [log: a, log: b]}}")


def ordered(name, order):
    return f"- route: {{startupOrder: {order}, from: {{uri: 'direct:{name}', {LOG}}}}}\n"


def configuration(name):
    handler = f"{{onException: {{exception: [java.lang.Exception], {LOG}}}}}"
    return f"- routeConfiguration: {{id: {name}, onException: [{handler}]}}\n"


def template(bean):
    route = f"from: {{uri: 'direct:a', {LOG}}}"
    return (
        f"- routeTemplate: {{id: t, beans: [{{{bean}}}], {route}}}\n"
        "- templatedRoute: {routeTemplateRef: t}\n"
    )


def ticker(fixed_rate):
    route = f"from: {{uri: 'timer:a?fixedRate={{{{fixed}}}}', {LOG}}}"
    given = f"parameters: [{{name: fixed, value: '{fixed_rate}'}}]"
    return (
        f"- routeTemplate: {{id: t, parameters: [name: fixed], {route}}}\n"
        f"- templatedRoute: {{routeTemplateRef: t, {given}}}\n"
    )


COMPLETION = f"onCompletion: {{{LOG}}}"
SHARED_TARGET = rest("path: /b, to: 'direct:a'", "path: /c, to: 'direct:a'") + DIRECT
ANY = "exception: [java.lang.Exception]"

# The rule, the wrong project and the right one.
CASES = {
    "script without a text": (
        "missing-key",
        step("script: {method: {beanType: java.lang.Object, method: toString}}"),
        step("setBody: {method: {beanType: java.lang.Object, method: toString}}"),
    ),
    "verb without to": ("missing-key", rest("path: /b"), rest("path: /b, disabled: true")),
    "same verb": (
        "duplicate-rest-verb",
        rest("consumes: text/xml, to: 'log:a'", "to: 'log:b'", method="post"),
        rest("path: '/{a}', to: 'log:a'", "path: '/{b}', to: 'log:b'"),
    ),
    "same verb in two rests": (
        "duplicate-rest-verb",
        rest("path: /b, to: 'log:a'") + rest("path: b, to: 'log:a'"),
        rest("path: /b, to: 'log:a'") + rest("path: /b, to: 'log:a'", method="put"),
    ),
    "shared direct": (
        "duplicate-rest-verb",
        SHARED_TARGET,
        "- restConfiguration: {inlineRoutes: false}\n" + SHARED_TARGET,
    ),
    "template bean": (
        "missing-key",
        template("name: b"),
        template("name: b, type: '#class:java.util.ArrayList'"),
    ),
    "template's value": ("invalid-value", ticker("yes"), ticker("{{fast:true}}")),
    "nested handler": (
        "misplaced-key",
        step(f"split: {{constant: a, steps: [log: a, {{{COMPLETION}}}]}}"),
        step(f"{COMPLETION}}}, {{log: a"),
    ),
    "completion and failure": (
        "conflicting-options",
        f"- onCompletion: {{onCompleteOnly: true, onFailureOnly: true, {LOG}}}\n{DIRECT}",
        f"- onCompletion: {{onCompleteOnly: false, onFailureOnly: true, {LOG}}}\n{DIRECT}",
    ),
    "dead letter channel": (
        "missing-key",
        "- errorHandler: {deadLetterChannel: {useOriginalMessage: true}}\n" + DIRECT,
        "- errorHandler: {deadLetterChannel: {deadLetterUri: 'log:dead'}}\n" + DIRECT,
    ),
    "handled and continued": (
        "conflicting-options",
        on_exception(f"{ANY}, handled: {{constant: false}}, continued: {{constant: true}}"),
        on_exception(f"{ANY}, continued: {{constant: true}}"),
    ),
    "interval and timeout": (
        "conflicting-options",
        aggregate("completionInterval: 5, completionTimeout: 5s"),
        aggregate("completionInterval: 5, completionTimeout: 0"),
    ),
    "serial timeout": (
        "conflicting-options",
        step(f"multicast: {{timeout: 100, {LOG}}}"),
        step(f"multicast: {{timeout: 100, parallelProcessing: true, {LOG}}}"),
    ),
    "pool sizes": (
        "conflicting-options",
        step("threads: {poolSize: 10, maxPoolSize: 5}"),
        step("threads: {poolSize: 5, maxPoolSize: 5}"),
    ),
    "ratios": ("conflicting-options", weighted("1,2,3"), weighted("1,2")),
    "delete and move": (
        "conflicting-options",
        consumer("file:a?delete=true&move=done"),
        consumer("file:a?delete=true&moveFailed=failed&move={{?done}}"),
    ),
    "read lock": (
        "conflicting-options",
        consumer("file:a?readLock=changed&readLockTimeout=500"),
        consumer("file:a?readLock=changed&readLockTimeout=500&readLockCheckInterval=100"),
    ),
    "append": (
        "conflicting-options",
        step("to: 'file:a?fileExist=Append&tempPrefix=x'"),
        step("to: 'file:a?fileExist=Override&tempPrefix=x'"),
    ),
    "move without target": (
        "conflicting-options",
        step("to: 'file:a?fileExist=Move'"),
        step("to: 'file:a?fileExist=Move&moveExisting=old'"),
    ),
    "target without move": (
        "conflicting-options",
        step("to: 'file:a?moveExisting=old'"),
        step("to: 'file:a?moveExisting=old&fileExist=move'"),
    ),
    "startup order": (
        "duplicate-id",
        ordered("a", 1) + ordered("b", 1),
        ordered("a", 1) + ordered("b", 2),
    ),
    "configuration id": (
        "duplicate-id",
        configuration("a") * 2 + DIRECT,
        configuration("a") + configuration("b") + DIRECT,
    ),
    "one folder twice": (
        "duplicate-consumer",
        consumer("file:a") * 2,
        consumer("file:a?include=a.*") + consumer("file:a?include=b.*"),
    ),
    "exception without package": (
        "missing-class",
        on_exception("exception: [Exception]"),
        on_exception(ANY),
    ),
    "exception in another package": (
        "missing-class",
        on_exception("exception: [java.lang.IOException]"),
        on_exception("exception: [java.io.IOException, java.io.EOFException]"),
    ),
    "exceptions in one entry": (
        "missing-class",
        on_exception("exception: ['java.lang.Exception,java.io.IOException']"),
        on_exception("exception: [java.lang.Exception, java.io.IOException]"),
    ),
    "type in lower case": (
        "missing-class",
        step("convertBodyTo: {type: string}"),
        step("convertBodyTo: {type: 'byte[]'}"),
    ),
    "type without package": (
        "missing-class",
        step("convertBodyTo: {type: Map}"),
        step("convertBodyTo: {type: Integer}"),
    ),
    "Unix's cron": (
        "invalid-cron",
        consumer("quartz:a?cron=*/5+*+*+*+*"),
        consumer("quartz:a?cron=0+0/5+12-18+?+*+MON-FRI"),
    ),
    "Spring's cron": (
        "invalid-cron",
        consumer("file:a?scheduler=quartz&scheduler.cron=0+0+*+*+*+*"),
        consumer("file:a?scheduler=quartz&scheduler.cron=0+0+*+L+*+?"),
    ),
    "second question mark": (
        "invalid-uri",
        consumer("quartz:a?cron=0+0/5+12+*+*+??trigger.timeZone=UTC"),
        consumer("quartz:a?cron=0+0/5+12+*+*+?&trigger.timeZone=UTC"),
    ),
    "Sunday as 0": (
        "invalid-cron",
        consumer("quartz:a?cron=0+15+10+?+*+0"),
        consumer("quartz:a?cron=0+15+10+?+*+1,7"),
    ),
    "undeclared prefix": (
        "invalid-xpath",
        step("setBody: {xpath: '/a:b'}"),
        step("""setBody: {xpath: "child::a[@b = 'x:y' and in:header('c')]"}"""),
    ),
}
