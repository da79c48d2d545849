"""Rules about the XML schemas that routes validate with, and the files that XML resources name."""

from collections.abc import Iterator

from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.libraries import Wanted
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_OWN_READERS = ("schemaFactory", "schemaLanguage", "resourceResolver", "resourceResolverFactory")


@rule("invalid-schema", Level.ERROR, only=["validator"])
def invalid_schema(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An XML schema is not well-formed, names a type that doesn't exist, or needs version 1.1.

    ```yaml
    - from: {uri: "direct:orders", steps: [to: "validator:order.xsd"]}
    ```
    ```xml wrong file=order.xsd
    <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
      <xs:element name="order" type="string"/>
    </xs:schema>
    ```
    ```xml right file=order.xsd
    <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
      <xs:element name="order" type="xs:string"/>
    </xs:schema>
    ```
    """
    from kit.semantics.xml_schemas import schema_error

    name = endpoint.value_of("resourceUri")
    if name is None or semantics.is_snippet or any(map(endpoint.value_of, _OWN_READERS)):
        return

    path = semantics.resources.find(name.value, semantics.in_tests(name))
    if path and (error := schema_error(semantics.application.workspace, path)):
        message = f"{quoted(path.name)} is invalid at {error}"
        yield Finding(name, message, subject=name.value)


@also("missing-resource", only=["validator", "xslt", "xslt-saxon"])
def missing_inclusion(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    from kit.semantics.xml_schemas import included_files

    name, resources = endpoint.value_of("resourceUri"), semantics.resources
    if name is None or any(map(endpoint.value_of, (*_OWN_READERS, "uriResolver"))):
        return
    in_tests, location = semantics.in_tests(name), name.value.removeprefix("classpath:")
    path = None if semantics.is_snippet or ":" in location else resources.find(location, in_tests)

    for each in included_files(semantics.application.workspace, path) if path else ():
        wanted = f"{location.rpartition('/')[0]}/{each}".lstrip("/")
        if resources.find(wanted, in_tests) or resources.find(each, in_tests):
            continue
        supplier = other_supplier(semantics, Wanted.RESOURCE, wanted, name)
        if not (supplier and supplier.is_found):
            message = f"{quoted(name.value)} includes {quoted(each)}, which doesn't exist"
            is_missing = is_ruled_out(supplier, is_own=True, is_near_miss=False)
            level = Level.ERROR if is_missing else Level.WARNING
            yield Finding(name, message + doubt(supplier, semantics), level=level, subject=each)
