"""The `citrus://` resources, for the project's Citrus version."""

from msgspec import json

from kit.catalog_data.citrus.entries import XML_SCHEMA, YAML_SCHEMA, Family
from kit.errors import UsageError
from kit.project.project import Project
from kit.tools.citrus.catalog import catalog_of, look_up
from kit.tools.registry import Server
from kit.tools.resources import resource
from kit.tools.results import NoAnswerError

_CONVENTIONS = (
    "Citrus finds YAML tests by their names, which end in .citrus.yaml, .citrus.it.yaml,"
    " .citrus.test.yaml, .citrus-it.yaml or .citrus-test.yaml.",
    "Settings that all tests share belong in citrus-application.properties.",
    "A value that a test uses twice is best declared under 'variables' and written as ${name}.",
    "A long message body reads better from a file, through 'body.resource.file'.",
    "The actions under 'finally' also run after a failure, which suits cleaning up.",
    "'waitFor' and 'repeatOnError' wait for a condition, and so are steadier than 'sleep'.",
    "Variables are resolved in text only: a number or a boolean must be written out.",
)


@resource("citrus://schema/dsl/yaml", server=Server.CITRUS)
def citrus_dsl_yaml_schema(project: Project) -> str:
    """The JSON Schema of YAML tests, about 400 KB."""
    return catalog_of(project).document(YAML_SCHEMA).decode()


@resource("citrus://schema/dsl/xml", server=Server.CITRUS, mime_type="application/xml")
def citrus_dsl_xml_schema(project: Project) -> str:
    """The XSD of XML tests."""
    return catalog_of(project).document(XML_SCHEMA).decode()


@resource("citrus://schema/action/{name}", server=Server.CITRUS)
def citrus_action_schema(project: Project, name: str) -> str:
    """The JSON Schema of a test action or container."""
    return _schema(project, Family.ACTION, name)


@resource("citrus://schema/endpoint/{name}", server=Server.CITRUS)
def citrus_endpoint_schema(project: Project, name: str) -> str:
    """The JSON Schema of an endpoint."""
    return _schema(project, Family.ENDPOINT, name)


@resource("citrus://docs/best-practices", server=Server.CITRUS)
def citrus_docs_best_practices(project: Project) -> str:
    """kit's own advice on writing Citrus tests, for any version."""
    return json.encode(_CONVENTIONS).decode()


def _schema(project: Project, family: Family, name: str) -> str:
    catalog = catalog_of(project)
    try:
        return catalog.schema(family, look_up(catalog, family, name)).decode()
    except NoAnswerError as error:
        near = ", ".join(error.result.candidates)
        hint = f" (did you mean {near}?)" if near else ""
        raise UsageError(f"{error.result.reason}{hint}") from None
