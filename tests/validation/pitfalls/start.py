"""Routes that compile, but that Camel refuses to start."""

from tests.validation.pitfalls.case import error

IDLE = 'IN.log("a");'


def step(rule, text):
    return error(rule, f'IN{text}.log("a");')


def consumer(rule, *uris):
    return error(rule, IDLE + "".join(f'from("{uri}").log("a");' for uri in uris))


def schema(name, content, rule="invalid-schema"):
    text = f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{content}</xs:schema>'
    route = f'{IDLE} from("direct:a").to("validator:«wrong¦right»-{name}.xsd");'
    return error(rule, route, {f"«wrong¦right»-{name}.xsd": text})


def content(name, text):
    return schema(
        name, f'<xs:element name="a"><xs:complexType>{text}</xs:complexType></xs:element>'
    )


CASES = {
    "pool above the default": step("conflicting-options", ".threads(30«¦, 40»)"),
    "pool below the default": step(
        "conflicting-options", ".threads()«¦.poolSize(2)».maxPoolSize(5)"
    ),
    "period of 0": step("invalid-value", ".throttle(5).timePeriodMillis(«0¦1»)"),
    "permissions": step("invalid-value", '.to("file:target/out?chmod=«rwx¦700»")'),
    "block and discard": error(
        "conflicting-options",
        'IN.to("seda:a?blockWhenFull=true«&discardWhenFull=true¦»"); from("seda:a").log("a");',
    ),
    "two sizes": error(
        "conflicting-options", 'IN.to("seda:a?size=«20¦10»"); from("seda:a?size=10").log("a");'
    ),
    "no consumers": consumer("invalid-value", "seda:a?concurrentConsumers=«0¦1»"),
    "too many consumers": consumer("conflicting-options", "seda:a?concurrentConsumers=«600¦2»"),
    "time of day": consumer("invalid-value", "timer:a?time=«¦2099-01-01T»10:00:00"),
    "lock without a repository": consumer(
        "conflicting-options", "file:in?readLock=«idempotent¦none»"
    ),
    "backoff": consumer(
        "conflicting-options", "file:in?backoffMultiplier=3«¦&backoffIdleThreshold=1»"
    ),
    "cron without a scheduler": consumer(
        "conflicting-options", "file:in?«¦scheduler=quartz&»scheduler.cron=0+0+0+*+*+?"
    ),
    "scheduler without a cron": consumer(
        "conflicting-options", "file:in?scheduler=quartz«¦&scheduler.cron=0+0+0+*+*+?»"
    ),
    "sorting": consumer("invalid-simple", "file:in?sortBy=«¦file:»name"),
    "filter": consumer("invalid-simple", "file:in?filterFile=«*.txt¦${file:size} > 0»"),
    "range of weekdays": consumer("invalid-cron", "quartz:a?cron=0+0+12+?+*+«0¦1»-5"),
    "step of minutes": consumer("invalid-cron", "quartz:a?cron=0+0/«90¦30»+*+*+*+?"),
    "one trigger twice": consumer(
        "conflicting-options", "quartz:a?cron=0+0+1+*+*+?", "quartz:«a¦b»?cron=0+0+2+*+*+?"
    ),
    "timeout of Camel 3": error(
        "unknown-option",
        IDLE + 'from("direct:a").to("http://localhost:1/a?httpClient.«socket¦response»Timeout=5");',
    ),
    "status range": error(
        "invalid-value",
        IDLE + 'from("direct:a").to("http://localhost:1?okStatusCodeRange=«2xx¦200»");',
    ),
    "no constructor for Camel": error(
        "missing-constructor",
        'IN.bean(Prices.class, "get");',
        classes="public static class Prices { public Prices(«int a¦») {} public void get() {} }",
    ),
    "class that is not public": error(
        "missing-constructor",
        'IN.bean(Prices.class, "get");',
        classes="«¦public» static class Prices { public void get() {} }",
    ),
    "exception without a message": error(
        "missing-constructor",
        'onException(Late.class).handled(true); IN.throwException(Late.class, "a");',
        classes="public static class Late extends Exception { public Late(«¦String a») {} }",
    ),
    "unassigned processor": error(
        "null-field", "IN.process(audit);", classes="private Processor audit«¦ = e -> {}»;"
    ),
    "one id in a loop": error(
        "duplicate-id",
        IDLE + 'for (int i = 0; i < 2; i++) from("direct:" + i).routeId("a"«¦ + i»).log("a");',
    ),
    "type without a prefix": schema("a", '<xs:element name="a" type="«¦xs:»string"/>'),
    "misspelt type": schema("b", '<xs:element name="a" type="xs:«D¦d»ecimal"/>'),
    "unclosed element": schema("c", '<xs:element name="a"«¦/»>'),
    "assertion": content("d", '«<xs:assert test="1"/>¦»'),
    "no sequence": content("e", '«¦<xs:sequence>»<xs:element name="b"/>«¦</xs:sequence>»'),
    "missing inclusion": schema("f", '«<xs:include schemaLocation="z.xsd"/>¦»', "missing-resource"),
    "polled route": error(
        "wrong-side", 'IN.«pollEnrich¦enrich»("direct:a"); from("direct:a").log("a");'
    ),
    "template with one consumer": error(
        "duplicate-consumer",
        IDLE + 'routeTemplate("t").templateParameter("n").from("direct:a«¦{{n}}»").log("{{n}}");'
        'templatedRoute("t").parameter("n", "1"); templatedRoute("t").parameter("n", "2");',
    ),
    "placeholder as a number": error(
        "invalid-value", 'IN.loop(«Integer.parseInt¦simple»("{{rounds:2}}")).log("a");'
    ),
}
