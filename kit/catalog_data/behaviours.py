"""Where Camel's runtime differs between releases in ways that no artifact describes.

This is the only module that names a release of Camel 4. Other code asks, for example,
`catalog.release in behaviours.STRICT_DURATIONS`. The judge in checks/ shows what a release does.
"""

from kit.record import Record

Release = tuple[int, ...]


class Releases(Record, frozen=True):
    """The releases that have a behaviour: from `since`, and up to but without `before`."""

    since: Release = ()
    before: Release | None = None
    shown_by: str = ""
    """The Camel class that shows the behaviour, where one is known."""

    def __contains__(self, release: Release) -> bool:
        return self.since <= release and (self.before is None or release < self.before)


FIRST_UNCOMPARED = (4, 23)
"""The first release that kit's Simple parser has not been compared with.

Raise it once checks/languages passes on that release. That can only switch checks on.
"""

# Simple

SIMPLE_COMPARED = Releases(before=FIRST_UNCOMPARED, shown_by="SimplePredicateParser")
"""kit reports the limits of Camel's parser, such as braces in quotes. Later ones may lift them."""

SIMPLE_LATER_FUNCTIONS = Releases(since=(4, 1), shown_by="SimpleFunctionExpression")
"""Simple has more functions than in 4.0, although the early catalogs don't list them."""

SIMPLE_OPERATORS_NEED_SPACES = Releases(since=(4, 14), shown_by="SimpleTokenizer")
SIMPLE_NEGATED_AFFIXES = Releases(since=(4, 15), shown_by="SimpleTokenizer")
"""The operators `!startsWith` and `!endsWith` exist."""

SIMPLE_CONDITIONALS = Releases(since=(4, 18), shown_by="SimpleInitBlockTokenizer")
"""Ternaries, `?:`, chains and `$init{` blocks exist."""

SIMPLE_CUSTOM_FUNCTIONS = Releases(since=(4, 18), shown_by="DefaultSimpleFunctionRegistry")
SIMPLE_SPACED_OPERATORS_DEPRECATED = Releases(since=(4, 18), shown_by="BinaryOperatorType")
SIMPLE_TYPE_PREFIXES = Releases(since=(4, 19), shown_by="SimpleFunctionExpression")
"""A prefix such as `int:` converts the result of a function."""

SIMPLE_STRICT_LOGICAL_OPERATORS = Releases((4, 22), FIRST_UNCOMPARED, "SimplePredicateParser")
"""`&&` and `||` refuse a bare value, and can't be part of a ternary's condition."""

SIMPLE_FREE_PREDICATES = Releases(since=(4, 23))
"""`!${...}`, `equals`, `hostName` and a whole predicate between the braces are accepted."""

# The DSLs

YAML_DASHED_KEYS_DEPRECATED = Releases(since=(4, 3))
YAML_DASHED_KEYS_REMOVED = Releases(since=(4, 13), shown_by="YamlDeserializerBase")
YAML_STEPS_TAKE_INHERIT_ERROR_HANDLER = Releases(before=(4, 10), shown_by="ModelDeserializers")
"""Every step accepts this option, although the schemas from 4.3 on leave it out."""

YAML_NESTED_PARAMETERS = Releases(since=(4, 15), shown_by="YamlDeserializerSupport")
"""A value under `parameters` can be a map."""

YAML_MAPS_SPREAD_OVER_ANY_URI = Releases(since=(4, 22), shown_by="YamlSupport")
"""Such a map becomes query options even if `uri` is more than a bare scheme."""

YAML_PARAMETERS_UNESCAPED = Releases(before=(4, 23), shown_by="YamlSupport")
"""The loader joins parameters as they are, so a `&` in a value starts another option."""

XML_IO_NAMESPACE = Releases(since=(4, 1), shown_by="XmlRoutesBuilderLoader")
XML_DROPS_KAMELET_IN_ROUTE = Releases((4, 14), (4, 22), "ModelParser")
"""The parser takes a `<kamelet>` step for the route's flag of the same name."""

