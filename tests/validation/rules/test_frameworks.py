"""What Spring Boot, Quarkus and Camel Main see of an application, and what tests keep apart."""

import pytest

from tests.marked_projects import assert_marked, report_of, steps

MAIN = "src/main/java/org/example"
TESTS = "src/test/java/org/example"
RESOURCES = "src/main/resources"


def pom(*artifacts, more=""):
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel{'.springboot' * name.endswith('-starter')}"
        f"</groupId><artifactId>{name}</artifactId><version>4.22.3</version></dependency>"
        for name in artifacts
    )
    return (
        "<project><groupId>org.example</groupId><artifactId>shop</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies>{more}</project>"
    )


def java(code, *imports, package="org.example"):
    names = ("org.apache.camel.*", "org.apache.camel.builder.RouteBuilder", *imports)
    return f"package {package};\n" + "".join(f"import {it};\n" for it in names) + code


def builder(name, body='from("timer:a").to("log:a");', head="public", members=""):
    return (
        f"{head} class {name} extends RouteBuilder {{\n{members}\n"
        f"public void configure() {{\n{body}\n}} }}"
    )


@pytest.mark.parametrize(
    ("declaration", "name"),
    [
        ("@Component class S3Client {}", "s3Client"),
        ("@Service class URLMapper {}", "URLMapper"),
        ("@Named class URLMapper {}", "uRLMapper"),
        ('class A { @Bean({"first", "second"}) Object make() { return null; } }', "second"),
        ("class A { @Produces @Named Object getURLMapper() { return null; } }", "URLMapper"),
        ("class A { @Produces @Named Boolean isOpen() { return true; } }", "open"),
        ("interface Orders extends JpaRepository<Order, Long> {}", "orders"),
        ("interface Repo extends JpaRepository<A, B> {} interface Cars extends Repo {}", "cars"),
        ('@Mapper(componentModel = "spring") interface CarMapper {}', "carMapperImpl"),
    ],
)
def test_the_names_that_frameworks_give_to_beans(write, declaration, name):
    routes = steps(f"- to: bean:{name}", "- to: bean:nobody  # warning: undefined-bean")
    code = java(declaration, "org.springframework.data.jpa.repository.JpaRepository")
    assert_marked(write({"a.yaml": routes, "A.java": code}))


@pytest.mark.parametrize("value", ["ENC(c2VjcmV0)", "{cipher}a1b2c3"])
def test_an_encrypted_value_is_unknown(write, value):
    properties = f"delay={value}\ncamel.component.seda.queueSize={value}\nplain=soon"
    routes = steps(
        "- to: seda:a?timeout={{delay}}", "- to: seda:a?timeout={{plain}}  # error: invalid-value"
    )
    assert_marked(write({"a.yaml": routes, "application.properties": properties}))


@pytest.mark.parametrize(
    ("artifact", "mark"),
    [("camel-http", "warning: ignored-property"), ("camel-http-starter", "error: invalid-value")],
)
def test_only_a_starter_binds_a_components_keys(write, artifact, mark):
    properties = f"# {mark}\ncamel.component.http.proxy-port=gateway"
    build = pom("camel-spring-boot-starter", artifact)
    assert_marked(write({"pom.xml": build, f"{RESOURCES}/application.properties": properties}))


def test_a_mock_resolves_no_uri(write):
    code = """class SenderTest {
        @Mock ProducerTemplate annotated;
        ProducerTemplate assigned, real;
        void sends() {
            assigned = Mockito.mock(ProducerTemplate.class);
            annotated.sendBody("anywhere:out", "x");
            this.assigned.sendBody("anywhere:out", "x");
            real.sendBody("anywhere:out", "x"); // error: unknown-component
        }
    }"""
    assert_marked(write({f"{TESTS}/SenderTest.java": java(code)}))


def test_an_added_endpoint_needs_no_component(write):
    body = """getContext().addEndpoint("ledger", one);
        getContext().addEndpoint("books:old", other);
        from("timer:a").to("ledger").to("books:old")
            .to("journal"); // error: unknown-component"""
    assert_marked(write({"A.java": java(builder("A", body))}))


def test_each_test_uses_its_own_template(write):
    def using(name, parameters, use):
        template = f'routeTemplate("greet"){parameters}.from("kamelet:source").log("a");\n'
        return {f"{TESTS}/{name}.java": java(builder(name, f'{template}from("direct:a"){use}'))}

    required = '.templateParameter("name")'
    files = using("ATest", required, '.kamelet("greet"); // error: kamelet-parameter')
    files |= using("BTest", "", '.kamelet("greet");')
    files |= using("CTest", required, '.kamelet("greet?name=Cy");')
    assert_marked(write(files | {"pom.xml": pom("camel-core", "camel-kamelet")}))


