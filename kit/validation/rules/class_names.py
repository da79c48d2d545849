"""Rules about the class names of beans, exceptions and conversions."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Option
from kit.routes.walk import Expression, Visit
from kit.semantics.java_classes import class_name
from kit.semantics.model import Semantics
from kit.semantics.resources import Resources
from kit.semantics.route_loading import is_loaded_by_spring
from kit.semantics.setting import Place, Setting
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.spring_xml import spring_beans
from kit.semantics.step_content import has_script
from kit.semantics.whole_application import BoundFile, WholeApplication
from kit.sources.text import Text
from kit.validation.missing_classes import SIMPLE_TYPES, class_findings
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

# The option of each step that names a class. `exception` has it as its text.
_CLASS_OPTIONS = {
    **dict.fromkeys(("beanFactory", "templateBean"), "type"),
    **dict.fromkeys(("convertBodyTo", "convertHeaderTo", "convertVariableTo"), "type"),
    **dict.fromkeys(("bean", "method"), "beanType"),
    "throwException": "exceptionType",
    "json": "unmarshalType",
}

_FULL_NAME = r"(?:[a-z]\w*\.){2,}[A-Z][\w$]*"
_CLASS_SUFFIXES = ("Class", "Classes", "ClassName", "erializer", "entityType", "partitioner")
# Camel or the client fails on these options if the class is missing.
_LOADED = ("beanName", "ref", "outputClass", "mainListenerClasses", "configurationClasses")
_SCANNED_PACKAGES = ("mapperPackageName", "bindingPackageScan")
_LOADED_FROM_URI = ("Serializer", "Deserializer", "partitioner")


@rule("missing-class", Level.ERROR, only=[*_CLASS_OPTIONS, "exception"])
def missing_class(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A class name has no package, or the class is not in the named package.

    Without a package, Camel knows only `String`, the primitive types and their wrappers. A nested
    class is written `Outer$Inner`. kit checks steps, beans, Simple, and options such as
    `valueSerializer`. It is an error if
    [nothing else can supply the class](validating.md#what-is-missing). Otherwise it is a warning
    if the package is your own, if a class with a similar name exists, or if the
    project has no build and no source file for the class.

    ```yaml wrong
    - onException:
        exception: [IOException]
        handled: {constant: true}
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    ```yaml right
    - onException:
        exception: [java.io.IOException]
        handled: {constant: true}
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    """
    step = visit.step
    given = step.value if step.name == "exception" else step.options.get(_CLASS_OPTIONS[step.name])
    # Java's compiler checks class literals, and a script's type is only a hint.
    if given is None or visit.file.is_compiled or has_script(step):
        return

    if step.name == "exception" and "," in given.value and "{" not in given.value:
        message, advice = f"there is no class {quoted(given.value)}", "list each one separately"
        yield Finding(given, message, advice, subject="exception")
    else:
        # Camel doesn't load the type that a builder makes, and a Kamelet lists its own libraries.
        is_loaded = not ({"builderClass", "factoryBean"} & set(step.options))
        yield from class_findings(
            class_name(given), semantics, is_loaded and not visit.file.resource_kind
        )


@also("missing-class")
def missing_class_of_spring_bean(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for name in spring_beans(file.file, semantics.application.workspace).classes:
        # Spring also takes a dot before the name of a nested class.
        if re.fullmatch(_FULL_NAME, name.value):
            yield from class_findings(name, semantics, is_loaded_by_spring(file.file, semantics))


@also("missing-class", only=["simple"])
def missing_result_type(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    visit = expression.visit
    given = visit.step.options.get("resultType") if visit.step.name == "simple" else None
    if given and not visit.file.is_compiled:
        yield from class_findings(class_name(given), semantics)


@also("missing-class", when=lambda option: option.type == "object" and option.kind != "element")
def missing_class_in_option(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    if setting.value.value.startswith("#class:") and setting.at is setting.value:
        yield from class_findings(class_name(setting.value), semantics)


@also("missing-class")
def missing_class_in_properties(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    for each in whole.properties:
        if each.entry.value.value.startswith("#class:") and not each.setting:
            yield from class_findings(class_name(each.entry.value), semantics)


def _can_name_class(option: Option) -> bool:
    is_class = option.java_type.startswith("java.lang.Class")
    return is_class or option.name.endswith(_CLASS_SUFFIXES) or option.name in _LOADED


@also("missing-class", when=_can_name_class)
def missing_class_by_name(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    option, value = setting.option, setting.value
    is_bean = option.name in ("ref", "beanName")
    if is_bean and setting.owner.name not in ("bean", "method", "class"):
        return
    if (setting.place is Place.STEP and not is_bean) or value.value in semantics.bean_types:
        return

    is_in_uri = setting.place in (Place.QUERY, Place.PARAMETERS)
    is_loaded = option.name.endswith(_LOADED_FROM_URI) or "java.lang.Class" in option.java_type
    is_needed = option.name in _LOADED or (is_in_uri and is_loaded)
    for found in re.finditer(rf"(?:^|,)\s*({_FULL_NAME})(?=\s*(?:,|$))", value.value):
        at = value.part(*found.span(1)) if setting.at is value else setting.at.becomes(found[1])
        yield from class_findings(at, semantics, is_needed)


@also("missing-class", when=lambda option: option.name in _SCANNED_PACKAGES)
def missing_package(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A scan of a package that doesn't exist finds nothing, and reports nothing."""
    has_files = semantics.resources.has_files
    for package in re.findall(r"(?:^|,)\s*((?:\w+\.){3,}\w+)(?=\s*(?:,|$))", setting.value.value):
        folder = f"src/*/*/{package.replace('.', '/')}"
        if has_files(folder) or not has_files(folder.rpartition("/")[0]) or semantics.is_snippet:
            continue
        # Code that imports from the package shows that a library or the build supplies it.
        is_used = semantics.facts.names_in_code(package.rpartition(".")[2])
        if not is_used and not any(Resources(it).has_files(folder) for it in semantics.modules()):
            message = f"the application has no package {quoted(package)}, so the scan finds nothing"
            yield Finding(setting.at, message, level=Level.WARNING, subject=package)


@also("missing-class", only=SIMPLE_LANGUAGES)
def missing_class_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text = expression.text
    if not re.search(r"As\(|type:| !?is ", text.value):
        return

    simple = simple_of(expression, semantics)
    places = [
        (each.argument_start, each.argument)
        for each in simple.functions
        if each.name == "type" or each.name.endswith("As")
    ]
    places += [
        (each.literal_start, each.literal or "")
        for each in simple.comparisons
        if each.operator in ("is", "!is")
    ]
    for start, written in places:
        if found := re.match(rf"(?:[\w-]+,\s*)?({_FULL_NAME})", written):
            yield from class_findings(text.part(start).part(*found.span(1)), semantics)
        elif found := re.match(r"(?:[\w-]+,\s*)?([A-Z]\w+)(?:\)|$)", written):
            at = text.part(start).part(*found.span(1))
            if found[1] != "Object":
                yield from _without_package(at, semantics)


def _without_package(name: Text, semantics: Semantics) -> Iterator[Finding]:
    own = semantics.facts_for(name).classes_named(name.value)
    if own and all("." in each for each in own) and name.value not in SIMPLE_TYPES:
        message = f"there is no class {quoted(name.value)}, because Simple needs its package"
        yield Finding(name, message, own[0], subject=name.value)
    elif not own:
        yield from (it for it in class_findings(name, semantics) if it.suggestion)
