"""What changed between Camel's releases in ways that their catalogs and jars don't show.

No entry names a release. An entry applies if the current version has the old name and the target
doesn't, or if only the target has the option.
"""

from kit.catalog_data.message_effects import SWITCHED_HEADERS
from kit.record import Record

RENAMED = {
    **{f"{name}4": name for name in ("http", "https", "netty")},
    **{f"{name}2": name for name in ("quartz", "mina", "hdfs", "rxjava")},
    "netty4-http": "netty-http",
    "mongodb3": "mongodb",
    "activemq-camel": "activemq",
    "test-spring": "test-spring-junit5",
    "test": "test-junit5",
    "fury": "fory",
    "groovy-xml": "groovy",
    "langchain-chat": "langchain4j-chat",
    "langchain-embeddings": "langchain4j-embeddings",
}
"""The modules and schemes that go on under another name, as Camel's migration guides say."""

REPLACED = {
    "restlet": "platform-http",
    "spark-rest": "platform-http",
    "directvm": "direct",
    "direct-vm": "direct",
    "vm": "seda",
    "dozer": "mapstruct",
    "elasticsearch-rest": "elasticsearch",
    "johnzon": "jackson",
    "microprofile-metrics": "micrometer",
    "opentracing": "opentelemetry",
    "zipkin": "opentelemetry",
    "rabbitmq": "spring-rabbitmq",
    "rest-swagger": "rest-openapi",
    "swagger-java": "openapi-java",
    "websocket": "vertx-websocket",
    "websocket-jsr356": "vertx-websocket",
    "vertx-kafka": "kafka",
    "xstream": "jacksonxml",
    "cxf": "cxf-soap",
    **dict.fromkeys(("aws", "script", "xmljson", "linkedin", "boon", "castor", "ejb"), ""),
    **dict.fromkeys(("cdi", "test-cdi", "blueprint", "test-blueprint", "core-osgi"), ""),
    **dict.fromkeys(("any23", "atmos", "corda", "gora", "hbase", "iota", "ipfs", "jbpm"), ""),
    **dict.fromkeys(("jclouds", "resteasy", "spark", "spring-integration", "weka"), ""),
}
"""The modules and schemes whose successor works differently. An empty name means there is none."""

RENAMED_OPTIONS = {
    "algorithmParameterRef": "algorithmParameterSpec",  # CryptoDataFormat
    "readBufferSize": "bufferSize",  # SmbConfiguration
    "outputFieldsIdxArray": "outputFieldsIdx",  # Jt400Configuration
    "outputFieldsLengthArray": "fieldsLength",  # Jt400Configuration
    "keyStoreFile": "keyStoreResource",  # NettyServerBootstrapConfiguration
    "trustStoreFile": "trustStoreResource",  # NettyServerBootstrapConfiguration
}
"""The renamed options that did more than lose `Ref` or `Name` at their end."""

VALUE_PREFIXES = {"keyStoreFile": "file:", "trustStoreFile": "file:"}
"""What the value of a renamed option needs before it under the new name."""

IDLE_OPTIONS = {
    ("camel.main", "lightweight"),  # DefaultConfigurationProperties
    ("wireTap", "pattern"),  # WireTapProcessor always sends InOnly.
    ("http", "authMethodPriority"),  # HttpConfiguration
    ("https", "authMethodPriority"),
}
"""The removed options that had no effect, so that deleting them changes nothing."""

GROUPS_OF_OTHER_SERVERS = ("camel.management",)
"""A key that moves here configures another server: HttpManagementServerConfigurationProperties."""

MISSTATED_DEFAULTS = {
    ("prettyPrint", "false"): ("jaxb",),  # JaxbDataFormat
    ("objectFactory", "false"): ("jaxb",),
    ("ignoreJAXBElement", "false"): ("jaxb",),
    ("idempotentEager", "false"): (),  # GenericFileEndpoint
    ("exposeListenerSession", "false"): (),  # JmsConfiguration
    ("contentCache", "false"): (),  # ResourceEndpoint
}
"""The defaults that older catalogs state and the class never had. No owner means any owner."""

TEST_DOUBLES = ("mock", "dataset", "dataset-test")
"""The components that stand in for real endpoints in tests."""