@pytest.mark.parametrize(("loader", "level"), [("jaxb", "warning"), ("io", "error")])
def test_the_jaxb_loader_skips_unknown_elements(write, loader, level):
    routes = '<routes><dataFormats/><route><from uri="timer:a"/><to uri="log:a"/></route></routes>'
    build = pom("camel-core", f"camel-xml-{loader}-dsl")
    report = report_of(write({"pom.xml": build, f"{RESOURCES}/camel/a.xml": routes}))
    assert [it.level.value for it in report.findings if it.rule == "misplaced-key"] == [level]


# Classes that the runtime finds

UNREGISTERED = "// warning: unregistered-class\n"
SHOP = "@SpringBootApplication public class Shop {}"


def quarkus_pom(version):
    group = "<groupId>org.apache.camel.quarkus</groupId>"
    bom = (
        f"<dependency>{group}<artifactId>camel-quarkus-bom</artifactId><version>{version}</version>"
        "<type>pom</type><scope>import</scope></dependency>"
    )
    return pom(
        more=f"<dependencyManagement><dependencies>{bom}</dependencies></dependencyManagement>"
    )


def check(write, runtime, files, version=None):
    """Checks an application whose `files` are named by their path, or by their Java class."""
    written = {"pom.xml": pom("camel-core", "camel-bean")}
    if runtime == "quarkus":
        written, version = {"pom.xml": quarkus_pom(version or "3.27.0")}, None
    for name, text in files.items():
        written[name if "." in name else f"{MAIN}/{name}.java"] = text
    rules = ["unregistered-class", "ignored-annotation", "undefined-placeholder"]
    return assert_marked(write(written), rules, version, runtime)


@pytest.mark.parametrize(
    ("head", "launcher"),
    [
        (f"{UNREGISTERED}public", SHOP),
        (f"{UNREGISTERED}@Slf4j public", SHOP),
        (UNREGISTERED, "@SpringBootApplication class Shop { String uri = Bell.URI; }"),
        (
            f"{UNREGISTERED}@Component",
            '@SpringBootApplication(scanBasePackages = "a") class Shop{}',
        ),
        ("@Component", SHOP),
        ("@Component", '@SpringBootApplication @ComponentScan({"a", "org"}) class Shop {}'),
        ("@Component", "@SpringBootApplication(scanBasePackages = Other.NAME) class Shop {}"),
        ("@OurRoute", SHOP),
        ("abstract", SHOP),
        ("", "@SpringBootApplication class Shop { @Bean Object b() { return new Bell(); } }"),
        ("", "@SpringBootApplication @Import(Bell.class) class Shop {}"),
        ("", "@SpringBootApplication @ComponentScan(includeFilters = @Filter) class Shop {}"),
        ("", "class Shop {}"),
    ],
)
def test_a_builder_on_spring_boot(write, head, launcher):
    check(write, "spring-boot", {"Bell": java(builder("Bell", head=head)), "Shop": java(launcher)})


def test_a_test_does_not_register_a_builder(write):
    files = {"Bell": java(builder("Bell", head=UNREGISTERED)), "Shop": java(SHOP)}
    files[f"{TESTS}/BellTest.java"] = java("class BellTest { Object bell = new Bell(); }")
    check(write, "spring-boot", files)


def test_a_listed_auto_configuration_needs_no_scan(write):
    name = "org.springframework.boot.autoconfigure.AutoConfiguration.imports"
    files = {"Bell": java(builder("Bell")), "Shop": java(SHOP)}
    check(write, "spring-boot", files | {f"{RESOURCES}/META-INF/spring/{name}": "org.example.Bell"})


@pytest.mark.parametrize(
    ("used", "mark"), [("bean:pricer", "// error: unregistered-class\n"), ("log:a", "")]
)
def test_a_bean_outside_the_scanned_packages(write, used, mark):
    files = {
        "Bell": java(builder("Bell", f'from("timer:a").to("{used}");', "@Component")),
        "Shop": java(SHOP),
        "src/main/java/lib/Pricer.java": java(f"{mark}@Service class Pricer {{}}", package="lib"),
    }
    check(write, "spring-boot", files)


@pytest.mark.parametrize(
    ("head", "properties"),
    [
        ("public", ""),
        ("@ApplicationScoped", "quarkus.camel.routes-discovery.enabled=false"),
        (UNREGISTERED, ""),
        (f"{UNREGISTERED}public", "quarkus.camel.routes-discovery.enabled=false"),
    ],
)
def test_a_builder_on_quarkus(write, head, properties):
    files = {"Bell": java(builder("Bell", head=head))}
    check(write, "quarkus", files | {f"{RESOURCES}/application.properties": properties})


