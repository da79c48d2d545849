"""Mistakes in the wiring of whole applications, each with the edit that mends it."""

from typing import NamedTuple

from tests.validation.pitfalls.case import IMPORTS, version

_IMPORTS = {
    "spring-boot": """
        import org.springframework.beans.factory.annotation.*;
        import org.springframework.boot.context.properties.*;
        import org.springframework.context.annotation.*;
        import org.springframework.stereotype.Component;
    """,
    "quarkus": """
        import jakarta.enterprise.context.*; import jakarta.inject.*;
        import jakarta.enterprise.inject.Produces;
        import org.eclipse.microprofile.config.inject.ConfigProperty;
    """,
}
_LAUNCHER = """@org.springframework.boot.autoconfigure.SpringBootApplication
public class Shop { public static void main(String[] arguments) {
org.springframework.boot.SpringApplication.run(Shop.class, arguments); } }"""
_BUILDS = {
    "spring-boot": (
        ["org.apache.camel.springboot:camel-spring-boot-bom:4.22.3"],
        ["org.apache.camel.springboot:camel-spring-boot-starter"],
    ),
    "quarkus": (
        ["io.quarkus.platform:quarkus-bom:3.27.0", "io.quarkus.platform:quarkus-camel-bom:3.27.0"],
        [f"org.apache.camel.quarkus:camel-quarkus-{name}" for name in ("bean", "direct", "seda")],
    ),
}


class Application(NamedTuple):
    runtime: str
    rule: str
    classes: dict

    def files(self, is_right, *more_libraries):
        boms, libraries = _BUILDS[self.runtime]
        files = {"pom.xml": _pom(boms, [*libraries, *more_libraries])}
        files["src/main/resources/application.properties"] = "word=a\nshop.name=a\nshop.open-days=5"
        launcher = {"Shop": _LAUNCHER} if self.runtime == "spring-boot" else {}
        for written, code in (self.classes | launcher).items():
            folder, _, name = version(written, is_right).rpartition("/")
            head = f"package {folder or 'shop'};{IMPORTS}{_IMPORTS[self.runtime]}"
            files[f"src/main/java/{folder or 'shop'}/{name}.java"] = head + version(code, is_right)
        return files


def _pom(boms, libraries):
    def listed(coordinates, more=""):
        tags = ("groupId", "artifactId", "version")
        pairs = (zip(tags, each.split(":"), strict=False) for each in coordinates)
        bodies = ("".join(f"<{tag}>{text}</{tag}>" for tag, text in each) for each in pairs)
        return "".join(f"<dependency>{each}{more}</dependency>" for each in bodies)

    imports = listed(boms, "<type>pom</type><scope>import</scope>")
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId>"
        "<artifactId>shop</artifactId><version>1</version>"
        f"<dependencyManagement><dependencies>{imports}</dependencies></dependencyManagement>"
        f"<dependencies>{listed(libraries)}</dependencies></project>"
    )


def _application(runtime, rule, members, steps, scope, classes):
    builder = (
        f"{scope} public class Routes extends RouteBuilder {{ {members}\n"
        f"public void configure() {{ IN{steps}; }} }}"
    )
    return Application(runtime, rule, {"Routes": builder, **classes})


def spring(rule, members, steps=".bean(prices)", scope="@Component", **classes):
    return _application("spring-boot", rule, members, steps, scope, classes)


def quarkus(rule, members, steps=".bean(prices)", scope="@ApplicationScoped", **classes):
    return _application("quarkus", rule, members, steps, scope, classes)


def prices(head, name="Prices", members="", tail="", result="1"):
    method = f"public Object get() {{ return {result}; }}"
    return f"{head} public class {name} {tail} {{ {members} {method} }}"


UNRESOLVED, NULL = "unresolved-injection", "null-field"
SOURCE = "public interface Source { Object get(); }"

