"""Classifies Camel's error messages. No artifact lists them, and they are stable in Camel 4."""

import re
from enum import StrEnum

from kit.features.diagnosis.traces import Chain, Thrown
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
    OTHER = "other"


class Cause(Record, frozen=True):
    kind: CauseKind
    subject: str | None = None
    """The name or the value that is wrong."""

    is_guess: bool = False
    """Whether the kind is only inferred from wording or stack frames. A finding overrides it."""


_K = CauseKind

# The first pattern that matches "type: message" wins. Its group, if any, is the subject.
_MESSAGES = (
    (_K.UNDEFINED_PLACEHOLDER, r"Property with key \[([^\]]+)\] (?:not found|using function)"),
    (_K.UNDEFINED_PLACEHOLDER, r"Could not resolve placeholder '([^']+)'"),
    (_K.UNDEFINED_PLACEHOLDER, r"Could not expand value (\S+) in property"),
    (_K.INVALID_PLACEHOLDER, r"Circular reference detected with key \[([^\]]+)\]"),
    (_K.INVALID_PLACEHOLDER, r"Missing \}\} from the text: (.+)"),
    (_K.UNKNOWN_OPTION, r"Unknown parameters=\[\{([^=]+)="),
    (_K.UNKNOWN_COMPONENT, r"No endpoint could be found for: ([\w+.-]+)"),
    (_K.UNKNOWN_COMPONENT, r"No component found with scheme: ([\w+.-]+)"),
    (_K.UNKNOWN_COMPONENT, r"because cannot find component with name ([\w+-]+)"),
    (_K.UNKNOWN_LANGUAGE, r"No language could be found for: ([\w-]+)"),
    (_K.UNKNOWN_LANGUAGE, r"because cannot find language with name ([\w-]+)"),
    (_K.UNKNOWN_DATA_FORMAT, r"Data format '([\w-]+)' could not be created"),
    (_K.UNKNOWN_DATA_FORMAT, r"[Cc]annot find data ?format with (?:name|ref):? ([\w-]+)"),
    (_K.UNKNOWN_KAMELET, r"Kamelet with id ([\w-]+)"),
    (_K.UNDEFINED_TEMPLATE, r"Cannot find RouteTemplate with id ([\w-]+)"),
    (_K.MISSING_DEPENDENCY, r"Cannot find RoutesBuilderLoader in classpath .*extension: ([\w.]+)"),
    (_K.MISSING_DEPENDENCY, r"[Aa]dd (camel-[\w-]+) to (?:the )?classpath"),
    (_K.MISSING_DEPENDENCY, r"(?:Cannot find| as) (camel-[\w-]+)\b.{0,99}classpath"),
    (_K.MISSING_DEPENDENCY, r"Cannot find (Rest\w+Factory) in Registry"),
    (_K.UNDEFINED_BEAN, r"No bean could be found in the registry (?:for|of type): ([^\s,]+)"),
    (_K.UNDEFINED_BEAN, r"No (?:bean named|qualifying bean of type) '([^']+)'"),
    (_K.UNDEFINED_BEAN, r"Cannot find [\w ]{1,40} in [Rr]egistry with (?:name|ref|id): (\S+)"),
    (_K.UNDEFINED_BEAN, r"(?i:(?<!\S)(\S+) (?:was )?not found in (?:the )?registry)"),
    (_K.UNDEFINED_BEAN, r"Cannot (?:resolve bean with name|find \w+ with ref:) ?(\S+)"),
    (_K.INVALID_BEAN, r"Found bean: (\S+) in .* expected type was"),
    (_K.UNKNOWN_OPTION, r"(?:Cannot find [gs]etter method|suitable setter for property): (\S+)"),
    (_K.UNKNOWN_METHOD, r"ethod with name: (\S+) not found"),
    (_K.AMBIGUOUS_METHOD, r"Ambiguous method invocations possible"),
    (_K.MIXED_VERSIONS, r"(?:NoSuchMethod|NoSuchField|AbstractMethod)Error: .*org.apache.camel"),
    (_K.JAVA_VERSION, r"UnsupportedClassVersionError"),
    (_K.MISSING_CLASS, r"(?:ClassNotFoundException|NoClassDefFoundError): ([\w.$/]+)\s*$"),
    (_K.MISSING_CLASS, r"(?:Cannot (?:find|load)|Unable to load) (?:\w+ )?class:? ([\w.$]+)"),
    (_K.MISSING_RESOURCE, r"Cannot find resource: (?:\w+:)?(\S+)"),
    (_K.MISSING_RESOURCE, r"(?:FileNotFound|NoSuchFile)Exception: (?:[\w ]+: (?:\w\w+:)?)?(\S+)"),
    (_K.DUPLICATE_ID, r"[Dd]uplicate (?:route )?ids? detected: ([^\s,]+?)[.,]?(?:\s|$)"),
    (_K.DUPLICATE_CONSUMER, r"Multiple consumers for the same endpoint is not allowed: (\S+)"),
    (_K.DUPLICATE_CONSUMER, r"Cannot add a 2nd consumer to the same endpoint: (\S+?)\.?\s"),
    (_K.NO_CONSUMER, r"No consumers available on endpoint: (\S+?)\.?(?:\s|$)"),
    (_K.WRONG_SIDE, r"(?i:cannot (?:produce to|consume from|(?:receive|send) messages))"),
    (_K.WRONG_SIDE, r"(?i:(?:consum|produc)ers? (?:is |are )?not supported)"),
    (_K.WRONG_SIDE, r"(?:does not support|cannot be used as a) (?:consum|produc)"),
    (_K.UNKNOWN_KEY, r"(?:Unknown node id|Unsupported field): (\S+)"),
    (_K.UNKNOWN_KEY, r"Field: (\S+) has already been configured as an expression"),
    (_K.UNKNOWN_KEY, r"Unexpected (?:element|attribute) '(?:\{[^}]*\})?([^']+)'"),
    (_K.UNKNOWN_KEY, r"cvc-complex-type\S+ Attribute '(\w+)' is not allowed"),
    (_K.UNKNOWN_KEY, r"Invalid content was found starting with element '\S*?(\w+)\}?'"),
    (_K.UNREADABLE_FILE, r"^\S+XmlPullParserException"),
    (_K.INVALID_EXPRESSION, r"^\S+\.Simple(?:Parser|IllegalSyntax)Exception|at location \d+$"),
    (_K.INVALID_EXPRESSION, r"XPathExpressionException|Invalid xpath|InvalidPathException"),
    (_K.INVALID_EXPRESSION, r"ExpressionIllegalSyntaxException|PatternSyntaxException"),
    (_K.INVALID_URI, r"Invalid uri syntax|URISyntaxException"),
    (_K.INVALID_ROUTE, r"Definition has no children on (\w+)"),
    (_K.INVALID_ROUTE, r"Route \S+ has no (?:output processors|inputs)"),
    (_K.INVALID_ROUTE, r"(\w+) must be (?:defined before any routes|added as top-level)"),
    (_K.MISSING_OPTION, r"Unsupported definition: null"),
    (_K.MISSING_OPTION, r": (?:Property )?'?(\w+)'? must be (?:specified|configured|set|provided)"),
    (_K.MISSING_OPTION, r": (?:Property )?'?(\w+)'? is required"),
    (_K.MISSING_OPTION, r"mandatory parameters must be provided: (.+)"),
    (_K.INVALID_VALUE, r"(?:Unsupported(?:Charset|Encoding)|IllegalCharsetName)Exception: (.+)"),
    (_K.INVALID_VALUE, r"Enum.* does not have any constant with value: (.+)"),
    (_K.INVALID_VALUE, r"Failed to bind properties under '([^']+)'"),
    (_K.INVALID_MESSAGE, r"(?:Schema|Predicate|Json)ValidationException"),
    (_K.INVALID_MESSAGE, r"(?:JsonParse|UnrecognizedProperty|MismatchedInput)Exception"),
    (_K.TYPE_CONVERSION, r"No type converter available|No body available of type"),
    (_K.PORT_IN_USE, r"Address already in use|Port (\d+) (?:was|is) already in use"),
    (_K.TLS, r"SSLHandshakeException|PKIX path|unable to find valid certification path"),
    (_K.CONNECTION, r"UnknownHostException: ([\w.-]+)"),
    (_K.CONNECTION, r"ConnectException|NoRouteToHostException|Connection (?:refused|reset)"),
    (_K.TIMEOUT, r"^\S+(?:TimedOut|Timeout)Exception"),
    (_K.REMOTE_ERROR, r"HTTP operation failed invoking \S+ with statusCode: (\d+)"),
)  # fmt: skip