@pytest.mark.parametrize(
    ("annotations", "version"),
    [
        (f'{UNREGISTERED}@Named("pricer")', "3.27.0"),
        ('@Singleton @Named("pricer")', "3.8.0"),
        (f'{UNREGISTERED}@Singleton @Identifier("pricer")', "3.8.0"),
        ('@Singleton @Unremovable @Identifier("pricer")', "3.8.0"),
        ('@Singleton @Identifier("pricer")', "3.27.0"),
    ],
)
def test_a_named_bean_on_quarkus(write, annotations, version):
    files = {"Bell": java(builder("Bell", 'from("timer:a").to("bean:pricer");'))}
    check(write, "quarkus", files | {"Pricer": f"{annotations} class Pricer {{}}"}, version)


@pytest.mark.parametrize(
    ("mark", "start", "properties"),
    [
        ("", "new Main(Shop.class).run();", ""),
        ("", "new Main().run();", "camel.main.base-package-scan=org.example"),
        ("", "new Main().configure().addRoutesBuilder(new Bell());", ""),
        ("", "new Main().run();", "camel.main.routesBuilderClasses=org.example.Bell"),
        ("", "", ""),
        (UNREGISTERED, "new Main().run();", ""),
        (UNREGISTERED, "", "camel.main.basePackageScan=org.examples"),
    ],
)
def test_a_builder_on_camel_main(write, mark, start, properties):
    files = {
        "Bell": java(builder("Bell", head=f"{mark}public")),
        "Shop": java(f"class Shop {{ void run() {{ {start} }} }}", "org.apache.camel.main.Main"),
        f"{RESOURCES}/application.properties": properties,
    }
    check(write, "main", files)


@pytest.mark.parametrize(
    ("runtime", "version", "package", "is_ignored"),
    [
        ("quarkus", "3.27.0", "javax", True),
        ("quarkus", "3.27.0", "jakarta", False),
        ("spring-boot", "4.22.3", "javax", True),
        ("spring-boot", "4.18.1", "javax", False),
    ],
)
def test_javax_annotations(write, runtime, version, package, is_ignored):
    member = "// warning: ignored-annotation\n" * is_ignored + "@Inject Object clock;"
    code = builder("Bell", head="@Singleton public", members=f"{member}\n@Nullable Object a;")
    imports = (f"{package}.inject.Inject", "javax.annotation.Nullable")
    check(write, runtime, {"Bell": java(code, *imports)}, version)


def test_quarkus_injects_nothing_into_a_plain_builder(write):
    member = "@Inject Object clock; // warning: ignored-annotation"
    check(write, "quarkus", {"Bell": java(builder("Bell", members=member))})


# Where properties come from

WRONG_TIMEOUT = steps("- to: seda:a?timeout={{shop.wait}}  # error: invalid-value")


@pytest.mark.parametrize(
    ("runtime", "files"),
    [
        (
            "spring-boot",
            {"application.properties": "spring.config.import=optional:classpath:a.yml"},
        ),
        ("spring-boot", {"application.yml": "shop.wait: 5\nspring.config.import: [a.yml]"}),
        ("spring-boot", {"bootstrap.yml": "shop: {wait: soon}"}),
        ("quarkus", {"application.properties": "quarkus.config.locations=b.yml,a.yml"}),
        ("quarkus", {"META-INF/microprofile-config.properties": "shop.wait=soon"}),
    ],
)
def test_imported_properties(write, runtime, files):
    files = files | {"a.yml": "shop: {wait: soon}", "camel/routes.yaml": WRONG_TIMEOUT}
    check(write, runtime, {f"{RESOURCES}/{name}": text for name, text in files.items()})


def test_application_properties_outrank_a_property_source(write):
    files = {
        "Shop": java('@PropertySource("classpath:shop.properties") class Shop {}'),
        f"{RESOURCES}/shop.properties": "shop.wait=soon\nshop.size=big",
        f"{RESOURCES}/application.properties": "shop.size=5",
        f"{RESOURCES}/camel/a.yaml": WRONG_TIMEOUT + steps("- to: seda:b?size={{shop.size}}"),
    }
    check(write, "spring-boot", files)


