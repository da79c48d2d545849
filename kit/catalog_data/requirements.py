"""What steps need besides their own component, and what each runtime supplies by itself.

No catalog says this. A module is named without `camel-`, `camel-quarkus-` and `-starter`.
"""

import re
from functools import cache

from kit.project.binding import Runtime
from kit.record import Record

# Modules

HTTP_SERVERS = (
    "platform-http", "servlet", "jetty", "undertow", "netty-http", "coap", "knative",
    "platform-http-main", "platform-http-vertx",
)  # fmt: skip
"""The modules that have a RestConsumerFactory."""

HTTP_CLIENTS = ("http", "netty-http", "undertow", "vertx-http", "coap")
"""The modules that have a RestProducerFactory."""

MODULE_OF_STEP = {
    "bean": "bean",  # BeanReifier
    "rest": "rest",  # RestDefinition
    "openApi": "rest-openapi",  # RestDefinition
    "jtaTransactionErrorHandler": "jta",
    "a2aSubTask": "a2a",  # A2ASubTaskReifier
}

MODULE_OF_FUNCTION = {
    "bean": "bean",
    "jq": "jq",
    "jsonpath": "jsonpath",
    "xpath": "xpath",
    "a2a:": "a2a",
    "attachment": "attachments",
    "clearAttachments": "attachments",
    "base64": "base64",
    "html": "jsoup",
}
"""By how the name of a Simple function starts. SimpleFunctionDispatcher shows it."""

MODULE_OF_PROPERTY_GROUP = {
    "camel.server": "platform-http-main",
    "camel.management": "platform-http-main",
    "camel.metrics": "micrometer-prometheus",
    "camel.opentelemetry": "opentelemetry",
    "camel.opentelemetry2": "opentelemetry2",
    "camel.telemetryDev": "telemetry-dev",
    "camel.mdc": "mdc",
    "camel.lra": "lra",
    "camel.cluster.consul": "consul",
    "camel.cluster.file": "file",
    "camel.cluster.infinispan": "infinispan",
    "camel.cluster.kubernetes": "kubernetes",
    "camel.cluster.zookeeper": "zookeeper",
}
"""Camel Main loads the module if the group has `enabled=true`. BaseMainSupport shows it."""

_CORE = """
    bean browse controlbus dataformat dataset direct file health language log mock ref rest saga
    scheduler seda stub timer validator xpath xslt xml-io xml-jaxb xml-jaxp yaml-io
"""

_INTERNAL = """
    api base base-engine cloud cluster core-catalog core-model core-processor core-reifier http-base
    management-api support tooling-model tooling-util util util-json xml-io-util xml-jaxp-util
"""

_BRINGS = {
    **dict.fromkeys(_CORE.split(), ""),
    **dict.fromkeys(("core", "test-junit5", "test-junit6"), _CORE),
    **dict.fromkeys(("test-main-junit5", "test-main-junit6"), f"main {_CORE}"),
    **dict.fromkeys(("test-spring-junit5", "test-spring-junit6"), f"spring-xml {_CORE}"),
    **dict.fromkeys(("main", "core-engine", "core-languages", "endpointdsl", "yaml-dsl"), ""),
    **dict.fromkeys(("bindy", "cron", "csv", "jackson", "jdbc", "mapstruct", "netty"), ""),
    **dict.fromkeys(
        ("attachments", "jackson3", "quartz", "spring", "sql", "microprofile-config"), ""
    ),
    **dict.fromkeys(("activemq", "activemq6", "amqp"), "jms"),
    **dict.fromkeys(("ftp", "jsonpath", "zipfile"), "file"),
    **dict.fromkeys(("jms", "jpa"), "spring"),
    **dict.fromkeys(("kafka", "microprofile-health"), "health"),
    **dict.fromkeys(("mail", "servlet", "platform-http"), "attachments"),
    "cxf-soap": "attachments spring-xml",
    "dataset": "mock",
    "http": "attachments file",
    "jaxb": "xml-jaxb xml-jaxp",
    "netty-http": "attachments netty",
    "openapi-java": "xml-io",
    "platform-http-vertx": "platform-http",
    "spring-boot": "health spring-main",
    "spring-main": "main spring",
    "spring-xml": "spring xml-jaxb xml-jaxp",
    "stub": "seda",
    "xml-io-dsl": "xml-io",
    **dict.fromkeys(_INTERNAL.split(), ""),
    "http-common": "attachments",
}
"""All that a widely used module brings in any release. It stands in for an unavailable POM."""

