"""Rules about the suppressions, the levels and the baseline that a project has for kit."""

from collections.abc import Iterator

from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.validation.baseline import STALE_BASELINE
from kit.validation.report import ChangeKind, Level
from kit.validation.rule import Finding, all_rules, declare, nearest, quoted, rule
from kit.validation.suppression import named_rules, unknown_keys


@rule("unknown-rule", Level.WARNING)
def unknown_rule(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A suppression comment or the config names a rule that kit doesn't have, so it has no effect.

    A key of the config that begins with `validate.` and means nothing is reported too.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: direct:audit  # kit: ignore[no-consumers]
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: direct:audit  # kit: ignore[no-consumer]
    ```
    """
    known = {*all_rules(), *(kind.value for kind in ChangeKind)}
    for name in named_rules(semantics):
        if name.value not in known:
            message = f"kit has no rule {quoted(name.value)}"
            yield Finding(name, message, nearest(name.value, known), subject=name.value)

    for key in unknown_keys(semantics.application.config):
        advice = "use validate.ignore, validate.exclude or validate.level.RULE"
        yield Finding(key, f"kit has no setting {quoted(key.value)}", advice, subject=key.value)


declare(
    STALE_BASELINE,
    Level.WARNING,
    """The baseline has an entry for a finding that is gone, so it would excuse the mistake again.

    It is reported in the entry's file, or in the baseline if that file no longer exists.
    `kit validate --write-baseline` removes the entry, but it also records every new finding.

    ```yaml
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    ```json wrong file=.camel-kit/baseline.json
    {"version": 2, "findings": [
      {"file": "routes.camel.yaml", "rule": "unknown-option", "lineHash": "52:6b1f0c9a77e2"}]}
    ```
    ```json right file=.camel-kit/baseline.json
    {"version": 2, "findings": []}
    ```
    """,
)
