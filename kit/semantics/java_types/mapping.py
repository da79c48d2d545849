"""Finds what keeps Jackson, with no settings, from writing or reading a class of the project."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.catalog_data.body_types import EXCHANGE, GENERIC_FILE
from kit.class_path.java_type import JavaType
from kit.class_path.model import Access, Annotation, Field, JavaClass, Method, Parameter
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.sources.text import Text

_MAX_CLASSES = 40
_GETTER = re.compile(r"(?:get|is)([A-Z].*)")
_SETTER = re.compile(r"set([A-Z].*)")
_PLAIN = (Family.TEXT, Family.SCALAR)
_HARMLESS = frozenset(
    {"JsonProperty", "JsonFormat", "JsonInclude", "JsonAlias", "JsonPropertyOrder"}
)
_WITH_ARGUMENTS = frozenset({"AllArgsConstructor", "Builder", "Value"})
_TIME_CLASSES = re.compile(r"java\.time\.(Instant|Duration|(Local|Offset|Zoned)\w+)")


class Obstacle(NamedTuple):
    message: str
    advice: str
    class_name: str
    is_certain: bool
    member: str = ""
    """The field that is at fault, `<init>`, or an annotation of the class, like `@CsvRecord`."""

    needs_time_module: bool = False
    property: str = ""
    """The property of the outermost class, if every message that has a value for it fails."""


class Property(NamedTuple):
    name: str
    type: JavaType
    is_filled: bool = False
    """The project's code gives it a value."""


def annotation_on(holder: JavaClass | Field | Method | Parameter, *names: str) -> Annotation | None:
    return next((it for it in holder.annotations if it.type.rpartition(".")[2] in names), None)


def places_of(obstacle: Obstacle, types: TypeSystem) -> tuple[tuple[Text, str], ...]:
    """Returns the declaration that is at fault, as a related place."""
    from kit.semantics.java_types.sources import declared_at

    at = declared_at(obstacle.class_name, obstacle.member, types.semantics)
    return ((at, "it is declared here"),) if at else ()


def _marks(*holders: JavaClass | Field | Method) -> set[str]:
    annotations: list[Annotation] = [it for each in holders for it in each.annotations]
    for each in holders:
        if isinstance(each, Method):
            annotations += (it for parameter in each.parameters for it in parameter.annotations)
    return {each.type.rpartition(".")[2] for each in annotations}


def _members_of(classes: list[JavaClass]) -> list[Field | Method]:
    fields = (field for each in classes for field in each.fields)
    return [*fields, *(method for each in classes for method in each.methods)]


def _is_customised(marks: set[str]) -> bool:
    return any(it.startswith(("Json", "Jackson")) and it not in _HARMLESS for it in marks)


def _lineage(name: str, types: TypeSystem) -> list[JavaClass]:
    """Returns the class and its supertypes, or nothing unless Jackson's defaults apply to it."""
    if types.family(name) is not Family.OBJECT or not types.source_class(name):
        return []
    classes = [each for each in types.hierarchy(name).classes if not each.name.startswith("java.")]
    marks = _marks(*classes) - {"JsonIgnoreProperties"}
    members = _marks(*_members_of(classes))
    is_own_way = {"JsonValue", "JsonAnyGetter", "JsonAnySetter", "JsonUnwrapped"} & members
    return [] if _is_customised(marks) or is_own_way else classes


def _is_record(declared: JavaClass) -> bool:
    return declared.superclass == "java.lang.Record"


def properties_of(name: str, types: TypeSystem) -> list[Property] | None:
    """Returns the properties that Jackson maps in its usual way, or None if that is unknown."""
    lineage = _lineage(name, types)
    facts = types.facts
    found: dict[str, Property] = {}
    customised = set()
    for owner in lineage:
        for field, member in _accessors(owner):
            if _is_customised(_marks(member)):
                customised.add(field)
            is_visible = Access.PUBLIC in member.access and Access.TRANSIENT not in member.access
            if is_visible or isinstance(member, Method) or "JsonProperty" in _marks(member):
                is_final = isinstance(member, Field) and Access.FINAL in member.access
                setter = f"set{field[:1].upper()}{field[1:]}"
                is_filled = _is_record(owner) or is_final or facts.calls(setter)
                found.setdefault(field, Property(field, types.type_of(member, owner), is_filled))
    return [each for each in found.values() if each.name not in customised] if lineage else None


def _read_properties(name: str, types: TypeSystem) -> list[Property]:
    """Leaves out each property that a setter or a creator takes in a form of its own."""
    lineage = _lineage(name, types)
    methods = [(method, owner) for owner in lineage for method in owner.methods]

    def takes(method: Method, owner: JavaClass, wanted: JavaType) -> bool:
        taken = (types.type_of(each, owner).name for each in method.parameters)
        return wanted.name in taken and not _is_customised(_marks(method) - {"JsonCreator"})

    def is_read(each: Property) -> bool:
        setter = f"set{each.name.lower()}"
        takers = (it for it in methods if it[0].name.lower() == setter or _is_creator(it[0]))
        return all(takes(method, owner, each.type) for method, owner in takers)

    return list(filter(is_read, properties_of(name, types) or ()))