# In these cases an outer exception names the cause, and the root exception is only its effect.
_OUTER_MESSAGES = (
    (_K.UNKNOWN_KAMELET, r"[Kk]amelet[\s\S]{0,999}Cannot find RouteTemplate with id ([\w-]+)"),
    (_K.MISSING_CLASS, r"Error parsing \[(\S+)\] as a java\.lang\.Class"),
    (_K.MISSING_CLASS, r">>> Convert\w+To\[(?:\S+, ?)?([\w.$]+)\] <<<.* type must be specified"),
    (_K.MISSING_CLASS, r"with value: (\S+)$[\s\S]{0,999}required type: java\.lang\.Class\b"),
    (_K.INVALID_PLACEHOLDER, r"resolve endpoint: [^{\s]*\{\{([^{}\s]+) due to: Property with key"),
    (_K.INVALID_VALUE, r"Error parsing \[(.+?)\] as a "),
)

# Each component has its own message for a setting that it refuses, but the wording is similar.
_WORDINGS = (
    (_K.CONFLICTING_OPTIONS, r"(?i)\b(?:both|mutually exclusive|at the same time|together)\b"),
    (_K.CONFLICTING_OPTIONS, r"(?i)\b(?:only (?:either )?one of|does not match)\b"),
    (_K.CONFLICTING_OPTIONS, r"(?i)\b(?:cannot be (?:used|specified|enabled) (?:with|when))"),
    (_K.CONFLICTING_OPTIONS, r"(?i)\b(?:is used but|only supported for|already configured)\b"),
    (_K.MISSING_OPTION, r"(?i)\bmust (?:be )?(?:specif|configur|set\b|provid|defin|at least one)"),
    (_K.INVALID_VALUE, r"(?i)\b(?:positive|negative|(?:greater|higher|less|lower) than)\b"),
    (_K.MISSING_OPTION, r"(?i)\b(?:is|are) (?:required|mandatory|missing)\b|^missing\b"),
    (_K.MISSING_OPTION, r"(?i)\b(?:not (?:been )?|(?:no|must have) [\w ]+ )(?:configured|set)\b"),
)  # fmt: skip

