"""The rule that checks Citrus tests against the project's Citrus version."""

from collections.abc import Iterator

from kit.errors import TemporaryError, UnavailableError
from kit.semantics.model import Semantics
from kit.semantics.other_catalogs import citrus_catalog
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, rule, skipped

_OWN_ACTIONS = "META-INF/citrus/yaml/builder"


@rule("citrus-test", Level.ERROR)
def citrus_test(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A Citrus YAML test has an action, a key or a value that its Citrus version can't load.

    The version comes from the build's Citrus dependency, or else from `citrus.version` in
    `.camel-kit/config.properties`. If the version is unknown or its catalog is unavailable, the
    tests are unverified. Anything that Citrus loads but then ignores is a warning, such as the
    first of two actions in one list item.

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
    if not (tests := semantics.contents.citrus_tests):
        return

    from kit.validation.citrus_tests import CitrusTest

    try:
        catalog = semantics.once(citrus_catalog)
        grammar, version = catalog.grammar, catalog.version
    except TemporaryError:
        raise
    except UnavailableError as error:
        yield from (skipped(Text("", test, 1, 1, 1), str(error), "Citrus") for test in tests)
        return

    own_actions = set(semantics.resources.services(_OWN_ACTIONS))
    for test in tests:
        yield from CitrusTest(test, grammar, version, own_actions).findings()
