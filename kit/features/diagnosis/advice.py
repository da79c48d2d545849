"""What to do about each cause, where no finding says it. `{}` stands for the cause's subject."""

from kit.features.diagnosis.causes import CauseKind

_K = CauseKind

# The first pattern of the cause's kind that matches the exceptions wins. `{}` is its group.
BY_MESSAGE = (
    (_K.JSON_MAPPING, r"type `(?:[\w.]+\.)?([\w$]+)` from Array value",
     "the JSON is an array, so unmarshal it to {}[].class, or set useList to true"),
    (_K.JSON_MAPPING, r"from Object value \(token",
     "the JSON is one object, so unmarshal it to the element's class, without useList"),
    (_K.JSON_MAPPING, r'Unrecognized \w+ "([^"]+)"',
     "add the property '{}' to the class, or annotate the class with "
     "@JsonIgnoreProperties(ignoreUnknown = true)"),
    (_K.JSON_MAPPING, r"Java 8 date/time type",
     "add jackson-datatype-jsr310, and register its JavaTimeModule with the data format"),
    (_K.JSON_MAPPING, r"construct instance of `([^`]+)`.*no Creators",
     "give {} a constructor without parameters and setters, or a @JsonCreator"),
    (_K.JSON_MAPPING, r"No serializer found for class (\S+)",
     "give {} public getters, or marshal another body"),
    (_K.JSON_MAPPING, r"No content to map",
     "the body is empty: send one, or skip this step when there is none"),
    (_K.XML_MAPPING, r'unexpected element \((uri:"[^"]*", local:"[^"]*")',
     "make the class's @XmlRootElement match the document's root, which has {}"),
    (_K.XML_MAPPING, r"missing an @XmlRootElement", "annotate the class with @XmlRootElement"),
    (_K.INVALID_MESSAGE, r"not allowed in prolog",
     "the body is not XML here: keep the XML until this step, or read the value earlier"),
    (_K.INVALID_MESSAGE, r"JsonParseException|Unrecognized token",
     "the body is not JSON here: marshal it first, or remove this step if it is already "
     "unmarshalled"),
    (_K.UNKNOWN_MEMBER, r"of type: (?:java\.lang\.String|byte\[\]|\S+Stream\w*)",
     "the body is still text or bytes, so unmarshal it before this step"),
    (_K.UNKNOWN_MEMBER, r"Method with name: (\w+) not found.* of type: java\.util\.\w*Map",
     "the value is a Map, so read the key with [{}] and not with a dot"),
    (_K.UNKNOWN_MEMBER, r"of type: java\.util\.\w*List",
     "the value is a List, so split it or read an element by its position; for CSV, set useMaps"),
    (_K.TYPE_CONVERSION, r"cannot be cast to class (\S+)",
     "replace the cast with Camel's conversion, as in getBody({0}.class) or getHeader(name, "
     "{0}.class)"),
    (_K.TYPE_CONVERSION, r"required type: java\.io\.Serializable",
     "marshal the body before this step, or make its class Serializable"),
    (_K.TYPE_CONVERSION, r"to convert .* required type: (?:java\.io\.InputStream|byte\[\])",
     "marshal the body before this step, or remove the step if it unmarshals an object again"),
    (_K.TYPE_CONVERSION, r"available to convert .* required type: ([\w.$]+)",
     "unmarshal the body to {} before this step, or add a type converter"),
    (_K.TYPE_CONVERSION, r"NumberFormatException",
     "the value is not a number of this type: use a type that fits it, or handle "
     "NumberFormatException with handled(true)"),
    (_K.TYPE_CONVERSION, r"ParseException",
     "use a pattern that fits the text, or handle the exception with handled(true)"),
    (_K.NULL_VALUE, r'because "this\.(\w+)" is null',
     "set the field '{}'; if it is injected, make its class a bean and don't create it with new"),
    (_K.NULL_VALUE, r'value of "\S+\.get(Header|Property|Variable)\(',
     "set the value before this step, under the name that get{}() reads, or give it a default"),
    (_K.MISSING_VALUE, r"PathNotFoundException",
     "correct the path, or set suppressExceptions to true if the field is optional"),
    (_K.MISSING_VALUE, r"Invalid correlation key",
     "set the value that the correlation expression reads before the aggregate step"),
    (_K.MISSING_VALUE, r"Cannot write null body",
     "set a body before this step, or set allowNullBody=true"),
    (_K.SQL_ERROR, r'(?i)(?:table|relation) "([^"]+)" (?:not found|does not exist)',
     "create the table {} before the route runs, or correct its name in the statement"),
    (_K.SQL_ERROR, r'(?i)column "([^"]+)" (?:not found|does not exist)',
     "correct the column {} in the statement, or add it to the table"),
    (_K.SQL_ERROR, r"(?i)NULL not allowed|not-null constraint",
     "give the statement a value for the column that may not be null"),
    (_K.SQL_ERROR, r"(?i)unique index|duplicate key",
     "the row exists: update or merge it, or drop duplicates with an idempotentConsumer"),
    (_K.MISSING_OPTION, r"completions options",
     "give the aggregate step a completionSize, a completionTimeout or another completion option"),
    (_K.MISSING_OPTION, r"idempotentRepository must be",
     "give the step an idempotentRepository, such as a MemoryIdempotentRepository"),
    (_K.MISSING_OPTION, r"(?i)dataSource",
     "declare a DataSource as a bean, or configure the runtime's data source and add its driver"),
    (_K.DUPLICATE_CONSUMER, r"endpoint[\w ]*: seda:",
     "set multipleConsumers=true on each consumer of the queue, or give each route its own queue"),
    (_K.UNRESOLVED_INJECTION, r"single bean|single matching|Ambiguous dep",
     "choose one of the beans with a qualifier, or make one of them the primary"),
    (_K.UNRESOLVED_INJECTION, r"form a cycle|circular",
     "remove one of the dependencies in the cycle"),
    (_K.FILE_OPERATION, r"already exists?",
     "give each message its own file name, or set fileExist to Override or Append"),
)  # fmt: skip