def _is_creator(method: Method) -> bool:
    return annotation_on(method, "JsonCreator") is not None


def may_be_read_from_array(name: str, types: TypeSystem) -> bool:
    """Whether a class has a shape of its own, or a creator that can take the whole array."""
    lineage = _lineage(name, types)
    creators = (it for each in lineage for it in each.methods if _is_creator(it))
    return "JsonFormat" in _marks(*lineage) or any(len(it.parameters) == 1 for it in creators)


def _accessors(owner: JavaClass) -> Iterator[tuple[str, Field | Method]]:
    """Yields each field and each getter, with the name of its property."""
    yield from ((each.name, each) for each in owner.fields if Access.STATIC not in each.access)
    if _is_record(owner):
        components = owner.methods[-1].parameters if owner.methods[-1].name == "<init>" else ()
        for each in components:
            yield (
                each.name or "",
                Field("", each.type, Access.PUBLIC, None, each.annotations, each.full_type),
            )

    for method in owner.methods:
        getter = _GETTER.fullmatch(method.name)
        is_open = Access.PUBLIC in method.access or Access.INTERFACE in owner.access
        is_misnamed = method.name.startswith("is") and not method.return_type.lower().endswith(
            "boolean"
        )
        is_plain = not (method.parameters or Access.STATIC in method.access or is_misnamed)
        if getter and is_open and is_plain:
            yield getter[1][0].lower() + getter[1][1:], method


def _reached(
    start: JavaType, types: TypeSystem, is_reading: bool = False
) -> Iterator[tuple[JavaType, str, bool]]:
    """Yields each type in an object graph, with its holder, and whether it is surely there."""
    pending, seen = [(start, "", True)], set[JavaType]()
    for java_type, holder, is_sure in pending:
        java_type = JavaType(
            java_type.name.removesuffix("[]"), java_type.arguments, False, java_type.entries
        )
        yield java_type, holder, is_sure
        if java_type in seen or len(seen) > _MAX_CLASSES:
            continue
        seen.add(java_type)

        if types.family(java_type.name) in (Family.MAP, Family.COLLECTION):
            pending += ((each, holder, is_sure) for each in java_type.arguments[-1:])
            pending += ((each, f"the key '{key}'", is_sure) for key, each in java_type.entries)
        properties = _read_properties if is_reading else properties_of
        for each in properties(java_type.name, types) or ():
            where = f"{java_type.simple_name}.{each.name}"
            is_time = _TIME_CLASSES.fullmatch(each.type.name) is not None
            is_filled = each.is_filled or (is_time and _is_initialised(java_type, each.name, types))
            pending.append((each.type, where, is_sure and is_filled))


def _is_initialised(owner: JavaType, name: str, types: TypeSystem) -> bool:
    """Whether a field gets a value where it is declared, or in a constructor that is used."""
    from kit.routes.java_code.functions import is_initialised
    from kit.semantics.java_types.sources import class_scope

    scope = class_scope(owner.name, types.semantics)
    return scope is not None and is_initialised(name, scope)


def _time_obstacle(java_type: JavaType, holder: str, verb: str, is_certain: bool) -> Obstacle:
    what = f"the {java_type.simple_name} in {holder}" if holder else f"a {java_type.simple_name}"
    return Obstacle(
        f"Jackson can't {verb} {what}, because this data format has no JavaTimeModule",
        "add jackson-datatype-jsr310, and name its JavaTimeModule in 'moduleClassNames'",
        holder or java_type.name,
        is_certain,
        needs_time_module=True,
    )


def writing_obstacles(body: JavaType, types: TypeSystem) -> Iterator[Obstacle]:
    for java_type, holder, is_sure in _reached(body, types):
        name = java_type.name
        if _TIME_CLASSES.fullmatch(name):
            yield _time_obstacle(java_type, holder, "write", is_sure)
        elif name == "java.util.Optional":
            message = (
                f"Jackson can't write {f'the Optional in {holder}' if holder else 'an Optional'}"
            )
            is_certain = is_sure and _refuses_optionals(types)
            yield Obstacle(message, "unwrap it, or add Jdk8Module", holder or name, is_certain)
        elif name in (EXCHANGE, GENERIC_FILE):
            advice = (
                "group the bodies and not the exchanges" if name == EXCHANGE else "read it first"
            )
            message = f"Jackson can't write {described((java_type,))}"
            yield Obstacle(message, advice, name, is_sure)
        elif (lineage := _lineage(name, types)) and types.classes_of(java_type) == [name]:
            members = _members_of(lineage)
            is_marked = any(
                it.startswith(("Json", "Xml", "Jackson")) for it in _marks(*lineage, *members)
            )
            if not (is_marked or _is_record(lineage[0]) or properties_of(name, types)):
                message = f"Jackson can't write {name}, which has no getter and no public field"
                yield Obstacle(message, "add getters", name, is_sure)