HEADER_SWITCHES = {
    **SWITCHED_HEADERS,
    "useJavaMailSessionPropertiesFromHeaders": ("mail.smtp.*", "mail.smtps.*"),  # MailProducer
    "allowTemplateFromHeader": (  # LanguageProducer, JsonPatchProducer
        "CamelLanguageScript",
        "CamelJsonPatchResourceUri",
    ),
    "allowPartClassFromHeader": ("CamelJaxbPartClass", "CamelJaxbPartNamespace"),  # JaxbDataFormat
    "allowSystemIdAndPasswordFromHeaders": ("CamelSmppSystemId", "CamelSmppPassword"),
    "allowExecutionContextFromHeader": ("CamelSmooksExecutionContext",),  # SmooksProcessor
}
"""The options that must be true for a producer to obey headers that it always used to obey."""

OBJECT_MESSAGE_SWITCH = "objectMessageEnabled"
"""The option without which JmsBinding refuses to write or read a serialized Java object."""

DESERIALIZATION_FILTER = "!java.net.**;java.**;javax.**;org.apache.camel.**;!*"
"""The classes that JmsBinding reads from a message if `deserializationFilter` isn't set."""

CLASSIC_JMS_HEADERS = "#class:org.apache.camel.component.jms.ClassicJmsHeaderFilterStrategy"
"""The `headerFilterStrategy` that lets Camel's own headers pass, as the default once did."""

ADVICE = {
    **dict.fromkeys(
        ("CamelBeanMethodName", "BEAN_METHOD_NAME"),  # AbstractBeanProcessor
        'give the method as an option, as in toD("bean:name?method=${header.method}")',
    ),
    **dict.fromkeys(
        ("formatRef", "setFormatRef", "getFormatRef"),  # CsvDataFormat's `format` takes no bean.
        "set the options of the format, such as delimiter, on csv itself",
    ),
}
"""What takes the place of a header, an option or a member that has no successor."""

RENAMED_CLASSES = {
    "FilesHeaders": "FilesConstants",
    "BasicAuthenticationHttpClientConfigurer": "DefaultAuthenticationHttpClientConfigurer",
    "PlatformHttpHeaderFilterStrategy": "HttpHeaderFilterStrategy",
    "FuryDataFormat": "ForyDataFormat",
}
"""By their simple names. A class that only moved to another package is found in the jars."""

RENAMED_MEMBERS = {
    "ACTIVE_SPAN": "OTEL_ACTIVE_SPAN",  # Exchange
    "transform": "transformDataType",  # ProcessorDefinition
    "fury": "fory",  # DataFormatClause
}


class RenamedElement(Record, frozen=True):
    old: str
    new: str
    parents: tuple[str, ...] = ()
    """The elements in which it is renamed. Without any, it is renamed everywhere."""


RENAMED_ELEMENTS = (
    RenamedElement("bearer", "bearerToken"),  # RestSecuritiesDefinition
    RenamedElement("fury", "fory", ("marshal", "unmarshal", "dataFormats")),  # ForyDataFormat
    RenamedElement("failover", "failoverLoadBalancer", ("loadBalance",)),  # LoadBalanceDefinition
    RenamedElement("random", "randomLoadBalancer", ("loadBalance",)),
    RenamedElement("roundRobin", "roundRobinLoadBalancer", ("loadBalance",)),
    RenamedElement("sticky", "stickyLoadBalancer", ("loadBalance",)),
    RenamedElement("topic", "topicLoadBalancer", ("loadBalance",)),
    RenamedElement("weighted", "weightedLoadBalancer", ("loadBalance",)),
)

JAKARTA_PACKAGES = """
    activation batch decorator ejb el enterprise faces inject interceptor jms json jws mail
    persistence resource security.enterprise servlet transaction validation websocket ws.rs
    xml.bind xml.soap xml.ws annotation.security annotation.sql annotation.Generated
    annotation.ManagedBean annotation.PostConstruct annotation.PreDestroy annotation.Priority
    annotation.Resource annotation.Resources
"""
"""The names below `javax` that Jakarta EE 9, which Camel 4 is built on, has below `jakarta`."""