# For findings that suggest nothing, where the rule says more than the cause does.
BY_RULE = {
    "wrong-body-type": "read the body as the type that it has here, or convert it before this step",
    "wrong-type": "give the key the kind of value that it takes",
}

BY_CAUSE = {
    _K.UNKNOWN_COMPONENT: "correct the scheme{}, or register a component under that name",
    _K.UNKNOWN_LANGUAGE: "correct the name of the language{}",
    _K.UNKNOWN_DATA_FORMAT: "correct the name of the data format{}, or declare it as a bean",
    _K.UNKNOWN_KAMELET: "correct the name of the Kamelet{}, or put its file on the class path",
    _K.UNDEFINED_TEMPLATE: "correct the id of the route template{}, or define the template",
    _K.MISSING_DEPENDENCY: "add the missing dependency{} to the build",
    _K.MIXED_VERSIONS: "give all of Camel's artifacts one version, by importing its BOM",
    _K.JAVA_VERSION: "run the application on the Java version that it was compiled for",
    _K.UNKNOWN_OPTION: "remove the option{}, or correct its name",
    _K.MISSING_OPTION: "set the option{} that the message asks for",
    _K.INVALID_VALUE: "replace the value{} with one that the option accepts",
    _K.CONFLICTING_OPTIONS: "remove one of the options that the message names",
    _K.INVALID_URI: "write the URI in the component's syntax, and put special characters in RAW()",
    _K.WRONG_SIDE: "use a component that supports this side of a route",
    _K.UNDEFINED_PLACEHOLDER: "define the property{}, or give the placeholder a default",
    _K.INVALID_PLACEHOLDER: "close the placeholder{}, and don't let it refer to itself",
    _K.INVALID_EXPRESSION: "correct the expression at the position that the message gives",
    _K.UNDEFINED_BEAN: "register the bean{}, or use the name under which it is registered",
    _K.INVALID_BEAN: "correct the class, the constructor or the properties of the bean{}",
    _K.UNKNOWN_METHOD: "replace the method{} with a public one that takes these arguments",
    _K.AMBIGUOUS_METHOD: "name the method to call, or annotate it with @Handler",
    _K.MISSING_CLASS: "correct the name of the class{}, or add the dependency that has it",
    _K.MISSING_RESOURCE: "create the file{}, or correct its path",
    _K.DUPLICATE_ID: "give one of the two uses of the id{} another id",
    _K.DUPLICATE_CONSUMER: "give one of the consumers of the endpoint{} another name or path",
    _K.NO_CONSUMER: "add a route that consumes from the endpoint{}, or send to one that exists",
    _K.UNKNOWN_KEY: "remove the key{}, or use the name that this step has for it",
    _K.UNREADABLE_FILE: "correct the file's syntax at this line",
    _K.INVALID_ROUTE: "change the route's structure as the message says",
    _K.TYPE_CONVERSION: "convert or unmarshal the value to the type that this step needs",
    _K.INVALID_MESSAGE: "correct the message, or handle the exception with handled(true)",
    _K.PORT_IN_USE: "use another port, or stop the process that has the port{}",
    _K.CONNECTION: "start the server{}, or correct its host and port",
    _K.TLS: "add the server's certificate to the trust store in sslContextParameters",
    _K.TIMEOUT: (
        "make the other side reply, or raise the timeout; if no reply is needed, use InOnly"
    ),
    _K.REMOTE_ERROR: (
        "correct the request, or set throwExceptionOnFailure=false to read the status{}"
    ),
    _K.MISSING_REST_SERVER: "add the REST server{} to the build, or use camel-platform-http",
    _K.MISSING_CONNECTION_FACTORY: "declare a ConnectionFactory for the broker as a bean",
    _K.MISSING_TRANSACTION_MANAGER: "declare a PlatformTransactionManager as a bean",
    _K.UNRESOLVED_INJECTION: "make the class{} a bean, in a package that the application scans",
    _K.STATIC_URI: "use toD, which evaluates the expression for each message",
    _K.MISSING_BRIDGE: (
        "set bridgeEndpoint=true, or remove the headers CamelHttp* before this step"
    ),
    _K.WRONG_ARGUMENTS: "pass arguments of the types that the bean's method takes",
    _K.UNKNOWN_MEMBER: (
        "replace the property{} with one that the value has, or keep the earlier body"
    ),
    _K.MISSING_VALUE: "set the value{} before this step",
    _K.NULL_VALUE: "set the value{} before this line, or test it for null",
    _K.JSON_MAPPING: "make the class{} match the JSON's fields and their types",
    _K.XML_MAPPING: "make the class's JAXB annotations match the XML",
    _K.CSV_MAPPING: "make the separator, the fields and the header setting match the text",
    _K.SQL_PARAMETER: (
        "give the parameter{} a value, in a header or a key of the body with its name"
    ),
    _K.SQL_ERROR: "correct the statement or its parameters as the database's message says",
    _K.FILE_OPERATION: "correct the file's name, its folder or the permissions",
    _K.ENDLESS_ROUTE: "end the loop in which a route or a handler calls itself",
    _K.UNCAUGHT_EXCEPTION: (
        "handle the exception{} with onException and handled(true), or avoid it"
    ),
    _K.NO_ROUTES: "put the routes where Camel looks for them, and let them start automatically",
    _K.COMPILE_ERROR: "correct the code; if a package or a class{} is missing, add its dependency",
    _K.UNRESOLVED_DEPENDENCY: (
        "correct the name or the version of the artifact{}, or import its BOM"
    ),
}
