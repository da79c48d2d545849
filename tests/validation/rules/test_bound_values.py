"""Properties and scripts on which Spring Boot or Quarkus doesn't start, and their working twins."""

import pytest

from tests.marked_projects import report_of
from tests.validation.pitfalls.applications import quarkus, spring

RESOURCES = "src/main/resources/"
SPEED = "public enum Speed { VERY_FAST, SLOW }"
DURATION = "java.time.Duration"


@pytest.fixture
def errors(write):
    def run(application, keys="", libraries=(), resources=None):
        files = application.files(True, *libraries) | {f"{RESOURCES}application.properties": keys}
        files |= {RESOURCES + name: text for name, text in (resources or {}).items()}
        findings = report_of(write(files), version=None).findings
        return [each.rule for each in findings if each.level == "error"]

    return run


@pytest.mark.parametrize("runtime", [spring, quarkus])
@pytest.mark.parametrize(
    ("java_type", "value", "is_refused"),
    [
        ("double", "0,5", True),
        ("double", ".5e3", False),
        ("java.math.BigDecimal", "5%", True),
        (DURATION, "5 minutes", True),
        (DURATION, "30sec", True),
        (DURATION, "500ms", False),
        (DURATION, "PT1H30M", False),
        ("Speed", "quick", True),
        ("Speed", "very-fast", False),
        ("int", "", True),
        ("int", "${LIMIT:5}", False),
        ("int", "<limit>", False),
    ],
)
def test_an_injected_value(errors, runtime, java_type, value, is_refused):
    given = '@Value("${a.limit}")' if runtime is spring else '@ConfigProperty(name = "a.limit")'
    application = runtime("", f"{given} {java_type} limit;", '.log("a")', Speed=SPEED)
    assert errors(application, f"a.limit={value}") == ["invalid-value"] * is_refused


@pytest.mark.parametrize(
    ("member", "keys", "is_refused"),
    [
        ('@Value("${a.limit:ten}") int a;', "", True),
        ('@Value("${a.limit:ten}") int a;', "a.limit=1 000", False),
        ('@Value("${a.names}") List<String> a;', "a.names[0]=b\na.names[1]=c", True),
        ('@Value("${a.name}") String a;', "a.name[0]=YOUR_NAME", False),
        ('@Value("${a.names}") List<String> a;', "a.names=b,c", False),
        ('@Value("#{a.name}") String a;', "a.name=b", True),
        ('@Value("#{routes.name}") String a;', "routes.name=b", False),
        ('@Value("${a.name}") String a;', "a.name=", False),
        ('@Value("${a.limit}") @NumberFormat double a;', "a.limit=1,000", False),
    ],
)
def test_the_forms_of_a_value(errors, member, keys, is_refused):
    assert errors(spring("", member, '.log("a")'), keys) == ["invalid-value"] * is_refused


GETTER = "public int getMaxSize() { return maxSize; }"


@pytest.mark.parametrize(
    ("members", "value", "is_refused"),
    [
        ("int maxSize; public void setMaxSize(int a) { maxSize = a; }", "ten", True),
        ("int maxSize; public void setMaxSize(int a) { maxSize = a; }", "10", False),
        ("int maxSize; public void setMaxSize(String a) {}", "ten", False),
        ("private int maxSize;", "10", True),
        ("private int maxSize;", "0", False),
        ("private int maxSize = 10;", "10", False),
        ("@Setter private int maxSize;", "10", False),
    ],
)
def test_a_class_of_properties(errors, members, value, is_refused):
    limits = f'@Component @ConfigurationProperties("a") public class Limits {{{members} {GETTER}}}'
    found = errors(spring("", "", '.log("a")', Limits=limits), f"a.max-size={value}")
    assert found == ["refused-configuration"] * is_refused


@pytest.mark.parametrize(("value", "is_refused"), [("1x", True), ("1", False)])
def test_a_record_of_properties(errors, value, is_refused):
    application = spring(
        "",
        "@Autowired Limits limits;",
        '.log("a")',
        "@Component @EnableConfigurationProperties(Limits.class)",
        Limits='@ConfigurationProperties("a") public record Limits(int maxSize) {}',
    )
    assert errors(application, f"a.maxSize={value}") == ["refused-configuration"] * is_refused


