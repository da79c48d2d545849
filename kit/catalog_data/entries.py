"""What a catalog says about one component, data format, language, model or group."""

from enum import StrEnum

from kit.record import Record


class Kind(StrEnum):
    COMPONENT = "component"
    DATA_FORMAT = "dataformat"
    LANGUAGE = "language"
    MODEL = "eip"
    OTHER = "other"
    PROPERTY_GROUP = "property-group"
    BEAN = "bean"
    APP_MODEL = "app-model"
    """The XML elements around routes, such as `camel`, `beans` and a bean's `property`."""


PACKAGED_KINDS = (Kind.COMPONENT, Kind.DATA_FORMAT, Kind.LANGUAGE, Kind.OTHER)
"""The kinds that each runtime packages in its own way, as starters or extensions."""


class Option(Record, frozen=True, gc=False):
    name: str
    kind: str = ""
    """The catalog's word: `path`, `parameter`, `property`, `attribute`, `element`, `value`..."""

    type: str = "string"
    java_type: str = "java.lang.String"
    required: bool = False
    default_value: str | None = None
    enum: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    group: str = ""
    deprecated: bool = False
    deprecation_note: str = ""
    secret: bool = False
    autowired: bool = False
    prefix: str = ""
    multi_value: bool = False
    as_predicate: bool = False
    support_file_reference: bool = False
    constant_name: str = ""
    description: str = ""
    security: str = ""
    """In newer catalogs: `secret`, `insecure:ssl`, `insecure:serialization` or `insecure:dev`."""

    insecure_value: str = ""
    """The value that is insecure. Where the catalog gives none, Camel takes it to be `true`."""

    example: str | None = None


class ApiMethod(Record, frozen=True):
    name: str
    overloads: tuple[tuple[str, ...], ...]
    """The argument names of each signature."""

    options: dict[str, Option]


class Api(Record, frozen=True):
    name: str
    aliases: tuple[tuple[str, str], ...]
    """A regular expression for a method's name, and Java's replacement that gives its alias."""

    methods: dict[str, ApiMethod]
    consumer_only: bool = False
    producer_only: bool = False


class Function(Record, frozen=True):
    """A function or an operator of Simple."""

    name: str
    display_name: str = ""
    group: str = ""
    java_type: str = ""
    ognl: bool = False
    deprecated: bool = False
    params: tuple[Option, ...] = ()
    examples: tuple[str, ...] = ()
    description: str = ""
    deprecation_note: str = ""
    operator_kind: str = ""
    operator_syntax: str = ""


class Entry(Record, frozen=True):
    kind: Kind
    name: str
    title: str = ""
    description: str = ""
    label: str = ""
    deprecated: bool = False
    deprecation_note: str = ""
    support_level: str = ""
    java_type: str = ""
    group_id: str = ""
    """This field and the next two name the dependency that provides it on the bound runtime."""

    artifact_id: str = ""
    version: str = ""
    options: dict[str, Option] = {}
    """The options, in the catalog's order. A component has its endpoints' options here."""

    # Components
    syntax: str = ""
    asynchronous: bool = False
    consumer_only: bool = False
    producer_only: bool = False
    lenient: bool = False
    remote: bool = False
    component_options: dict[str, Option] = {}
    headers: dict[str, Option] = {}
    apis: dict[str, Api] = {}

    # Data formats, languages and models
    model_name: str = ""
    aliases: tuple[str, ...] = ()
    takes_steps: bool = False
    functions: dict[str, Function] = {}
    operators: dict[str, Function] = {}
    exchange_properties: dict[str, Option] = {}

    # Further facts of components and beans
    alternative_schemes: tuple[str, ...] = ()
    interface_type: str = ""

    jvm_only: bool = False
    """Whether its Quarkus extension works on the JVM only, and not in a native executable."""

    is_custom: bool = False
    """Whether a library or the project describes this component, and the catalog doesn't."""


class Packaging(Record, frozen=True, array_like=True, gc=False):
    """The starter or extension that provides an entry. These fields replace the entry's own."""

    group_id: str
    artifact_id: str
    support_level: str
    jvm_only: bool = False


class Support(StrEnum):
    """How the bound runtime provides something that Camel has."""

    PROVIDED = "provided"
    """The entry's dependency is proven: Camel's own artifact, a starter or an extension."""

    NO_STARTER = "no-starter"
    """Spring Boot has no starter for it. Camel's own artifact works, and is the entry's."""

    NO_EXTENSION = "no-extension"
    """The Quarkus platform has no extension for it, so the catalog has no entry."""

    UNKNOWN = "unknown"
    """The runtime's list is unavailable. The entry's dependency is only the conventional name."""


class Provenance(Record, frozen=True):
    artifact: str
    sha256: str


class Kamelet(Record, frozen=True):
    name: str
    type: str = ""
    """`source`, `sink` or `action`."""

    title: str = ""
    description: str = ""
    support_level: str = ""
    deprecated: bool = False
    options: dict[str, Option] = {}
    """Its parameters. A required parameter that has a default value may be left out."""

    dependencies: tuple[str, ...] = ()


class Example(Record, frozen=True):
    """An example that Camel JBang lists."""

    name: str
    title: str = ""
    description: str = ""
    level: str = ""
    tags: tuple[str, ...] = ()
    bundled: bool = False
    requires_docker: bool = False
    files: tuple[str, ...] = ()
