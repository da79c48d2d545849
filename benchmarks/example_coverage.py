"""The share of the catalog's entries that get an example, in each DSL.

Run it as `python -m benchmarks.example_coverage [VERSION...]`, after .ci/fetch-artifacts.
"""

import sys
from collections import Counter

from kit.catalog_data.entries import Kind
from kit.catalog_data.lookup import ROUTE_KINDS
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.routes.model import Dsl
from kit.tools.examples import example_in


def examples(version, dsl):
    """Returns each entry's example or None, by its kind and name.

    The EIPs are the models that Camel labels so, and all others that can be a step.
    """
    repositories = Repositories(offline=True)
    catalog = plain_catalog(version, repositories)
    steps = catalog.entry(Kind.MODEL, "route").options["outputs"].one_of
    return {
        (kind, it.name): example_in(Dsl(dsl), catalog.entry(kind, it.name), catalog, repositories)
        for kind in ROUTE_KINDS
        for it in catalog.summaries(kind)
        if kind is not Kind.MODEL or "eip" in it.label.split(",") or it.name in steps
    }


def main():
    for version in sys.argv[1:] or ("4.22.3", "4.14.9"):
        for dsl in Dsl:
            found = examples(version, dsl)
            totals = Counter(kind for kind, _ in found)
            shown = Counter(kind for (kind, _), each in found.items() if each)
            sources = Counter(each.source.value for each in found.values() if each)
            shares = (f"{kind} {shown[kind]}/{total}" for kind, total in totals.items())
            print(version, f"{dsl:5}", *shares, dict(sources), sep="  ")


if __name__ == "__main__":
    main()