def _refuses_optionals(types: TypeSystem) -> bool:
    """Before 2.19, Jackson writes whether an Optional is empty, in place of its value."""
    libraries = types.semantics.jars(types.in_tests).libraries.values()
    versions = (it.version for it in libraries if it.artifact == "jackson-databind")
    return any(re.match(r"2\.(?:19|[2-9]\d)\.", each) for each in versions)


def reading_obstacles(wanted: JavaType, types: TypeSystem) -> Iterator[Obstacle]:
    """A nested value only fails the messages that have it, so its obstacle is not certain."""
    own = {
        (f"{wanted.simple_name}.{each.name}", each.type.name): each.name
        for each in properties_of(wanted.name, types) or ()
    }
    for java_type, holder, _ in _reached(wanted, types, is_reading=True):
        name = java_type.name
        outermost = own.get((holder, name), "")
        if _TIME_CLASSES.fullmatch(name):
            yield _time_obstacle(java_type, holder, "read", False)._replace(property=outermost)
        elif (lineage := _lineage(name, types)) and (cause := _why_not_created(lineage[0], types)):
            # lombok.config can annotate a constructor, and a single argument can take a scalar.
            constructors = (it for it in lineage[0].methods if it.name == "<init>")
            is_plain = all(len(each.parameters) != 1 for each in constructors)
            fails = is_plain and not _marks(lineage[0]) & _WITH_ARGUMENTS
            advice = "use a static class with a constructor that has no parameters or @JsonCreator"
            message = f"Jackson can't create {name}: {cause}"
            obstacle = Obstacle(message, advice, name, fails and not holder, "<init>")
            yield obstacle._replace(property=outermost if fails else "")
        elif lineage and lineage[0].fields and _is_closed(lineage, types):
            message = f"Jackson can't fill {name}, which has no setter, getter or public field"
            yield Obstacle(message, "add getters and setters", name, not holder)


def _is_closed(lineage: list[JavaClass], types: TypeSystem) -> bool:
    members = _members_of(lineage)
    is_marked = any(it.startswith(("Json", "Xml", "Jackson")) for it in _marks(*lineage, *members))
    has_setter = any(_SETTER.fullmatch(each.name) for each in members)
    takes_scalar = any(it.name == "<init>" and it.parameters for it in lineage[0].methods)
    is_open = is_marked or has_setter or takes_scalar or _is_record(lineage[0])
    return not is_open and not properties_of(lineage[0].name, types)


def _why_not_created(declared: JavaClass, types: TypeSystem) -> str | None:
    marks = _marks(declared)
    makers = [it for it in declared.methods if it.name == "<init>" or Access.STATIC in it.access]
    if _is_record(declared) or {"JsonCreator", "JsonProperty", "ConstructorProperties"} & _marks(
        *makers
    ):
        return None
    if declared.is_abstract:
        return "it is abstract"
    outer = types.source_class(declared.name.rpartition("$")[0]) if "$" in declared.name else None
    if outer and Access.INTERFACE not in outer.access and Access.STATIC not in declared.access:
        return "it is an inner class that is not static"

    # Lombok's `Data` adds no constructor beside another one.
    has_other = marks & _WITH_ARGUMENTS and not marks & {
        "NoArgsConstructor",
        "RequiredArgsConstructor",
    }
    empty = [each for each in makers if each.name == "<init>" and not each.parameters]
    if len(empty) <= (1 if has_other and "Data" in marks else 0):
        return "it has no constructor without parameters"
    return None


def written_keys(body: JavaType, types: TypeSystem) -> list[str]:
    """Returns keys that Jackson writes for each object of a class with no annotations."""
    lineage = _lineage(body.name, types)
    if any(it.startswith(("Json", "Xml")) for it in _marks(*lineage, *_members_of(lineage))):
        return []
    return [each.name for each in properties_of(body.name, types) or ()]


def unknown_keys(keys: list[str], wanted: JavaType, types: TypeSystem) -> list[str]:
    """Returns the keys of a JSON object for which a class has no property."""
    lineage = _lineage(wanted.name, types)
    members = _members_of(lineage)
    marks = _marks(*lineage, *members)
    if not lineage or any(it.startswith(("Json", "Xml", "ConstructorProperties")) for it in marks):
        return []
    # A getter that computes a plain value gives Jackson nothing to fill.
    fields = {each.name.lower() for each in members if isinstance(each, Field)}
    is_made = _is_record(lineage[0]) or marks
    known = {
        each.name.lower()
        for each in properties_of(wanted.name, types) or ()
        if is_made or each.name.lower() in fields or types.family(each.type.name) not in _PLAIN
    }
    known |= {setter[1].lower() for each in members if (setter := _SETTER.fullmatch(each.name))}
    return [key for key in keys if key.lower() not in known]