def test_extra_resource_folders(write):
    resources = (
        "<resource><directory>${project.basedir}/conf</directory></resource>"
        "<resource><directory>sheets</directory><targetPath>text</targetPath></resource>"
    )
    routes = steps(
        "- setBody: {simple: 'resource:classpath:text/a.txt'}",
        "- setBody: {simple: 'resource:classpath:a.txt'}",
    )
    files = {
        "pom.xml": pom("camel-core", more=f"<build><resources>{resources}</resources></build>"),
        "conf/application.properties": "shop.wait=soon",
        "sheets/a.txt": "Hello",
        f"{RESOURCES}/camel/a.yaml": WRONG_TIMEOUT + routes,
    }
    found = [(each.rule, each.subject) for each in report_of(write(files)).findings]
    assert [subject for rule, subject in found if rule == "missing-resource"] == ["a.txt"]
    assert ("invalid-value", "timeout") in found


@pytest.mark.parametrize(
    ("runtime", "key", "mark"),
    [
        ("main", "java.io.tmpdir", ""),
        ("spring-boot", "random.uuid", ""),
        ("quarkus", "quarkus.application.name", ""),
        ("main", "random.uuid", "# warning: undefined-placeholder"),
    ],
)
def test_keys_that_the_framework_defines(write, runtime, key, mark):
    check(write, runtime, {f"{RESOURCES}/camel/a.yaml": steps(f"- log: a {{{{{key}}}}}  {mark}")})


def test_quarkus_finds_templates_in_their_own_folder(write):
    files = {
        "pom.xml": quarkus_pom("3.27.0"),
        f"{RESOURCES}/freemarker/templates/a.ftl": "Hello",
        f"{RESOURCES}/camel/a.yaml": steps("- to: freemarker:a.ftl", "- to: freemarker:b.ftl"),
    }
    findings = report_of(write(files), None).findings
    assert [each.subject for each in findings if each.rule == "missing-resource"] == ["b.ftl"]


def test_a_config_server_may_define_any_key(write):
    routes = steps(
        "- log: a {{shop.colour}}  # unverified: undefined-placeholder",
        "- log: a {{shop.greting}}  # error: undefined-placeholder",
    )
    properties = "spring.config.import=configserver:\nshop.greeting=Hello"
    files = {"camel/a.yaml": routes, "application.properties": properties}
    check(write, "spring-boot", {f"{RESOURCES}/{name}": text for name, text in files.items()})


def test_a_key_that_only_the_tests_define(write):
    routes = steps(
        "- log: a {{shop.size}}  # warning: undefined-placeholder",
        "- log: a {{shop.password}} {{shop.url}} {{depot.size}}",
    )
    files = {
        f"{RESOURCES}/camel/a.yaml": routes,
        f"{RESOURCES}/application.properties": "shop.name=a",
        "src/test/resources/application.properties": (
            "shop.size=1\nshop.password=a\nshop.url=b\ndepot.size=2"
        ),
    }
    check(write, "spring-boot", files)


@pytest.mark.parametrize(("routes", "keys"), [("app", "lib"), ("lib", "app")])
def test_modules_on_one_class_path_share_their_keys(write, routes, keys):
    library = "<groupId>org.example</groupId><artifactId>lib</artifactId><version>1</version>"
    uses_library = f"<dependencies><dependency>{library}</dependency>"
    # Whoever else uses a library can define its keys.
    level = "warning" if routes == "app" else "unverified"
    text = steps(
        "- log: a {{shop.size}}", "- log: a {{far}}  # " + level + ": undefined-placeholder"
    )
    files = {
        ".mvn/maven.config": "",
        "app/pom.xml": pom("camel-core").replace("<dependencies>", uses_library),
        "lib/pom.xml": pom("camel-core").replace("shop", "lib"),
        "other/pom.xml": pom("camel-core").replace("shop", "other"),
        f"other/{RESOURCES}/application.properties": "far=1",
        f"{routes}/{RESOURCES}/camel/a.yaml": text,
        f"{keys}/{RESOURCES}/application.properties": "shop.size=1",
    }
    assert_marked(write(files))


@pytest.mark.parametrize(
    ("runtime", "member", "level"),
    [
        ("spring-boot", '@Value("${shop.size}") int size;', "warning"),
        ("spring-boot", 'Bell(@Value("${shop.nmae}") String name) {}', "error"),
        ("spring-boot", '@Value("${shop.password}") String password;', "unverified"),
        ("spring-boot", '@Value("${shop.size:1} ${shop.name} ${random.int}") String a;', None),
        ("quarkus", '@ConfigProperty(name = "shop.size") int size;', "warning"),
        ("quarkus", '@ConfigProperty(name = "shop.size") Optional<Integer> size;', None),
        ("quarkus", '@ConfigProperty(name = "shop.size", defaultValue = "1") int size;', None),
    ],
)
def test_an_injected_key_with_no_definition(write, runtime, member, level):
    mark = f" // {level}: undefined-placeholder" if level else ""
    files = {"Bell": java(builder("Bell", head="@Singleton", members=member + mark))}
    check(write, runtime, files | {f"{RESOURCES}/application.properties": "shop.name=a"})


