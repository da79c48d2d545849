"""What components do to a message, where their catalog entries don't say.

Each table holds for every Camel 4. checks/test_message_flow.py compares them with real Camel.
"""

HTTP_SERVERS = ("platform-http", "servlet", "jetty", "undertow", "netty-http", "rest")
"""Their consumers make an InOut exchange of a request, and copy its headers and parameters."""

OTHER_HTTP_SERVERS = ("servlet", "jetty", "undertow", "netty-http")
"""Unlike platform-http, they cut their own path from `CamelHttpPath`, unless it has a parameter."""

HTTP_CLIENTS = ("http", "https", "vertx-http", "undertow", "netty-http")

REQUEST_HEADERS = ("CamelHttpMethod", "CamelHttpUri", "CamelHttpUrl", "CamelHttpPath")
"""Every one of the `HTTP_SERVERS` sets these: see DefaultHttpBinding.readHeaders."""

ADDRESS_HEADERS = ("CamelHttpUri", "CamelHttpPath", "CamelHttpQuery")
"""They change the address that an HTTP producer calls: see HttpHelper.createURL."""

STEERING_HEADERS = (*ADDRESS_HEADERS, "CamelHttpMethod", "CamelHttpResponseCode", "CamelFileName")
"""HttpProducer, the HTTP bindings and GenericFileProducer read these from the headers alone."""

ONLY_READ_BY_PRODUCERS = frozenset(
    {*ADDRESS_HEADERS, "CamelHttpMethod", "CamelFileName", "CamelOverruleFileName", "CamelSqlQuery"}
    | {"To", "Cc", "Bcc", "From", "Reply-To", "Subject", "CamelKafkaKey", "kafka.KEY"}
)
"""The catalog lists these for a producer, which takes them but never sets them."""

QUEUES = ("jms", "activemq", "activemq6", "amqp", "sjms", "sjms2", "spring-rabbitmq")
"""Their producers wait for a reply if the exchange is InOut: see JmsProducer.process."""

FILTERING_QUEUES = ("jms", "activemq", "activemq6", "amqp", "sjms", "sjms2")
"""No header that starts with `Camel` crosses their brokers: see JmsHeaderFilterStrategy."""

DROPPED_BY_JMS = (
    *("java.time.", "java.util.UUID", "java.util.List", "java.util.ArrayList", "java.util.Set"),
    *("java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap"),
)
"""A header of such a type doesn't cross them either: see JmsBinding.getValidJMSHeaderValue."""

FILE_HEADERS = ("CamelFileName", "CamelFileNameOnly", "zipFileName")
NAMING_A_FILE = ("zipFile", "tarFile", "mimeMultipart")
"""These data formats set headers, such as the name of an entry: see ZipFileDataFormat."""

ONE_WAY_CONSUMERS = frozenset(
    {"timer", "scheduler", "cron", "quartz", "file", "ftp", "ftps", "sftp"}
    | {"kafka", "sql", "jpa", "imap", "imaps", "pop3", "pop3s", "aws2-s3"}
)
"""Their exchanges are InOnly, which is the default of DefaultEndpoint."""

OWN_HEADERS_ONLY = ("timer", "scheduler", "file", "ftp", "ftps", "sftp", "sql")
"""Their consumers copy no header from a sender, so the catalog lists all that they set."""

KEEPING_THE_BODY = frozenset(
    {"log", "mock", "file", "kafka", "smtp", "smtps", "micrometer", "metrics"}
    | {"validator", "json-validator", "bean-validator", "paho", "paho-mqtt5"}
)
"""Their producers leave the body as it is, and add only the headers that the catalog lists."""

ADDING_NO_HEADERS = KEEPING_THE_BODY.union(
    {"sql", "jdbc", "spring-jdbc", "xslt", "xslt-saxon", "exec"},
    {"ftp", "ftps", "sftp", "jslt", "jolt", "mustache", "dataformat"},
)
"""Their producers copy no header from a reply."""

READING_THE_BODY = frozenset(
    {"file", "ftp", "ftps", "sftp", "kafka", "jms", "activemq", "smtp", "smtps", "aws2-s3"}
    | {"xslt", "xslt-saxon", "validator", "json-validator", "jslt"}
)
"""Their producers read a stream to its end."""

CALLING_CODE = ("bean", "class")
RUNNING_ANYTHING = ("language", "kamelet", "ref", "dynamic-router", "stub", "controlbus")
"""Their producers hand the exchange to a script or to a route that kit doesn't follow."""

KEEPING_THE_LATEST = ("UseLatestAggregationStrategy", "useLatest")
KEEPING_THE_ORIGINAL = ("UseOriginalAggregationStrategy", "useOriginal")
"""Camel's own aggregation strategies, by their class and by their factory method."""

EIP_PROPERTIES = {
    "split": ("CamelSplitIndex", "CamelSplitSize", "CamelSplitComplete"),
    "loop": ("CamelLoopIndex", "CamelLoopSize"),
    "multicast": ("CamelMulticastIndex", "CamelMulticastComplete"),
    "aggregate": ("CamelAggregatedSize", "CamelAggregatedCompletedBy"),
    "doCatch": ("CamelExceptionCaught",),
}
"""The exchange properties that an EIP gives to the steps in it. Older catalogs list none."""

TIMER_METADATA = ("CamelTimerCounter", "CamelTimerName", "CamelTimerPeriod", "CamelTimerFiredTime")
"""TimerConsumer sets these only with `includeMetadata`, in the releases that have that option."""

OWN_PROPERTIES = (
    *(name for names in EIP_PROPERTIES.values() for name in names),
    *TIMER_METADATA,
    *("CamelCharsetName", "CamelToEndpoint", "CamelFailureEndpoint", "CamelFailureRouteId"),
    *("CamelRedeliveryCounter", "CamelBatchIndex", "CamelBatchSize", "CamelBatchComplete"),
)
"""Names in the class Exchange that Camel itself sets, and that not every catalog lists."""

SWITCHED_HEADERS = {
    "useHeaderRecipients": ("To", "Cc", "Bcc"),
    "useHeaderSubject": ("Subject",),
    "useHeaderFrom": ("From", "Sender"),
    "useHeaderReplyTo": ("Reply-To",),
    "allowControlHeaders": ("CamelExecCommand*",),
    "allowTemplateFromHeader": ("*ResourceUri", "*Template", "*Stylesheet", "*Script", "*String"),
}
"""A producer that has one of these options ignores these headers unless the option is true.

MailBinding, DefaultExecBinding and each template's endpoint show it. A pattern only stands for
headers that the catalog lists for the component.
"""

OVERRULED_HEADERS = {
    "file": {"fileName": "CamelFileName"},
    "http": {"httpMethod": "CamelHttpMethod", "bridgeEndpoint": "CamelHttpUri"},
}
"""An option that wins over a header: see GenericFileProducer.createFileName and HttpHelper."""

CONSUMERS_HEADERS = {
    "CamelKafkaTopic": "CamelKafkaOverrideTopic",
    "CamelKafkaPartition": "CamelKafkaPartitionKey",
    "kafka.TOPIC": "kafka.OVERRIDE_TOPIC",
    "kafka.PARTITION": "kafka.PARTITION_KEY",
}
"""KafkaProducer ignores each key, which only the consumer sets, and obeys the value instead."""

ONCE_UNPREFIXED = ("cxf", "cxfrs", "elasticsearch", "opensearch", "arangodb", "jira", "lucene")
"""Earlier releases named their headers without `Camel` and the scheme, as in `operationName`."""
