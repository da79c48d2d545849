"""Finds what keeps JAXB from reading or writing a class of the project."""

from collections.abc import Iterator

from kit.class_path.java_type import JavaType
from kit.class_path.model import Access, Field, JavaClass, Method
from kit.semantics.java_types.mapping import Obstacle, annotation_on
from kit.semantics.java_types.type_system import Family, TypeSystem

_MAX_CLASSES = 40
_BINDINGS = ("XmlElement", "XmlAttribute", "XmlValue", "XmlElementWrapper", "XmlElements")
_OWN_WAYS = ("XmlTransient", "XmlJavaTypeAdapter")


def root_name(root: JavaClass) -> str | None:
    """Returns the local name of the element that a class is the root of."""
    mark = annotation_on(root, "XmlRootElement")
    if mark is None:
        return None
    if (written := mark.values.get("name")) is not None:
        return str(written).strip('"') if str(written).startswith('"') else None
    simple = JavaType(root.name).simple_name
    return None if simple[1:2].isupper() else simple[:1].lower() + simple[1:]


def jaxb_obstacles(root: JavaClass, types: TypeSystem) -> Iterator[Obstacle]:
    """Checks a class and those that it holds. A package can have annotations for all of them."""
    if any(each.path.stem == "package-info" for each in types.semantics.application.files):
        return
    classes = [root]
    for owner in classes:
        factory = annotation_on(owner, "XmlType")
        is_special = annotation_on(owner, *_OWN_WAYS) or (
            factory and "factoryMethod" in factory.values
        )
        if is_special or owner.superclass not in ("java.lang.Object", "java.lang.Record"):
            continue

        name = owner.name
        if not owner.is_abstract and not any(
            it.name == "<init>" and not it.parameters for it in owner.methods
        ):
            message = f"JAXB can't map {name}, which has no constructor without parameters"
            yield Obstacle(message, "use a class that has one", name, owner is root)
            continue

        bound = []
        for field in owner.fields:
            if Access.STATIC not in field.access:
                is_bound, obstacle = _of_field(owner, field, types)
                yield from filter(None, [obstacle])
                bound += [types.type_of(field, owner)] if is_bound else []
        if owner is root and owner.fields and not bound and _has_no_binding(owner):
            message = f"JAXB maps nothing in {name}, which has no public field and no setter"
            yield Obstacle(message, "add @XmlAccessorType(XmlAccessType.FIELD)", name, False)

        held = (each.argument(0) if each.arguments else each for each in bound)
        own = (types.source_class(it.name) for it in held if types.family(it.name) is Family.OBJECT)
        classes += [it for it in own if it and it not in classes][: _MAX_CLASSES - len(classes)]


def _has_no_binding(owner: JavaClass) -> bool:
    is_bound = (it.name.startswith("set") or annotation_on(it, *_BINDINGS) for it in owner.methods)
    return not any(is_bound) and not any(annotation_on(each, *_OWN_WAYS) for each in owner.fields)


def _of_field(owner: JavaClass, field: Field, types: TypeSystem) -> tuple[bool, Obstacle | None]:
    """Returns whether the field or its accessors are mapped in the usual way."""
    stem = field.name[:1].upper() + field.name[1:]
    getters = [
        it for it in owner.methods if it.name in (f"get{stem}", f"is{stem}") and not it.parameters
    ]
    setters = [it for it in owner.methods if it.name == f"set{stem}" and len(it.parameters) == 1]
    members: list[Field | Method] = [field, *getters, *setters]
    if any(annotation_on(each, *_OWN_WAYS) for each in members):
        return False, None

    mark = annotation_on(owner, "XmlAccessorType")
    access = str(mark.values.get("value", "")).rpartition(".")[2] if mark else "PUBLIC_MEMBER"
    is_public = access == "PUBLIC_MEMBER"
    is_pair = bool(getters and setters) and all(Access.PUBLIC in it.access for it in members[1:])
    by_field = (
        annotation_on(field, *_BINDINGS)
        or access == "FIELD"
        or (is_public and Access.PUBLIC in field.access)
    )
    by_accessor = any(annotation_on(it, *_BINDINGS) for it in members[1:]) or (
        is_pair and (is_public or access == "PROPERTY")
    )

    # JAXB lets a public field and its accessors be, unless one of them is annotated.
    is_annotated = any(annotation_on(each, *_BINDINGS) for each in members)
    if (
        by_field
        and by_accessor
        and is_annotated
        and Access.PUBLIC not in field.access
        and not stem[1:2].isupper()
    ):
        message = (
            f"JAXB maps '{field.name}' of {owner.name} twice: as a field, and by its accessors"
        )
        advice = "annotate only the fields, and add @XmlAccessorType(XmlAccessType.FIELD)"
        return True, Obstacle(message, advice, owner.name, True, field.name)

    java_type = types.type_of(field, owner)
    if (by_field or by_accessor) and java_type.name.startswith("java.time."):
        message = f"JAXB leaves the {java_type.simple_name} in '{field.name}' of {owner.name} empty"
        return True, Obstacle(message, "add an @XmlJavaTypeAdapter", owner.name, False, field.name)
    return bool(by_field or by_accessor), None
