"""Where Camel treats an option or a property differently from what the catalog suggests.

No artifact holds this. Unless its comment names another source, each line was observed on real
Camel 4.14 to 4.22 with the judge in checks/, which is also how to add one.
"""

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Entry, Kind

_SEDA_NUMBERS = "size concurrentConsumers pollTimeout offerTimeout"
_SEDA_FLAGS = (
    "lazyStartProducer bridgeErrorHandler blockWhenFull discardWhenFull limitConcurrentConsumers"
)
_HTTP_NUMBERS = (
    "connectionsPerRoute maxTotalConnections proxyAuthPort proxyPort"
    " oauth2CachedTokensDefaultExpirySeconds oauth2CachedTokensExpirationMarginSeconds"
)
_JMS_LISTS = "acknowledgementModeName cacheLevelName"

# The component reads these itself, as plain numbers, so `5s` fails. See SedaComponent,
# HttpComponent and MockComponent.
_PLAIN_NUMBERS = {
    "seda": _SEDA_NUMBERS,
    "stub": _SEDA_NUMBERS,
    "http": _HTTP_NUMBERS,
    "https": _HTTP_NUMBERS,
    "mock": "reportGroup",
    "jmx": "granularityPeriod reconnectDelay initThreshold modulus offset",
    "zipFile": "maxDecompressedSize",
}

# These options are text, but the component refuses a value that the catalog doesn't list.
_CLOSED_LISTS = {
    "log": "level",
    "file": "readLock",
    "dataset": "dataSetIndex",
    "dataformat": "operation",
    "jms": _JMS_LISTS,
    "activemq": _JMS_LISTS,
    # Kafka's ConsumerConfig and ProducerConfig validate these.
    "kafka": "autoOffsetReset compressionCodec isolationLevel requestRequiredAcks",
    **dict.fromkeys(("rest", "get", "post", "put", "delete", "patch", "head"), "bindingMode"),
}

# The EIP's reifier never converts these options, or reads them as a duration.
_UNCONVERTED = {
    "wireTap": "cacheSize autoStartComponents allowOptimisedComponents pattern",
    "threads": "keepAliveTime",
    "throttle": "mode",
}

# The component's jar decides whether an endpoint takes an option that the catalog doesn't list.
# Where that jar is unavailable, these options are unverified and not errors, because the jar of
# 4.14.0 or 4.22.3 takes them. Thymeleaf's is from its manual.
UNLISTED_IN_SOME_RELEASE = {
    "activemq": "usePooledConnection useSingleConnection",
    "aws2-sns": "configuration",
    "cql": "consistencyLevel",
    "jt400": "connectionPool",
    "netty": "bootstrapConfiguration",
    "netty-http": "bootstrapConfiguration",
    "salesforce": "approval",
    "sql": "serviceLocationEnabled",
    "sql-stored": "serviceLocationEnabled",
    "thymeleaf": "contentCache",
}

# Nothing in Camel enforces `required`, and the catalog's mark is often only advice. These
# components check it themselves.
ENFORCED_OPTIONS = frozenset({("cron", "schedule"), ("langchain4j-tools", "tags")})

# The catalog lists the options of a language's model, and some of those have no setter on the
# class that properties configure.
_LANGUAGES_WITHOUT_SETTERS = (
    "constant exchangeProperty file header ref simple tokenize variable xtokenize"
)
_PER_EXPRESSION = "beanType expression id method ref resultType scope source trim"

# The keys of these `camel.*` groups are the user's own names, or belong to tools that no catalog
# describes.
FREE_FORM_GROUPS = frozenset(
    {"beans", "context", "datasource", "devconsole", "globaloptions", "variable", "kamelet"}
    | {"routetemplate", "jbang", "cli", "launcher", "k", "trait", "kubernetesconfig", "oauth"}
)

# Camel switches components on and off by these keys, and Spring Boot's starters add the last.
SWITCH_KEYS = frozenset({"enabled", "customizer.enabled"})


def has_setter(owner: Entry, option: str, release: behaviours.Release) -> bool:
    """Whether a property of Camel Main can set an option that the catalog lists."""
    if owner.kind is Kind.LANGUAGE and release in behaviours.LANGUAGES_LACK_EXPRESSION_SETTERS:
        has_setters = owner.name not in _LANGUAGES_WITHOUT_SETTERS.split()
        return has_setters and option not in _PER_EXPRESSION.split()
    return owner.kind is not Kind.DATA_FORMAT or option != "id"


def takes_plain_number(owner: Entry, option: str) -> bool:
    return option in _PLAIN_NUMBERS.get(owner.name, "").split()


def refuses_unlisted(owner: Entry, option: str, value: str) -> bool:
    is_closed = option in _CLOSED_LISTS.get(owner.name, "").split()
    return is_closed and not takes_unlisted_value(owner, option, value)


def is_unconverted(owner: Entry, option: str, in_uri: bool, release: behaviours.Release) -> bool:
    # A stub stands in for any component, so it ignores the options that it doesn't read.
    if owner.name == "stub" and (in_uri or release in behaviours.STUB_IGNORES_UNKNOWN_PROPERTIES):
        return not (in_uri and (takes_plain_number(owner, option) or option in _SEDA_FLAGS.split()))
    # Camel reads this option only if the strategy is a plain bean.
    if option == "aggregationStrategyMethodAllowNull":
        return True
    return option in _UNCONVERTED.get(owner.name, "").split()


def is_read_late(step: str, parent: str | None, option: str | None) -> bool:
    """Most of an onException's redelivery policy is only converted once its exception is thrown."""
    is_policy = step == "redeliveryPolicy" and parent == "onException"
    return is_policy and option != "maximumRedeliveries"


def may_be_unlisted(component: Entry, option: str) -> bool:
    return option.partition(".")[0] in UNLISTED_IN_SOME_RELEASE.get(component.name, "").split()


def takes_unlisted_value(owner: Entry, option: str, value: str) -> bool:
    """`dumpRoutes` was once a boolean, and XML Security's lists hold the names of constants."""
    is_switch = option == "dumpRoutes" and value.lower() in ("true", "false")
    is_kafkas = option == "autoOffsetReset" and value.startswith("by_duration:")
    is_kafkas = is_kafkas or (option, value) == ("compressionCodec", "zstd")
    return is_switch or is_kafkas or (owner.name == "xmlSecurity" and "://" in value)
