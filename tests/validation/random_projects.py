"""A small repository of two Maven modules, and random edits of it.

The names come from short lists, so that routes, constants, beans and properties often refer to
each other, clash, or miss each other.
"""

from random import Random

VERSIONS = ("4.22.3", "4.18.1")
NAMES = ("a", "b", "c")
MODULES = ("app", "lib")


def pom(random, module):
    version = random.choice(VERSIONS)
    artifacts = ["main", *random.sample(["timer", "log", "seda", "direct", "yaml-dsl"], 3)]
    coordinates = [("org.apache.camel", f"camel-{name}", version) for name in artifacts]
    if module == "app" and random.random() < 0.7:
        coordinates.append(("acme", "lib", "1"))
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{number}</version></dependency>\n"
        for group, name, number in coordinates
    )
    return (
        f"<project><groupId>acme</groupId><artifactId>{module}</artifactId><version>1</version>"
        f"<dependencies>\n{dependencies}</dependencies></project>"
    )


def uri(random):
    name = random.choice(NAMES)
    return random.choice(
        [
            f"direct:{name}",
            f"direct:{name}",
            f"seda:{name}?size={{{{size.{name}}}}}",
            f"{{{{uri.{name}}}}}",
            f"queues{name}:in?sise=1",
            f"log:{name}?levl=INFO",
            f"bean:{name}?method=run",
            f"kafka:{name}",
            "ai-tool:lookup",
            f"xslt:{name}.xsl",
        ]
    )


def yaml_routes(random):
    name = random.choice(NAMES)
    step = random.choice(
        [
            f"- setHeader: {{name: {name}, constant: x}}",
            f"- setProperty: {{name: {name}, constant: x}}",
            f'- log: "${{header.{name}}}"',
            f"- process: {{ref: {name}}}",
            "- log: a: b",
        ]
    )
    return (
        f"- route:\n    id: {random.choice(NAMES)}\n    from:\n"
        f"      uri: {random.choice(['timer:t', 'direct:' + random.choice(NAMES)])}\n"
        f'      steps:\n        {step}\n        - to: "{uri(random)}"\n'
    )


def xml_routes(random):
    return (
        f'<routes><route id="{random.choice(NAMES)}">\n<from uri="{uri(random)}"/>\n'
        f'<to uri="{uri(random)}"/></route></routes>'
    )


def java_routes(random, name):
    start = random.choice(['"timer:m")', '"direct:a")', '"direct:b")\n'])
    parent = random.choice(["Base", "org.apache.camel.builder.RouteBuilder"])
    return f"""package acme;
    @org.springframework.stereotype.Component
    public class {name} extends {parent} {{
        public void configure() {{
            from(Uris.IN).routeId("{random.choice(NAMES)}").to("{uri(random)}").to(OUT);
            {random.choice(["", f'relay("{uri(random)}");', 'from("timer:t").to(target());'])}
        }}
        void mark() {{
            from({start}
                .process(e -> Steps.mark(e)).removeHeader("{random.choice(NAMES)}")
                .log("${{header.{random.choice(NAMES)}}}").to("direct:{random.choice(NAMES)}");
        }}
        {random.choice(["", f'String target() {{ return "{uri(random)}"; }}'])}
    }}"""


def java_base(random):
    return f"""package acme;
    public abstract class Base extends org.apache.camel.builder.RouteBuilder {{
        static final String OUT = "{uri(random)}";
        String target() {{ return "{uri(random)}"; }}
        void relay(String uri) {{ from(uri).to(target()); }}
    }}"""


def java_steps(random):
    setter = random.choice(["setProperty", "getIn().setHeader", "getIn().removeHeader"])
    value = "" if "remove" in setter else ', "x"'
    return f"""package acme;{random.choice(["", chr(10)])}
    class Steps {{
        static void mark(org.apache.camel.Exchange e) {{
            e.{setter}("{random.choice(NAMES)}"{value});
        }}
    }}"""


def java_beans(random):
    name = random.choice(NAMES)
    return f"""package acme;
    import org.apache.camel.BindToRegistry;
    import org.apache.camel.component.seda.SedaComponent;
    public class Beans {{
        @BindToRegistry("queues{name}") SedaComponent queues() {{ return null; }}
        @BindToRegistry("{random.choice(NAMES)}") Beans self() {{ return this; }}
        public void {random.choice(["run", "walk"])}() {{}}
    }}"""


def properties(random):
    name = random.choice(NAMES)
    lines = [
        f"size.{name}={random.choice(['1', 'many'])}",
        f"uri.{random.choice(NAMES)}={uri(random)}",
        f"camel.beans.{name}=#class:acme.Beans",
        f"camel.main.{random.choice(['name', 'nam'])}=x",
        "camel.main.routesIncludePattern=classpath:other/*",
    ]
    return "\n".join(random.sample(lines, 3))


def files_of(random, module):
    """Returns new content for every file that a module can have."""
    java, resources = f"{module}/src/main/java/acme", f"{module}/src/main/resources"
    stylesheet = '<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"/>'
    return {
        f"{module}/pom.xml": pom(random, module),
        f"{module}/.camel-kit/config.properties": f"project.camelVersion={random.choice(VERSIONS)}",
        f"{java}/First.java": java_routes(random, "First"),
        f"{java}/Second.java": java_routes(random, "Second"),
        f"{java}/Base.java": java_base(random),
        f"{java}/Steps.java": java_steps(random),
        f"{java}/Beans.java": java_beans(random),
        f"{java}/Uris.java": f'package acme; interface Uris {{ String IN = "{uri(random)}"; }}',
        f"{resources}/camel/one.yaml": yaml_routes(random),
        f"{resources}/camel/two.yaml": yaml_routes(random),
        f"{resources}/other/three.yaml": yaml_routes(random),
        f"{resources}/camel/four.xml": xml_routes(random),
        f"{resources}/application.properties": properties(random),
        f"{resources}/application-prod.properties": properties(random),
        f"{resources}/a.xsl": random.choice([stylesheet, "<broken"]),
        f"{module}/src/test/resources/application.properties": properties(random),
        f"{module}/src/main/kotlin/R.kt": random.choice(["", 'from("timer:k").to("log:k")']),
    }


def repository(random: Random):
    files = {name: text for module in MODULES for name, text in files_of(random, module).items()}
    kept = {name: text for name, text in files.items() if "pom" in name or random.random() < 0.8}
    return kept | {".git/HEAD": ""}


def edit(random: Random, folder):
    """Writes, renames or deletes one file, and returns what it did."""
    name, text = random.choice(list(files_of(random, random.choice(MODULES)).items()))
    path, action = folder / name, random.choice(["write", "write", "write", "rename", "delete"])
    if action == "write" or not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    elif action == "delete":
        path.unlink()
    else:
        path.replace(path.with_stem(random.choice(["moved", "one", "First", "application"])))
    return action, name