_BRINGS_ON_QUARKUS = {
    "platform-http": "platform-http-vertx",
    "rest": "platform-http",
    "rest-openapi": "rest",
}

_OFTEN_BROUGHT = """
    attachments file health jackson jaxb micrometer netty platform-http spring validator xpath xslt
"""
"""Other components are built on these."""

_BUILT_ON = {
    "azure-storage-blob": "azure",
    "ftp": "azure-files|jsch|sftp|smb",
    "http": "a2a|geocoder|graphql|http-|kamelet|knative|oauth|rest|sap|splunk|weather|webhook",
    "jetty": "cometd|jetty|websocket",
    "jms": "amqp|mq",
    "jsonpath": "a2a|geocoder|json|openapi|weather",
    "kafka": "debezium|kafka|schema-registry",
    "mail": "as2|mail|mime",
    "saxon": "saxon|xj",
    "servlet": "resteasy|servlet|websocket",
    "xslt-saxon": "xj",
}
"""Only the components with such a name are built on these."""

_NOT_BUILT_ON = """
    activemq activemq6 amqp aws2-ddb aws2-kinesis aws2-lambda aws2-s3 aws2-sns aws2-sqs
    azure-eventhubs azure-servicebus bean-validator beanio bindy caffeine cassandraql csv cxf-rest
    cxf-soap elasticsearch exec fastjson fhir freemarker google-pubsub google-storage gson hazelcast
    hl7 jacksonxml jcache jdbc jira jolt jpa jq jslt json-validator jsonata jsonb mapstruct master
    minio mllp mongodb mustache mybatis netty-http paho paho-mqtt5 quartz salesforce slack snakeyaml
    spring-rabbitmq spring-redis sql tarfile telegram thymeleaf undertow velocity vertx-http
    zip-deflater zipfile
"""
"""No component is built on these, except perhaps one whose name has a word of theirs."""

_DATA_MODULES = "avro|bean|bindy|csv|jackson|jaxb|json|gson|protobuf|soap|cxf|hl7|fhir"
"""A data model may depend on these, for their annotations or their classes."""

_FOR_LIBRARIES = f"{_DATA_MODULES}|cache|caffeine|http|jdbc|jpa|sql|validator"
"""A library may use these on the way to any purpose."""

_BUNDLES = r"test|^camel-(?:\w+-)?main$|kamelet|core|spring-boot|cli|debug|jbang|launcher|plugin"
"""Artifacts with such a name bring many modules, or unusual ones."""

_SERVICE_BUNDLES = r"main$|observability|springdoc|openapi|lra|management"
_SERVICE_MODULES = r"console|health|management|micrometer|openapi|platform-http|telemetry|-dsl"
"""Artifacts of the first kind bring Camel's core and modules of the second kind."""

_HUBS = {
    "camel-core-starter": ("spring-boot",),
    "camel-spring-boot-starter": ("spring-boot", "core"),
    "camel-quarkus-core": ("main",),
}


@cache
def modules_in(artifact: str) -> tuple[frozenset[str], bool]:
    """Returns the modules that an artifact of Camel's brings, and whether those are all."""
    on_quarkus = artifact.startswith("camel-quarkus-")
    name = artifact.removeprefix("camel-").removeprefix("quarkus-").removesuffix("-starter")
    found = list(_HUBS.get(artifact, (name,)))
    is_known = found[0] in _BRINGS
    found += ["core-languages"]
    found += ["main"] if on_quarkus else ["spring-boot"] if artifact.endswith("-starter") else []

    for module in found:
        extra = _BRINGS_ON_QUARKUS.get(module, "") if on_quarkus else ""
        found += (it for it in f"{_BRINGS.get(module, '')} {extra}".split() if it not in found)
    return frozenset(found), is_known


def may_well_bring(artifact: str, module: str) -> bool:
    """Returns whether it would be no surprise if an artifact of Camel's brought the module."""
    if modules_in(artifact)[1]:
        return module in modules_in(artifact)[0]
    name = artifact.removesuffix("-starter")
    is_service = module in _CORE.split() or re.search(_SERVICE_MODULES, module)
    return bool(
        re.search(_BUNDLES, name)
        or (is_service and re.search(_SERVICE_BUNDLES, name))
        or module in _OFTEN_BROUGHT.split()
        or (module in _BUILT_ON and re.search(_BUILT_ON[module], name))
        or (module in name and module not in _BUILT_ON)
    )


