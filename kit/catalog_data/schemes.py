"""What Camel's components and EIPs do, where their catalog entries don't say.

Each table holds for every Camel 4. What differs between releases is in `behaviours.py`.
"""

from kit.catalog_data.entries import Entry

# Where messages come from and where they go

TIMERS = ("timer", "scheduler")
"""Their messages start with no body."""

CLOCKS = (*TIMERS, "cron", "quartz")
"""Their messages come from no sender."""

CORE_IN_MEMORY = ("direct", "seda")
IN_MEMORY = (*CORE_IN_MEMORY, "disruptor")
"""They pass a message to another route of the application."""

OBSERVERS = ("log", "mock", "stub", "micrometer", "metrics")
"""They only record a message, so a sender who chooses their URI can do no harm."""

ALWAYS_SENDING = ("smtp", "smtps", "kafka")
"""Their producers have an effect outside the application, whatever their options are."""

OUTSIDE_BUT_NOT_REMOTE = ("file", "exec")
"""They reach outside the JVM, although the catalog doesn't mark them as remote."""

NEEDING_LOGIN = ("ftp", "ftps", "sftp", "mina-sftp", "scp")

# What is read as code or as an address

BODY_IS_SQL = ("jdbc", "spring-jdbc")
BODY_IS_COMMAND = ("ssh",)

ROUTING_EIPS = ("recipientList", "routingSlip", "dynamicRouter")
"""They send a message to the endpoints that their expression computes."""

POLLING_EIPS = ("poll", "pollEnrich")
"""They use their endpoint as a consumer."""

# How a component reads its URI

DELEGATING = ("master", "zookeeper-master")
"""`master:name:<uri>` hands the rest of the URI, with its query, to another component."""

PASSING_OPTIONS_ON = (*DELEGATING, "kamelet", "stub", "webhook")
"""They hand every option that they don't know to something else, which may know it."""

ALSO_LENIENT = ("rest-openapi",)
"""They take an operation's parameters as options, although the catalog doesn't say lenient."""

PATH_IS_SQL = ("sql", "sql-stored")
PATH_IS_CODE = ("language", "bean", "class")
EVALUATING_THEIR_PATH = (*PATH_IS_SQL, *PATH_IS_CODE, "controlbus")
"""They give `${...}` in their path a meaning of their own."""

NAMES_WITHOUT_BRACES = {
    **dict.fromkeys(("http", "https"), ("HTTP_URI", "CamelHttpUri", "CamelRestHttpUri")),
    **dict.fromkeys(("bean", "google-pubsub", "validator"), ()),
    "kafka": ("OVERRIDE_TOPIC", "OverrideTopic"),
}
"""Their host, topic or name can't hold `${`. Each has the headers that replace that name."""

UNEVALUATED_OPTIONS = {
    **dict.fromkeys(("smtp", "smtps"), ("to", "cc", "bcc", "from", "subject")),
    "exec": ("args",),
}
"""Authors expect Simple in these, but MailBinding and DefaultExecBinding take them as they are."""

PATH_ENDS_IN_RESOURCE = ("olingo2", "olingo4")
"""Whatever their syntax says, they read their path as a method and then a resource's path."""

CHECKING_FILE_OPTIONS = ("file", "ftp", "ftps", "sftp")
"""These file components are known to refuse options that conflict, such as `delete` and `move`."""


def is_file_component(component: Entry | None) -> bool:
    """Whether its endpoint is a GenericFileEndpoint, as those of `file` and `ftp` are."""
    # Neither option is enough alone: `file-watch` has the first, and `aws2-s3` has the second.
    return component is not None and {"antInclude", "doneFileName"} <= component.options.keys()


def takes_one_consumer(component: Entry | None) -> bool:
    """Whether InternalRouteStartupManager refuses a second consumer of the very same URI."""
    return component is not None and (
        is_file_component(component) or component.name in ("platform-http", "netty-http")
    )


def can_be_polled(producer: Entry) -> bool:
    """Whether a producer-only component answers polls, as HTTP and the templates do."""
    is_template = "resourceUri" in producer.options and producer.name != "validator"
    return is_template or producer.name in ("http", "https", "log")
