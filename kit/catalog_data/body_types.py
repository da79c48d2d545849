"""The classes of the bodies that components and data formats give and take.

No artifact describes these. Each table holds for every Camel 4, and checks/java_types tries the
entries that run without an outside service on real Camel.
"""

STREAM = "java.io.InputStream"
GENERIC_FILE = "org.apache.camel.component.file.GenericFile"
JSON_NODE = "com.fasterxml.jackson.databind.JsonNode"
EXCHANGE = "org.apache.camel.Exchange"
XML_DOCUMENT = "org.w3c.dom.Document"

TEXT_CONSUMERS = {"aws2-sqs": "Sqs2Consumer", "stream": "StreamConsumer"}
BYTES_CONSUMERS = {
    "paho": "PahoEndpoint",
    "paho-mqtt5": "PahoMqtt5Endpoint",
    "google-pubsub": "CamelMessageReceiver",
}

HTTP_SERVERS = {
    "platform-http": "VertxPlatformHttpConsumer",
    "netty-http": "DefaultNettyHttpBinding",
    "servlet": "DefaultHttpBinding",
    "jetty": "DefaultHttpBinding",
}
"""They give a request's content as a stream, as bytes or as text, and a form as a Map."""

HTTP_CLIENTS = {
    "http": "HttpProducer",
    "https": "HttpProducer",
    "vertx-http": "VertxHttpProducer",
    "netty-http": "DefaultNettyHttpBinding",
}
"""Their reply is a stream or bytes."""

TEMPLATES = {
    "freemarker": "FreemarkerEndpoint",
    "mustache": "MustacheEndpoint",
    "thymeleaf": "ThymeleafEndpoint",
    "velocity": "VelocityEndpoint",
}
"""Their result is text."""

TAKING_A_STREAM = {
    "http": "HttpProducer",
    "https": "HttpProducer",
    "netty-http": "DefaultNettyHttpBinding",
    "aws2-s3": "AWS2S3Producer",
    "json-validator": "JsonValidatorEndpoint",
}
"""Like the file components, they need a body that converts to an InputStream."""

TAKING_XML = {
    "xslt": "XmlSourceHandlerFactoryImpl",
    "xslt-saxon": "XmlSourceHandlerFactoryImpl",
    "validator": "ValidatingProcessor",
}

JMS_COMPONENTS = ("jms", "activemq", "activemq6", "amqp")
"""JmsBinding chooses the kind of their messages by the class of the body."""

BYTE_FORMATS = {
    "base64": "Base64DataFormat",
    "gzipDeflater": "GzipDeflaterDataFormat",
    "zipDeflater": "ZipDeflaterDataFormat",
    "zipFile": "ZipFileDataFormat",
    "tarFile": "TarFileDataFormat",
    "crypto": "CryptoDataFormat",
    "pgp": "PGPDataFormat",
}
"""They take bytes and give bytes, in both directions."""

PARSING_FORMATS = frozenset({"json", "jacksonXml", "csv", "bindy", "jaxb", "yaml", *BYTE_FORMATS})
"""Their `unmarshal` needs a body that converts to an InputStream, as DataFormat's does."""

FORMATS_BY_CLASS = {
    "org.apache.camel.component.jackson.JacksonDataFormat": "json",
    "org.apache.camel.component.jackson.ListJacksonDataFormat": "json",
    "org.apache.camel.component.jacksonxml.JacksonXMLDataFormat": "jacksonXml",
    "org.apache.camel.converter.jaxb.JaxbDataFormat": "jaxb",
    "org.apache.camel.dataformat.bindy.csv.BindyCsvDataFormat": "bindy",
    "org.apache.camel.dataformat.csv.CsvDataFormat": "csv",
    "org.apache.camel.model.dataformat.CsvDataFormat": "csv",
}