# If the message is not recognised, the package of the class that threw indicates the cause.
_THROWERS = (
    (_K.UNREADABLE_FILE, r"^org\.(?:(?:yaml\.)?snakeyaml|apache\.camel\.xml\.io)\."),
    (_K.INVALID_ROUTE, r"^org\.apache\.camel\.(?:dsl\.yaml|xml\.in|model)\."),
    (_K.INVALID_EXPRESSION, r"^org\.apache\.camel\.(?:language|jsonpath)\."),
    (_K.INVALID_VALUE, r"^org\.apache\.camel\.(?:impl\.)?converter\."),
)

# Many kinds of error use these words, so they are tried last.
_LOOSE_WORDINGS = (
    (_K.INVALID_URI, r"(?i)\b(?:invalid|illegal|malformed) (?:endpoint )?(?:syntax|ur[il])\b"),
    (_K.INVALID_URI, r"(?i)\b(?:unrecogni[sz]ed|unknown|unsupported) (?:\w+ )?protocol\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:must (?:be|not)|should be|cannot be|out of range)\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:not (?:a )?valid|invalid|illegal|unparse?able)\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:unrecogni[sz]ed|not an instance of)\b"),
)

# These messages can wrap any failure, so they only count if no inner message is recognised.
_WRAPPERS = (
    (_K.INVALID_BEAN, r"Error creating bean(?::| with name) '?([^\s']+)"),
    (_K.UNREADABLE_FILE, r"^ ?in .+\.(?:ya?ml|xml), line \d+"),
)

