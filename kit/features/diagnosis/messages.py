"""Camel's error messages by cause. No artifact lists them, and they are stable in Camel 4."""

from kit.features.diagnosis.causes import CauseKind

_K = CauseKind

# The first pattern that matches "type: message" wins. Its group, if any, is the subject.
MESSAGES = (
    (_K.MISSING_REST_SERVER, r"registry for: (\S+) of type: \S+\.Rest(?:Api)?ConsumerFactory"),
    (_K.MISSING_REST_SERVER, r"Cannot find Rest(?:Api)?ConsumerFactory in Registry"),
    (_K.MISSING_CONNECTION_FACTORY, r"(?i)(connectionFactory)'? (?:must be|is required)"),
    (_K.MISSING_TRANSACTION_MANAGER, r"No bean could be .*\.(PlatformTransactionManager)"),
    (_K.UNRESOLVED_INJECTION, r"required a (?:bean of type|bean named) '([^']+)'"),
    (_K.UNRESOLVED_INJECTION, r"required a single bean|Is there an unresolvable circular"),
    (_K.UNRESOLVED_INJECTION, r"beans in the application context form a cycle"),
    (_K.UNRESOLVED_INJECTION, r"(?:Unsatisfied|Ambiguous) dependenc\w+ for type (\S+)"),
    (_K.UNRESOLVED_INJECTION, r"No qualifying bean of type '([^']+)' available: expected"),
    (_K.UNDEFINED_PLACEHOLDER, r"Failed to load config value of type .{1,99} for: (\S+)"),
    (_K.UNDEFINED_PLACEHOLDER, r"The config property (\S+) is required"),
    (_K.MISSING_OPTION, r"Failed to configure a (DataSource)"),
    (_K.CSV_MAPPING, r"No position \d+ defined for the field"),
    (_K.TYPE_CONVERSION, r"Cannot find Date(?:/long)? object at command: (\S+)"),
    (_K.STATIC_URI, r"Dynamic expressions with \$\{ \} placeholders is not allowed"),
    (_K.STATIC_URI, r"No consumers available on endpoint: (\S*\$(?:%7B|\{)\S*?)\.?(?:\s|$)"),
    (_K.MISSING_BRIDGE, r"enable the bridgeEndpoint option"),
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
    (_K.INVALID_MESSAGE, r"^\S+(?:JsonParse|JsonEOF|StreamRead|InvalidJson)Exception"),
    (_K.JSON_MAPPING, r'UnrecognizedPropertyException: Unrecognized \w+ "([^"]+)"'),
    (_K.JSON_MAPPING, r"^\S+\.jackson\.databind\.\S+Exception(?:: .*?`([\w.$]+)`)?"),
    (_K.JSON_MAPPING, r"^(?:com\.google\.gson|jakarta\.json\.bind)\.\S+Exception"),
    (_K.XML_MAPPING, r"^\S+\.(?:xml\.bind\.\w+|IllegalAnnotations|SAX)Exception2?:"),
    (_K.SQL_PARAMETER, r"Cannot find key \[([^\]]+)\] in message body or headers"),
    (_K.SQL_PARAMETER, r'Number of parameters mismatch|Parameter "#\d+" is not set'),
    (_K.MISSING_VALUE, r"PathNotFoundException: (?:[\w ]+:? (\$\S+))?"),
    (_K.MISSING_VALUE, r"NoSuch(?:Header|Property|Variable)\w*Exception(?:: No '([^']+)')?"),
    (_K.MISSING_VALUE, r"Invalid correlation key|NoMessageIdException|Cannot write null body"),
    (_K.WRONG_ARGUMENTS, r"^\S+\.ParameterBindingException"),
    (_K.ENDLESS_ROUTE, r"^java\.lang\.StackOverflowError"),
    (_K.TYPE_CONVERSION, r"No type converter available|No body available of type"),
    (_K.PORT_IN_USE, r"Address already in use|Port (\d+) (?:was|is) already in use"),
    (_K.TLS, r"SSLHandshakeException|PKIX path|unable to find valid certification path"),
    (_K.CONNECTION, r"UnknownHostException: ([\w.-]+)"),
    (_K.CONNECTION, r"ConnectException|NoRouteToHostException|Connection (?:refused|reset)"),
    (_K.TIMEOUT, r"^\S+(?:TimedOut|Timeout)Exception"),
    (_K.REMOTE_ERROR, r"HTTP operation failed invoking \S+ with statusCode: (\d+)"),
)  # fmt: skip