IMPLEMENTATIONS = {
    "java.util.Map": ("java.util.LinkedHashMap", "java.util.TreeMap"),
    "java.util.HashMap": ("java.util.LinkedHashMap",),
    "java.util.LinkedHashMap": ("java.util.LinkedHashMap",),
    "java.util.Map$Entry": ("java.util.Map$Entry",),
    "java.util.List": ("java.util.ArrayList", "java.util.LinkedList"),
    "java.util.ArrayList": ("java.util.ArrayList",),
    "java.util.Set": ("java.util.LinkedHashSet", "java.util.TreeSet"),
    "java.util.Collection": ("java.util.ArrayList", "java.util.LinkedList", "java.util.TreeSet"),
    "java.math.BigDecimal": ("java.math.BigDecimal",),
    "java.io.File": ("java.io.File",),
    "org.w3c.dom.Node": ("org.w3c.dom.Element", XML_DOCUMENT),
    "org.w3c.dom.NodeList": ("org.w3c.dom.NodeList",),
    XML_DOCUMENT: (XML_DOCUMENT,),
    STREAM: ("java.io.ByteArrayInputStream",),
    GENERIC_FILE: (GENERIC_FILE,),
    EXCHANGE: ("org.apache.camel.support.DefaultExchange",),
    JSON_NODE: tuple(
        f"com.fasterxml.jackson.databind.node.{each}Node" for each in ("Object", "Array", "Text")
    ),
    "JSON value": (
        *("java.util.LinkedHashMap", "java.util.ArrayList", "java.lang.String"),
        *("java.lang.Integer", "java.lang.Double", "java.lang.Boolean"),
    ),
}
"""The classes that stand for all those that a value of the type has in practice."""

MEMBERS_OF_OTHER_IMPLEMENTATIONS = {
    STREAM: frozenset({"length", "position", "inMemory", "copy", "writeTo", "response"}),
    "java.util.Map": frozenset({"toJson", "toJSONString"}),
    "java.util.List": frozenset({"toJson", "toJSONString"}),
    GENERIC_FILE: frozenset({"hostname"}),
}
"""These come from StreamCache, from Camel's JsonObject and the like, and from RemoteFile."""

NARROW_FALLBACK_CONVERTERS = frozenset(
    {
        "GenericFileConverter",  # It converts the file's content.
        "FallbackTypeConverter",  # It is for the classes that have JAXB's root element.
        "JacksonTypeConverters",  # A global option turns it on.
        "JacksonXMLTypeConverters",
        "CxfConverter",  # This and the following only convert their own component's classes.
        "CxfPayloadConverter",
        "NettyHttpConverter",
        "SaxonConverter",
    }
)
"""Any other fallback converter may convert anything."""

ADDING_CONVERTERS = ("camel-mapstruct",)
"""MapstructComponent registers a converter for each mapper that it finds."""

GROUPING_STRATEGIES = {
    **dict.fromkeys(("GroupedBodyAggregationStrategy", "groupedBody"), "body"),
    **dict.fromkeys(("GroupedExchangeAggregationStrategy", "groupedExchange"), EXCHANGE),
    "GroupedMessageAggregationStrategy": "org.apache.camel.Message",
}
"""The items of the List that each of these makes the body, by its class or its factory method."""

JACKSON_2 = "com.fasterxml.jackson.databind.ObjectMapper"
JACKSON_3 = "org.apache.camel.component.jackson3.JacksonDataFormat"

MAPPER_SETTINGS = frozenset(
    {"objectMapper", "xmlMapper", "autoDiscoverObjectMapper", "argument", "jsonView"}
    | {"moduleClassNames", "moduleRefs", "modules", "addModule", "namingStrategy"}
    | {"enableFeatures", "disableFeatures", "enableFeature", "disableFeature", "getObjectMapper"}
    | {"enableJaxbAnnotationModule", "getXmlMapper"}
)
"""With any of these, AbstractJacksonDataFormat's mapper doesn't have Jackson's defaults."""

BINDY_RECORDS = {"csv": "CsvRecord", "fixed": "FixedLengthRecord", "keyvalue": "Message"}
"""The annotation that the factory of each type looks for, as BindyCsvFactory does."""

BINDY_DATES = (
    "java.util.Date",
    *(f"java.time.{each}" for each in ("LocalDate", "LocalTime", "LocalDateTime", "ZonedDateTime")),
)
"""Their formats, such as that of DateFormatFactory, have no default pattern."""

JAXB_RUNTIME = "org.glassfish.jaxb.runtime.v2.ContextFactory"

H2_TYPES = {
    **dict.fromkeys(("int", "integer"), "java.lang.Integer"),
    **dict.fromkeys(("decimal", "numeric"), "java.math.BigDecimal"),
    **dict.fromkeys(("varchar", "char"), "java.lang.String"),
    "bigint": "java.lang.Long",
    "double": "java.lang.Double",
    "boolean": "java.lang.Boolean",
}
"""The class that H2's driver gives for a column of each type."""