# The JVM throws these exceptions for a bug in code, and not for a wrong setting.
_DEFECT = re.compile(r"java\.lang\.(?:NullPointer|ClassCast|\w*OutOfBounds)Exception")
_LIBRARIES = ("java.", "jdk.", "sun.", "org.apache.camel.util.")
_STARTERS = (".InternalRouteStartupManager", ".RouteReifier", ".RoutesConfigurer", ".RouteBuilder")

_BINDING = re.compile(r"Error binding property \(.*?\) with name: (\S+) on bean")
_STARTING = re.compile(
    r"Failed to (resolve endpoint|create route|start route)|Error (binding prop|pre-parsing)"
    r"|\.(ya?ml|xml), line \d+"
)
_VALUE = re.compile(
    r"with value:? (.*?)(?: due to .*)?$|For input string: \"(.*)\"|No enum constant \S+\.(.+)"
    r"|'([^']+)' is (?:invalid|not valid)",
    re.MULTILINE,
)
_REFUSED = re.compile(r"(?:Invalid|Illegal|Unknown|Unsupported) [\w -]+: (.+?)(?:\. |$)")


def cause_of(chain: Chain) -> Cause:
    """Returns the cause that the deepest exception with a known message gives."""
    messages = "\n".join(thrown.message for thrown in chain)
    texts = (f"{thrown.type}: {thrown.message}" for thrown in reversed(chain))
    causes = (_known(text, _MESSAGES) for text in texts)
    cause = _known(messages, _OUTER_MESSAGES) or next(filter(None, causes), None)

    # During start-up, a failed conversion concerns an option's value, and not a message.
    is_vague = cause is None or cause.kind is CauseKind.TYPE_CONVERSION
    if is_vague and is_in_startup(chain):
        cause = _of_setting(chain[-1], messages) or cause
    elif cause is None and "TypeConversionException" in " ".join(each.type for each in chain):
        cause = Cause(CauseKind.TYPE_CONVERSION)

    if cause:
        return cause

    guess = _guessed(chain[-1]) if is_in_startup(chain) else None
    guess = guess or _known(messages, _WRAPPERS)
    return Cause(guess.kind, guess.subject, is_guess=True) if guess else Cause(CauseKind.OTHER)


def is_in_startup(chain: Chain) -> bool:
    """Whether Camel was starting. The frames count too, as Camel doesn't wrap every failure."""
    return any(
        _STARTING.search(thrown.message)
        or any(frame.type.endswith(_STARTERS) for frame in thrown.frames)
        for thrown in chain
    )


def _guessed(root: Thrown) -> Cause | None:
    if _DEFECT.fullmatch(root.type):
        return None

    # Only Camel's reason is used, because the route and the excerpt around it can hold any words.
    words = re.split(r"because(?: of|:) |due to: ", root.message)[-1].partition("\n")[0]
    thrower = next((it.type for it in root.frames if not it.type.startswith(_LIBRARIES)), "")
    thrown = _known(thrower, _THROWERS)
    if thrown and thrown.kind in (CauseKind.UNREADABLE_FILE, CauseKind.INVALID_EXPRESSION):
        return thrown  # A parser's words are about its grammar, not about options.

    refused = _REFUSED.search(words)
    value = Cause(CauseKind.INVALID_VALUE, refused[1]) if refused else None
    return _known(words, _WORDINGS) or thrown or value or _known(words, _LOOSE_WORDINGS)


def _known(text: str, messages: tuple[tuple[CauseKind, str], ...]) -> Cause | None:
    for kind, pattern in messages:
        if match := re.search(pattern, text, re.MULTILINE):
            return Cause(kind, match[1] if match.lastindex else None)
    return None


def _of_setting(root: Thrown, messages: str) -> Cause | None:
    """Tells an unknown option from an invalid value, for which Camel has the same message."""
    bound = _BINDING.search(root.message)
    if bound and "due to" not in root.message[bound.end() :]:
        return Cause(CauseKind.UNKNOWN_OPTION, bound[1])
    value = _VALUE.search(messages)
    return Cause(CauseKind.INVALID_VALUE, value[value.lastindex or 0]) if value else None