# Files that are only input for the project's own code

KAMELET = """\
apiVersion: camel.apache.org/v1
kind: Kamelet
metadata: {name: a-sink}
spec:
  definition:
    properties:  # %s: wrong-type
  template:
    from: {uri: "kamelet:source", steps: [log: a]}
"""


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ('ResourceHelper.fromString(name + ".kamelet.yaml", completed(text))', "unverified"),
        ('name.endsWith(".kamelet.yaml")', "error"),
    ],
)
def test_a_kamelet_that_code_loads_from_text(write, code, level):
    files = {f"{RESOURCES}/kamelets/a-sink.kamelet.yaml": KAMELET % level}
    check(write, "main", files | {"Loader": java(f"class Loader {{ Object a = {code}; }}")})


@pytest.mark.parametrize(
    ("namespace", "level"),
    [("", "unverified"), (' xmlns="http://camel.apache.org/schema/spring"', "error")],
)
def test_a_context_without_a_namespace(write, namespace, level):
    route = f'<from uri="timer:a?perod=1"/> <!-- {level}: unknown-option --> <to uri="log:a"/>'
    text = f"<camelContext{namespace}><route>{route}</route></camelContext>"
    check(write, "main", {f"{RESOURCES}/flow.xml": text})


# Components of the tests


def test_a_component_that_a_test_replaces_stays_itself_in_the_main_sources(write):
    main = """from("timer:a").to("file:out?fileName=a")
        .to("file:out?size=1"); // error: unknown-option"""
    test = """getContext().addComponent("file", new SedaComponent());
        from("direct:a").to("file:out?size=1");"""
    seda = "org.apache.camel.component.seda.SedaComponent"
    files = {f"{TESTS}/BellTest.java": java(builder("BellTest", test), seda)}
    check(write, "main", files | {"Bell": java(builder("Bell", main))})


def test_a_component_that_only_a_test_declares(write):
    main = 'from("timer:a").to("ledger:a"); // warning: unknown-component'
    test = 'getContext().addComponent("ledger", made); from("direct:a").to("ledger:a");'
    files = {f"{TESTS}/BellTest.java": java(builder("BellTest", test))}
    files |= {"pom.xml": pom("camel-main", "camel-core"), "Bell": java(builder("Bell", main))}
    check(write, "main", files)


@pytest.mark.parametrize(("artifact", "level"), [("later", "unverified"), ("other", "error")])
def test_a_component_of_the_version_that_the_config_maps_away(write, artifact, level):
    files = {
        "pom.xml": pom("camel-core", f"camel-{artifact}").replace("4.22.3", "4.99.0-SNAPSHOT"),
        ".camel-kit/config.properties": "camel.version.map.4.99.0-SNAPSHOT=4.22.3",
        f"{RESOURCES}/camel/a.yaml": steps(f"- to: later:a  # {level}: unknown-component"),
    }
    check(write, "main", files)


@pytest.mark.parametrize(("plain", "expected"), [("A", ["A"]), ("AB", []), ("", [])])
def test_the_one_builder_of_a_library_that_is_no_component(write, plain, expected):
    heads = {name: "public" if name in plain else "@Component public" for name in "ABCDE"}
    component = "org.springframework.stereotype.Component"
    files = {f"{MAIN}/{it}.java": java(builder(it, head=heads[it]), component) for it in heads}
    findings = report_of(write(files | {"pom.xml": pom("camel-core")})).findings
    assert [it.subject for it in findings if it.rule == "unregistered-class"] == expected


@pytest.mark.parametrize(
    ("package", "is_missing"),
    [("org.example.shop.mappers", True), ("org.example.shop.mapper", False), ("a.b.c.d", False)],
)
def test_a_scan_of_an_own_package_that_does_not_exist(write, package, is_missing):
    key = "camel.component.mapstruct.mapper-package-name"
    files = {
        "pom.xml": pom("camel-main"),
        f"{MAIN}/shop/mapper/Cars.java": java(
            "interface Cars {}", package="org.example.shop.mapper"
        ),
        f"{RESOURCES}/application.properties": f"{key}={package}",
    }
    findings = report_of(write(files)).findings
    assert any(it.rule == "missing-class" for it in findings) is is_missing
