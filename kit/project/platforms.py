"""The BOMs that name a Camel platform, and the runtime that each stands for."""

from kit.project.binding import Runtime

CAMEL = "org.apache.camel"
CAMEL_SPRING_BOOT = "org.apache.camel.springboot"
CAMEL_QUARKUS = "org.apache.camel.quarkus"
CAMEL_GROUPS = (CAMEL, CAMEL_SPRING_BOOT, CAMEL_QUARKUS)

_USUAL_BOMS = {
    Runtime.MAIN: f"{CAMEL}:camel-catalog",
    Runtime.SPRING_BOOT: f"{CAMEL_SPRING_BOOT}:camel-catalog-provider-springboot",
    Runtime.QUARKUS: "io.quarkus.platform:quarkus-camel-bom",
}

KNOWN_BOMS = {name: runtime for runtime, name in _USUAL_BOMS.items()} | {
    f"{CAMEL}:camel-bom": Runtime.MAIN,
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-bom": Runtime.SPRING_BOOT,
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-dependencies": Runtime.SPRING_BOOT,
    "com.redhat.quarkus.platform:quarkus-camel-bom": Runtime.QUARKUS,
    f"{CAMEL_QUARKUS}:camel-quarkus-bom": Runtime.QUARKUS,
}

_RUNTIME_SPELLINGS = {runtime.replace("-", ""): runtime for runtime in Runtime}


def platform_bom_of(runtime: Runtime, version: str) -> str:
    """On Quarkus the version is the platform's, and otherwise Camel's."""
    is_red_hat = runtime is Runtime.QUARKUS and "redhat-" in version
    name = "com.redhat.quarkus.platform:quarkus-camel-bom" if is_red_hat else _USUAL_BOMS[runtime]
    return f"{name}:{version}"


def platform_bom_of_extension(version: str) -> str:
    """An extension's version is that of Camel Quarkus, which has a BOM of its own."""
    return f"{CAMEL_QUARKUS}:camel-quarkus-bom:{version}"


def runtime_of_bom(bom: str) -> Runtime | None:
    return KNOWN_BOMS.get(bom.rpartition(":")[0])


def version_of_bom(bom: str) -> str:
    return bom.rpartition(":")[2]


def runtime_named(name: str) -> Runtime | None:
    """Also by Camel JBang's spellings, such as `camel-main` and `springboot`."""
    return _RUNTIME_SPELLINGS.get(name.strip().lower().removeprefix("camel-").replace("-", ""))