APPLICATIONS = {
    "request scope behind a queue": quarkus(
        "inactive-scope",
        "",
        '.to("seda:a?waitForTaskToComplete=Always"); from("seda:a").bean("prices")',
        Prices=prices('«@RequestScoped¦@ApplicationScoped» @Named("prices")'),
    ),
    "no component": spring(UNRESOLVED, "@Autowired Prices prices;", Prices=prices("«¦@Component»")),
    "not scanned": spring(
        UNRESOLVED,
        "Object prices; Routes(«other¦shop».Prices prices) { this.prices = prices; }",
        **{"«other¦shop»/Prices": prices("@Component")},
    ),
    "no configuration": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        Prices=prices(""),
        Beans="«¦@Configuration» public class Beans { @Bean Prices a() { return new Prices(); } }",
    ),
    "properties not enabled": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        scope="@Component «¦@EnableConfigurationProperties(Prices.class)»",
        Prices=prices('@ConfigurationProperties("prices")'),
    ),
    "text without a value": spring(
        UNRESOLVED, 'Routes(«¦@Value("${word}")» String word) {}', '.log("a")'
    ),
    "two candidates": spring(
        UNRESOLVED,
        "@Autowired Source «source¦prices»;",
        '.log("a")',
        Source=SOURCE,
        Prices=prices("@Component", tail="implements Source"),
        Rates=prices("@Component", "Rates", tail="implements Source"),
    ),
    "wrong qualifier": spring(
        UNRESOLVED,
        '@Autowired @Qualifier("«Prices¦prices»") Prices prices;',
        Prices=prices("@Component"),
    ),
    "cycle": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        Prices=prices("@Component", members="@Autowired «¦@Lazy» Routes routes;"),
    ),
    "name of its own class": spring(
        UNRESOLVED, "@Bean Object «routes¦other»() { return 1; }", '.log("a")'
    ),
    "no annotation": spring(
        NULL, "«¦@Autowired» private Prices prices;", Prices=prices("@Component")
    ),
    "static field": spring(NULL, '@Value("${word}") «static¦» String word;', ".log(word.trim())"),
    "too early": spring(
        NULL,
        '@Value("${word}") String word; «String text = word.trim();¦»',
        '.log("a")',
    ),
    "made with new": spring(
        NULL,
        "",
        '.bean(«new Prices()¦Prices.class», "get")',
        Prices=prices("@Component", members='@Value("${word}") String word;', result="word.trim()"),
    ),
    "no scope": quarkus(UNRESOLVED, "@Inject Prices prices;", Prices=prices("«¦@Singleton»")),
    "two beans": quarkus(
        UNRESOLVED,
        '@Inject «¦@Named("a")» Source prices;',
        Source=SOURCE,
        Prices=prices('@Singleton @Named("a")', tail="implements Source"),
        Rates=prices('@Singleton @Named("b")', "Rates", tail="implements Source"),
    ),
    "builder without a scope": quarkus(
        NULL, "@Inject Prices prices;", scope="«¦@ApplicationScoped»", Prices=prices("@Singleton")
    ),
    "class without a scope": quarkus(
        NULL,
        "",
        '.bean(Prices.class, "get")',
        Prices=prices(
            "«¦@Singleton @Named»",
            members='@ConfigProperty(name = "word") String word;',
            result="word.trim()",
        ),
    ),
    "unused class": quarkus(
        NULL,
        "",
        '.bean(Prices.class, "get")',
        Prices=prices(
            "@Singleton «¦@io.quarkus.arc.Unremovable»",
            members='@ConfigProperty(name = "word") String word;',
            result="word.trim()",
        ),
    ),
    "record as a component": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        scope="@Component «¦@EnableConfigurationProperties(Prices.class)»",
        steps='.log("a")',
        Prices='«@Component¦» @ConfigurationProperties("a") public record Prices(String word) {}',
    ),
    "two constructors": spring(
        UNRESOLVED, "«¦@Autowired» Routes(CamelContext a) {} Routes(int a) {}", '.log("a")'
    ),
    "interface without a bean": spring(
        "missing-constructor",
        "",
        '.bean(Source.class, "get")',
        Source=SOURCE,
        Prices=prices("«¦@Component»", tail="implements Source"),
    ),
    "prefix with a capital": spring(
        "refused-configuration", "", '.log("a")', '@Component @ConfigurationProperties("a«B¦-b»")'
    ),
    "removed with its constructor": quarkus(
        "missing-constructor",
        "",
        '.bean(Prices.class, "get")',
        Prices=prices("@Singleton «¦@Named»", members="Prices(CamelContext a) {}"),
    ),
    "empty default": quarkus(
        "refused-configuration",
        '@ConfigProperty(name = "title", defaultValue = "«¦a»") String title;',
        '.log("a" + title)',
    ),
    "inactive profile": spring(
        UNRESOLVED, "@Autowired Prices prices;", Prices=prices('@Component @Profile("«¦!»dev")')
    ),
    "inactive profile of a named bean": spring(
        "unregistered-class",
        "",
        '.to("bean:prices?method=get")',
        Prices=prices('@Component @Profile("«¦!»dev")'),
    ),
    "unmet condition": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        Prices=prices(
            "@Component @org.springframework.boot.autoconfigure.condition.ConditionalOnProperty("
            'name = "word", havingValue = "«b¦a»")'
        ),
    ),
    "endpoint of a bean that is not scanned": spring(
        "unregistered-class",
        "",
        '.to("bean:prices?method=get")',
        **{"«other¦shop»/Prices": prices("@Component")},
    ),
    "final configuration": spring(
        UNRESOLVED,
        "@Autowired Prices prices;",
        Prices=prices(""),
        Beans="@Configuration public «final¦» class Beans"
        " { @Bean Prices a() { return new Prices(); } }",
    ),
    "interface of two beans": spring(
        "missing-constructor",
        "",
        '.bean(Source.class, "get")',
        Source=SOURCE,
        Prices=prices("@Component «¦@Primary»", tail="implements Source"),
        Rates=prices("@Component", "Rates", tail="implements Source"),
    ),
    "two scopes": quarkus(
        UNRESOLVED, "@Inject Prices prices;", Prices=prices("«@ApplicationScoped¦» @Singleton")
    ),
    "one name for two beans": quarkus(
        UNRESOLVED,
        "",
        '.bean("prices", "get")',
        Prices=prices('@Singleton @Named("prices")'),
        Rates=prices('@Singleton @Named("«prices¦rates»")', "Rates"),
    ),
    "proxy of a text": quarkus(
        UNRESOLVED,
        '@Inject @Named("title") String title;',
        ".log(title)",
        Beans="@Singleton public class Beans"
        ' { @Produces @«ApplicationScoped¦Singleton» @Named("title") String a() { return "a"; } }',
    ),
    "unmapped key": quarkus(
        "refused-configuration",
        "@Inject Shop shop;",
        ".log(shop.name())",
        Shop='@io.smallrye.config.ConfigMapping(prefix = "shop")'
        " public interface Shop { String name(); «¦int openDays();» }",
    ),
}