def cannot_bring(artifact: str, module: str) -> bool:
    """Returns whether an artifact of Camel's is known, without its POM, to lack the module."""
    if may_well_bring(artifact, module):
        return False
    if modules_in(artifact)[1] or module in _BUILT_ON:
        return True
    if artifact.startswith("camel-quarkus-") and module in ("direct", "seda", "timer"):
        return True  # Unlike a plain component, an extension never brings all of camel-core.
    is_related = not set(module.split("-")).isdisjoint(artifact.split("-"))
    return module in _NOT_BUILT_ON.split() and not is_related


def is_special_purpose(module: str) -> bool:
    """Returns whether only an application, or a library for that very purpose, needs the module."""
    is_listed = module in _NOT_BUILT_ON.split() or module == "jetty"
    return is_listed and not re.search(_FOR_LIBRARIES, module)


def is_foreign_to_data(module: str) -> bool:
    """Returns whether a library of data classes or schemas has no use for the module."""
    is_listed = module in _BUILT_ON or module in _NOT_BUILT_ON.split()
    return is_listed and not re.search(_DATA_MODULES, module)


# Services


class AutoConfiguration(Record, frozen=True):
    """One way in which a runtime creates a service. All conditions that are given must hold."""

    runtime: Runtime
    artifact: str = ""
    """A regular expression for the start of the name of an artifact on the class path."""

    key: str = ""
    """A part of a property's key."""

    spring_class: str = ""
    """An auto-configuration on the class path. Spring Boot 4 has each in a module of its own."""


class Service(Record, frozen=True):
    """An object that Camel looks up, and that the application or its runtime must supply."""

    name: str
    words: tuple[str, ...]
    """Code or configuration that supplies it has a name with one of these parts."""

    shown_by: str
    advice: dict[Runtime, str]
    """How to supply it. The advice for Camel Main is also for a runtime that has none."""

    components: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """The options of an endpoint, a component or a step that supply it or make it needless."""

    auto_configurations: tuple[AutoConfiguration, ...] = ()
    resource: str = ""
    """A file on the class path from which Camel creates it."""


_MAIN, _SPRING, _QUARKUS = Runtime.MAIN, Runtime.SPRING_BOOT, Runtime.QUARKUS
_POOLS_AND_EMBEDDED_DATABASES = "HikariCP|tomcat-jdbc|commons-dbcp2|ucp|vibur|h2|hsqldb|derby"
_CLUSTER_MODULES = "camel-(quarkus-)?(kubernetes|zookeeper|consul|infinispan|jgroups)"
_SPRING_DATA_SOURCES = (
    AutoConfiguration(_SPRING, _POOLS_AND_EMBEDDED_DATABASES, "", "DataSourceAutoConfiguration"),
    AutoConfiguration(_SPRING, key="spring.datasource.type"),
    AutoConfiguration(_SPRING, key="spring.datasource.jndi-name"),
    AutoConfiguration(_SPRING, r"spring-boot-starter-(data-)?(jdbc|jpa|jooq|batch)"),
)

