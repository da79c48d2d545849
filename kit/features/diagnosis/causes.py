"""The causes that a diagnosis can name."""

from enum import StrEnum

from kit.record import Record


class CauseKind(StrEnum):
    """A kind has the name of the rule, if any, that finds the same error before Camel starts."""

    UNKNOWN_COMPONENT = "unknown-component"
    UNKNOWN_LANGUAGE = "unknown-language"
    UNKNOWN_DATA_FORMAT = "unknown-data-format"
    UNKNOWN_KAMELET = "unknown-kamelet"
    UNDEFINED_TEMPLATE = "undefined-route-template"
    MISSING_DEPENDENCY = "missing-dependency"
    MIXED_VERSIONS = "mixed-camel-versions"
    JAVA_VERSION = "java-version"
    UNKNOWN_OPTION = "unknown-option"
    MISSING_OPTION = "missing-option"
    INVALID_VALUE = "invalid-value"
    CONFLICTING_OPTIONS = "conflicting-options"
    INVALID_URI = "invalid-uri"
    WRONG_SIDE = "wrong-side"
    UNDEFINED_PLACEHOLDER = "undefined-placeholder"
    INVALID_PLACEHOLDER = "invalid-placeholder"
    INVALID_EXPRESSION = "invalid-expression"
    UNDEFINED_BEAN = "undefined-bean"
    INVALID_BEAN = "invalid-bean"
    UNKNOWN_METHOD = "unknown-method"
    AMBIGUOUS_METHOD = "ambiguous-method"
    MISSING_CLASS = "missing-class"
    MISSING_RESOURCE = "missing-resource"
    DUPLICATE_ID = "duplicate-id"
    DUPLICATE_CONSUMER = "duplicate-consumer"
    NO_CONSUMER = "no-consumer"
    UNKNOWN_KEY = "unknown-key"
    UNREADABLE_FILE = "unreadable-file"
    INVALID_ROUTE = "invalid-route"
    TYPE_CONVERSION = "type-conversion"
    INVALID_MESSAGE = "invalid-message"
    PORT_IN_USE = "port-in-use"
    CONNECTION = "connection"
    TLS = "tls"
    TIMEOUT = "timeout"
    REMOTE_ERROR = "remote-error"
    MISSING_REST_SERVER = "missing-rest-server"
    MISSING_CONNECTION_FACTORY = "missing-connection-factory"
    MISSING_TRANSACTION_MANAGER = "missing-transaction-manager"
    UNRESOLVED_INJECTION = "unresolved-injection"
    STATIC_URI = "static-uri-expression"
    MISSING_BRIDGE = "missing-bridge-endpoint"
    WRONG_ARGUMENTS = "wrong-bean-arguments"
    UNKNOWN_MEMBER = "unknown-member"
    MISSING_VALUE = "missing-value"
    NULL_VALUE = "null-value"
    JSON_MAPPING = "json-mapping"
    XML_MAPPING = "xml-mapping"
    CSV_MAPPING = "csv-mapping"
    SQL_PARAMETER = "unbound-sql-parameter"
    SQL_ERROR = "sql-error"
    FILE_OPERATION = "file-operation"
    ENDLESS_ROUTE = "endless-route"
    UNCAUGHT_EXCEPTION = "uncaught-exception"
    NO_ROUTES = "no-routes"
    COMPILE_ERROR = "compile-error"
    UNRESOLVED_DEPENDENCY = "unresolved-dependency"
    OTHER = "other"


class Cause(Record, frozen=True):
    kind: CauseKind
    subject: str | None = None
    """The name or the value that is wrong."""

    is_guess: bool = False
    """Whether the kind is only inferred from wording or stack frames. A finding overrides it."""