# In these cases an outer exception names the cause, and the root exception is only its effect.
OUTER_MESSAGES = (
    (_K.UNKNOWN_MEMBER, r"Failed to invoke method: .*Method with name: (\S+) not found"),
    (_K.UNKNOWN_MEMBER, r"Key: (\S+) not found in bean: .* using OGNL path"),
    (_K.NULL_VALUE, r"Failed to invoke method: (\S+) on null due to: \S+NullPointerException"),
    (_K.UNKNOWN_KAMELET, r"[Kk]amelet[\s\S]{0,999}Cannot find RouteTemplate with id ([\w-]+)"),
    (_K.MISSING_CLASS, r"Error parsing \[(\S+)\] as a java\.lang\.Class"),
    (_K.MISSING_CLASS, r">>> Convert\w+To\[(?:\S+, ?)?([\w.$]+)\] <<<.* type must be specified"),
    (_K.MISSING_CLASS, r"with value: (\S+)$[\s\S]{0,999}required type: java\.lang\.Class\b"),
    (_K.INVALID_PLACEHOLDER, r"resolve endpoint: [^{\s]*\{\{([^{}\s]+) due to: Property with key"),
    (_K.INVALID_VALUE, r"Error parsing \[(.+?)\] as a "),
)

# Each component has its own message for a setting that it refuses, but the wording is similar.
WORDINGS = (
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
THROWERS = (
    (_K.UNREADABLE_FILE, r"^org\.(?:(?:yaml\.)?snakeyaml|apache\.camel\.xml\.io)\."),
    (_K.INVALID_ROUTE, r"^org\.apache\.camel\.(?:dsl\.yaml|xml\.in|model)\."),
    (_K.INVALID_EXPRESSION, r"^org\.apache\.camel\.(?:language|jsonpath)\."),
    (_K.INVALID_VALUE, r"^org\.apache\.camel\.(?:impl\.)?converter\."),
)

# Many kinds of error use these words, so they are tried last.
LOOSE_WORDINGS = (
    (_K.INVALID_URI, r"(?i)\b(?:invalid|illegal|malformed) (?:endpoint )?(?:syntax|ur[il])\b"),
    (_K.INVALID_URI, r"(?i)\b(?:unrecogni[sz]ed|unknown|unsupported) (?:\w+ )?protocol\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:must (?:be|not)|should be|cannot be|out of range)\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:not (?:a )?valid|invalid|illegal|unparse?able)\b"),
    (_K.INVALID_VALUE, r"(?i)\b(?:unrecogni[sz]ed|not an instance of)\b"),
)

# These messages can wrap any failure, so they only count if no inner message is recognised.
WRAPPERS = (
    (_K.INVALID_BEAN, r"Error creating bean(?::| with name) '?([^\s']+)"),
    (_K.UNREADABLE_FILE, r"^ ?in .+\.(?:ya?ml|xml), line \d+"),
)

# These exceptions only say in which area the failure is, so any known message comes before them.
AREAS = (
    (_K.SQL_ERROR, r"^(?:\S+\.\w*SQL|org\.springframework\.(?:jdbc|dao)\.)\w*Exception"),
    (_K.INVALID_MESSAGE, r"^\S+\.(?:SAXParse|Wstx\w+|XMLStream)Exception"),
    (_K.TYPE_CONVERSION, r"^\S+\.(?:TypeConversion|InvalidPayload\w*|ClassCast)Exception"),
    (_K.TYPE_CONVERSION, r"^java\.\S+\.(?:NumberFormat|DateTimeParse|Parse)Exception"),
    (_K.NULL_VALUE, r'^java\.lang\.NullPointerException(?:: .* because "([\w.]+)" is null)?'),
    (_K.FILE_OPERATION, r"^\S+\.GenericFileOperationFailedException"),
)