XML_REFUSES_LATE_PREDICATE = Releases(since=(4, 22), shown_by="BasicOutputExpressionNode")
"""A `when` refuses a second predicate once it has steps."""

JAVA_VALIDATE_ABSORBS_END = Releases(before=(4, 15), shown_by="ProcessorDefinition")
"""An `end()` after `validate()` closes that step, and not the block around it."""

JAVA_BRANCHES_ARE_DEFINITIONS = Releases(before=(4, 10), shown_by="WhenDefinition")
"""The parent of a step in a `when`, `otherwise` or `onFallback` is that branch, not its owner."""

JAVA_END_CHOICE_LEAVES = (
    Releases(before=(4, 10, 4), shown_by="ProcessorDefinition"),
    Releases((4, 11), (4, 12), "ProcessorDefinition"),
)
"""`endChoice()` leaves a nested choice for the outer one. Other releases stay in the inner one."""

JAVA_ONE_OTHERWISE = Releases(since=(4, 12), shown_by="ChoiceDefinition")
"""A second `otherwise()` is refused. Earlier it replaces the first."""

JAVA_ONE_ROUTE_ID = Releases(since=(4, 6), shown_by="RouteDefinition")
JAVA_ONE_TARGET_PER_VERB = Releases(since=(4, 9), shown_by="VerbDefinition")

SCRIPT_NEEDS_TEXT = Releases(since=(4, 22), shown_by="ScriptReifier")
"""`script` refuses a language that has no text, such as `method`."""

STEP_IDS_UNIQUE_WITHIN_A_ROUTE = Releases(since=(4, 18), shown_by="RouteDefinitionHelper")
"""Earlier releases only compare the ids of one route's steps with those of other routes."""

# Options and properties

STRICT_DURATIONS = Releases(since=(4, 23), shown_by="TimeUtils")
"""A duration such as `60darn` is refused. Earlier releases drop what they don't understand."""

LANGUAGES_LACK_EXPRESSION_SETTERS = Releases((4, 4), shown_by="SingleInputTypedLanguageSupport")
"""Properties can't set on a language the options that belong to a single expression."""

JMS_DROPS_CAMEL_HEADERS = Releases(since=(4, 9), shown_by="JmsHeaderFilterStrategy")
"""A header whose name starts with `Camel` is neither sent nor received."""

POLLED_FILES_ARE_LIMITED_FIRST = Releases(since=(4, 13), shown_by="GenericFilePollingConsumer")
"""`poll` and `pollEnrich` take the first file that they find, before any sorting."""

STUB_IGNORES_UNKNOWN_PROPERTIES = Releases(since=(4, 19), shown_by="BaseMainSupport")
OPENAPI_NEEDS_ROUTE_WITHOUT_ID = Releases((4, 22), shown_by="DefaultRestOpenapiProcessorStrategy")
"""An operation that has no `operationId` needs a route too."""

SPRING_BOOT_READS_MAIN_KEYS = Releases(since=(4, 5), shown_by="CamelConfigurationProperties")
SPRING_BOOT_DROPS_OWN_KEYS = Releases(since=(4, 13), shown_by="CamelConfigurationProperties")
"""`camel.springboot.*` is ignored, and only `camel.main.*` is read."""

SPRING_BOOT_IGNORES_UNKNOWN_KEYS = Releases(before=(4, 23))

QUARKUS_REMOVES_IDENTIFIED_BEANS = Releases(before=(4, 14), shown_by="CamelProcessor")
"""Quarkus removes a bean that has `@Identifier`, but not `@Named`, if nothing injects it."""

# Artifacts and builds

CATALOG_MARKS_REMOTE_COMPONENTS = Releases(since=(4, 4), shown_by="ComponentModel")
JBANG_HAS_EXAMPLES = Releases(since=(4, 21))
SPRING_BOOT_4 = Releases(since=(4, 19))
"""Camel is built on Spring Boot 4 and JUnit 6. Its starters are meant for Java 21."""

QUARKUS_PLATFORMS_WITH_JUNIT_6 = Releases(since=(3, 31))
"""These are releases of the Quarkus platform, not of Camel."""
