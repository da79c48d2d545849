"""Citrus tests, against the project's Citrus version."""

from collections.abc import Iterator

from kit.errors import UnavailableError
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_OWN_ACTIONS = "META-INF/citrus/yaml/builder"


@rule("citrus-test", Level.ERROR)
def citrus_test(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A Citrus YAML test has an action, a key or a value that its Citrus version can't load.

    The version is that of the build's Citrus dependency, else `citrus.version` in
    `.camel-kit/config.properties`. Without one, or without its catalog, the tests are unverified.
    What Citrus loads but then ignores, such as the first of two actions under one dash, is a
    warning.

    ```properties file=.camel-kit/config.properties
    citrus.version=5.0.0
    ```
    ```yaml wrong file=orders.citrus.it.yaml
    name: orders
    actions:
      - echo:
          mesage: "Starting"
    ```
    """
    tests = [it for it in semantics.contents.citrus_tests if it.path not in semantics.unreported]
    if not tests:
        return

    from kit.catalog_data.citrus.catalog import CitrusCatalog
    from kit.catalog_data.citrus.version import named_version, required
    from kit.validation.citrus_tests import CitrusTest

    try:
        version = required(named_version(semantics.application, semantics.repositories))
        catalog = CitrusCatalog.open(version, semantics.repositories)
        grammar = catalog.grammar
    except UnavailableError as error:
        counted = "this Citrus test is" if len(tests) == 1 else f"{len(tests)} Citrus tests are"
        first = min(tests, key=lambda test: test.path)
        message = f"{counted} not checked. {error}"
        yield Finding(Text("", first, 1, 1, 1), message, level=Level.UNVERIFIED, subject="Citrus")
        return

    semantics.provenance += catalog.provenance
    own_actions = set(semantics.resources.services(_OWN_ACTIONS))
    for test in tests:
        yield from CitrusTest(test, grammar, version, own_actions).problems()