SERVICES = (
    Service(
        "DataSource",
        ("DataSource", "dataSource", "DATA_SOURCE", "JdbcConnectionPool", "EmbeddedDatabase",
         "embedded-database"),
        shown_by="DefaultSqlEndpoint, JdbcComponent",
        advice={
            _MAIN: "declare a DataSource bean, for example under camel.beans",
            _SPRING: "add spring-boot-starter-jdbc and set spring.datasource.url",
            _QUARKUS: "add the extension of your database, such as quarkus-jdbc-postgresql",
        },
        components=("sql", "sql-stored", "jdbc", "spring-jdbc"),
        options=("dataSource",),
        auto_configurations=(
            *_SPRING_DATA_SOURCES,
            # With a driver's extension, Dev Services start a database that needs no property.
            AutoConfiguration(_QUARKUS, "quarkus-jdbc-"),
            AutoConfiguration(_QUARKUS, key="jdbc.driver"),
        ),
    ),
    Service(
        "EntityManagerFactory",
        ("EntityManagerFactory", "entityManagerFactory", "persistence-unit"),
        shown_by="JpaEndpoint",
        advice={
            _MAIN: "declare an EntityManagerFactory bean, or add META-INF/persistence.xml",
            _SPRING: "add spring-boot-starter-data-jpa",
        },
        components=("jpa",),
        options=("entityManagerFactory",),
        auto_configurations=(
            AutoConfiguration(_SPRING, "hibernate-core", "", "HibernateJpaAutoConfiguration"),
            AutoConfiguration(_SPRING, "spring-boot-starter-data-jpa"),
            AutoConfiguration(_QUARKUS, "camel-quarkus-jpa|quarkus-hibernate-orm"),
        ),
        resource="META-INF/persistence.xml",
    ),
    Service(
        "ConnectionFactory",
        ("ConnectionFactory", "connectionFactory", "JmsComponent", "JmsConfiguration"),
        shown_by="JmsConfiguration, SjmsEndpoint",
        advice={
            _MAIN: "declare your broker's ConnectionFactory as a bean",
            _SPRING: "add your broker's starter, such as spring-boot-starter-artemis",
            _QUARKUS: "add your broker's extension, such as quarkus-artemis-jms",
        },
        components=("jms", "sjms", "sjms2"),
        options=("connectionFactory", "configuration", "jmsOperations"),
        auto_configurations=(
            AutoConfiguration(_SPRING, "activemq-(client|all)", "", "ActiveMQAutoConfiguration"),
            AutoConfiguration(_SPRING, "artemis-jakarta", "", "ArtemisAutoConfiguration"),
            AutoConfiguration(_SPRING, "spring-boot-starter-(activemq|artemis)|mq-jms-spring"),
            AutoConfiguration(_SPRING, key="spring.jms.jndi-name"),
            AutoConfiguration(_QUARKUS, "quarkus-(artemis|qpid|ironjacamar)|camel-quarkus-amqp"),
        ),
    ),
    Service(
        "transaction manager",
        ("TransactionManager", "transactionManager", "transaction-manager", "TransactedPolicy",
         "TransactionPolicy"),
        shown_by="AbstractPolicyReifier",
        advice={
            _MAIN: "declare a PlatformTransactionManager or a TransactedPolicy as a bean",
            _QUARKUS: "add camel-quarkus-jta",
        },
        steps=("transacted",),
        options=("ref",),
        auto_configurations=(
            *_SPRING_DATA_SOURCES,
            AutoConfiguration(_SPRING, "spring-data-neo4j|spring-boot-starter-data-neo4j"),
            AutoConfiguration(_SPRING, key="transaction-id-prefix"),
            AutoConfiguration(_SPRING, key="spring.pulsar.transaction"),
            AutoConfiguration(_SPRING, "spring-(jdbc|orm)|camel-(sql|jpa)", "spring.datasource"),
            AutoConfiguration(_QUARKUS, "camel-quarkus-jta"),
        ),
    ),
    Service(
        "saga service",
        ("SagaService", "sagaService"),
        shown_by="SagaReifier",
        advice={_MAIN: "declare an InMemorySagaService as a bean, or add and enable camel-lra"},
        steps=("saga",),
        options=("sagaService",),
        auto_configurations=(
            *(AutoConfiguration(runtime, key="camel.lra") for runtime in Runtime),
            *(AutoConfiguration(runtime, "camel-(quarkus-)?lra") for runtime in Runtime),
        ),
    ),
    Service(
        "cluster service",
        ("ClusterService", "clusterService"),
        shown_by="MasterComponent",
        advice={
            _MAIN: "declare a CamelClusterService, such as FileLockClusterService, as a bean",
            _QUARKUS: "add an extension such as camel-quarkus-kubernetes-cluster-service",
        },
        components=("master",),
        options=("service",),
        auto_configurations=(
            *(AutoConfiguration(runtime, key="camel.cluster") for runtime in Runtime),
            *(AutoConfiguration(runtime, "camel-.*-cluster-service") for runtime in Runtime),
            AutoConfiguration(_SPRING, key="cluster.service"),
            # A deployment often switches these on with a variable of the environment.
            *(AutoConfiguration(runtime, _CLUSTER_MODULES) for runtime in Runtime),
        ),
    ),
)  # fmt: skip
