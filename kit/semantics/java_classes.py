"""Finds the class that a bean or an option names."""

from kit.catalog_data.entries import Entry, Kind
from kit.routes.model import Dsl
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.workspace.query_group import memoised

MADE_OTHERWISE = frozenset({"factoryMethod", "factoryBean", "builderClass", "scriptLanguage"})
"""The options of a bean that isn't made by its class's constructor."""


def class_name(given: Text) -> Text:
    """Returns `a.B` for `a.B`, `#class:a.B`, `#class:a.B('x')` and `#class:a.B#factory`."""
    name = given.part(len("#class:")) if given.value.startswith("#class:") else given
    return name.part(0, len(name.value.replace("(", "#").partition("#")[0]))


def class_of_bean(reference: str, semantics: Semantics) -> str | None:
    """Returns the exact class of a bean, or None if it could also be a subclass."""
    if reference.startswith("#class:"):
        return reference.removeprefix("#class:")
    return _declared_classes(semantics).get(reference.removeprefix("#").removeprefix("bean:"))


def declared_type(reference: str, semantics: Semantics) -> str | None:
    """Returns the type that Java code declares for a bean, which may be one of a subclass."""
    return _declared_types(semantics).get(reference.removeprefix("#").removeprefix("bean:"))


def catalog_bean(name: str, semantics: Semantics) -> Entry | None:
    is_camels = name.startswith("org.apache.camel.")
    bean = semantics.catalog.entry(Kind.BEAN, name.rpartition(".")[2]) if is_camels else None
    return bean if bean and bean.java_type == name else None


@memoised
def _declared_types(semantics: Semantics) -> dict[str, str | None]:
    """Returns None for a name that is declared with several types, or not in Java."""
    own = (bean for file in semantics.contents.files for bean in file.beans)
    types: dict[str, str | None] = {}
    for bean in (*semantics.beans.values(), *own):
        declared = bean.type if bean.name.source.path.suffix == ".java" else None
        name = bean.name.value
        types[name] = declared if types.get(name, declared) == declared else None
    return types


@memoised
def _declared_classes(semantics: Semantics) -> dict[str, str | None]:
    """Returns each bean's class, or None for a name that is declared in more than one way."""
    declared: list[tuple[str, str | None]] = []
    made_here = set()
    for visit in semantics.once(whole_application).named("beanFactory"):
        options = visit.step.options
        if "name" in options:
            is_plain = "type" in options and not MADE_OTHERWISE & set(options)
            made = options["type"].value.removeprefix("#class:") if is_plain else None
            declared.append((options["name"].value, made))
            made_here.add(options["name"].value)

    for file in semantics.contents.files:
        for bean in file.beans:
            # A method or a Spring factory may return a subclass of what it declares.
            is_class = bean.type and bean.type.rpartition(".")[2] == file.source.path.stem
            if is_class or file.dsl is Dsl.JAVA or bean.name.value not in made_here:
                declared.append((bean.name.value, bean.type if is_class else None))

    for entry in semantics.contents.properties:
        if entry.key.value.startswith("camel.beans."):
            name = entry.key.value.removeprefix("camel.beans.")
            made = entry.value.value.removeprefix("#class:").partition("(")[0]
            declared.append((name, None if "#" in made else made))

    classes: dict[str, str | None] = {}
    for name, made in declared:
        classes[name] = made if classes.get(name, made) == made else None
    return classes
