"""Reads an application and binds its routes to the catalog, both at once."""

from collections.abc import Sequence

from kit.catalog_data.catalog import Catalog
from kit.maven.repositories import Repositories
from kit.project.application import PROPERTY_KINDS, Application
from kit.validation.context import Context
from kit.validation.inputs.contents import Input, joined, parse_in_batches
from kit.validation.subjects.whole_application import WholeApplication, whole_application


def bound_context(
    application: Application,
    inputs: list[Input],
    catalog: Catalog,
    repositories: Repositories,
    neighbours: Sequence[Application],
) -> Context:
    """Only parsing can be left to other cores, so this one binds what they have parsed so far."""
    properties = [each for each in inputs if each.kind in PROPERTY_KINDS]
    batches = list(parse_in_batches(properties, catalog))
    context = Context(application, joined(inputs, batches), catalog, repositories, neighbours)

    whole = WholeApplication(context)
    routes = [each for each in inputs if each.kind not in PROPERTY_KINDS]
    for batch in parse_in_batches(routes, catalog):
        batches.append(batch)
        whole.add(batch.files)

    # If a bean has turned up under a name that is used as a scheme, all is bound again.
    if context.complete(joined(inputs, batches)):
        context.keep(whole_application, whole)
    return context