@pytest.mark.parametrize(
    ("member", "keys", "is_refused"),
    [
        ("int maxSize();", "a.max-size=ten", True),
        ("int maxSize();", "a.max-size=10", False),
        ("int maxSize();", "", True),
        ('@WithDefault("1") int maxSize();', "", False),
        ("default int maxSize() { return 1; }", "", False),
        ("Optional<String> title();", "", False),
        ("String password();", "", False),
    ],
)
def test_a_mapping(errors, member, keys, is_refused):
    limits = f'@ConfigMapping(prefix = "a") public interface Limits {{ String name(); {member} }}'
    application = quarkus("", "@Inject Limits limits;", '.log("a")', Limits=limits)
    assert errors(application, f"a.name=b\n{keys}") == ["refused-configuration"] * is_refused


@pytest.mark.parametrize("runtime", [spring, quarkus])
@pytest.mark.parametrize(
    ("steps", "keys", "is_refused"),
    [
        ('.log("{{a.text}}")', "a.text=Hello ${body}", True),
        ('.log("{{a.text}}")', "a.text=Hello $simple{body}", False),
        ('.log("{{a.text}}")', "a.text=Hello \\\\${body}", False),
        ('.log("{{a.text}}")', "a.text=${a.foldre}/in\na.folder=b", True),
        ('.log("{{a.text}}")', "a.text=${a.folder}/in\na.folder=b", False),
        ('.log("{{a.text}}")', "a.text=${deployed.folder}/in", False),
        ('.to("{{?a.audit}}")', "", True),
        ('.to("{{?a.audit}}")', "a.audit=seda:in", False),
    ],
)
def test_a_key_that_a_route_needs(errors, runtime, steps, keys, is_refused):
    assert errors(runtime("", "", steps), keys) == ["undefined-placeholder"] * is_refused


@pytest.mark.parametrize(("keys", "is_refused"), [("a.trace-uri=seda:a", True), ("", False)])
def test_an_address_for_development_only(errors, keys, is_refused):
    found = errors(quarkus("", "", '.to("{{a.alert-uri}}")'), f"%dev.a.alert-uri=seda:b\n{keys}")
    assert found == ["undefined-placeholder"] * is_refused


@pytest.mark.parametrize(
    ("schema", "data", "keys", "is_refused"),
    [
        ("-- Sales\ncreate table order (id int);", "", "", True),
        ("create table sale (id int, total decimal(8, 2),\n year int);", "", "", True),
        ('create table "order" (id int, "year" int, primary key (id));', "", "", False),
        ("set non_keywords year; create table sale (year int);", "", "", False),
        ("create table order (id int);", "", "spring.sql.init.mode=never", False),
        ("create table sale (id int);", "insert into sale (code) values (1);", "", True),
        ("create table sale (id int);", "insert into sale (id) values (1, 2);", "", True),
        ("create table sale (id char);", "insert into sale (id) values (';');", "", False),
    ],
)
def test_the_scripts_that_spring_boot_runs(errors, schema, data, keys, is_refused):
    libraries = ["org.springframework.boot:spring-boot-starter-jdbc", "com.h2database:h2"]
    scripts = {"schema.sql": schema, "data.sql": data or "select 1;"}
    found = errors(spring("", "", '.log("a")'), keys, libraries, scripts)
    assert found == ["invalid-sql-statement"] * is_refused


@pytest.mark.parametrize(("step", "levels"), [("new Fees()", ["warning"]), ("Fees.class", [])])
def test_a_number_is_not_injected_into_an_object_made_with_new(write, step, levels):
    members = '@Value("${shop.open-days}") int fee; public int add(int a) { return a + fee; }'
    fees = f"@Component public class Fees {{ {members} }}"
    files = spring("", "", f'.bean({step}, "add")', Fees=fees).files(is_right=True)
    findings = report_of(write(files), version=None).findings
    assert [each.level for each in findings if each.rule == "null-field"] == levels
