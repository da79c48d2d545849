"""The real projects give no error but those that are known to be real."""

import json

from checks.assembled_jars import assembled, assembled_folder  # noqa: F401 (fixtures)
from checks.judge.driver import judge_files

# Real Camel refuses to load these files, which the second test shows.
UNLOADABLE = {
    "jbang-examples/pqc-secure-file-transfer/pqc-secure-file-transfer.yaml": "unreadable-file",
    "jbang-examples/smart-log-analyzer/ui-console/rest-api.camel.yaml": "unknown-key",
    "kamelets-examples/knative/timer-source.camel.yaml": "unknown-language",
}

# The judge lacks aws2-sts, so only the catalog shows that it has no `useSessionCredentials`.
BY_THE_CATALOG = {"kamelets/aws-sts-assume-role-action.kamelet.yaml": "unknown-option"}

# This passes a request on to `http` with its CamelHttpUri, which fails each call.
FAILING = {
    "jbang-examples/financial-doc-analyzer/financial-doc-analyzer.yaml": "missing-bridge-endpoint"
}

# Stale examples use these, which the Kamelets of 4.22 no longer have.
REMOVED_KAMELETS = {
    "aws-s3-cdc-source",
    "azure-storage-blob-cdc-source",
    "beer-source",
    "google-storage-cdc-source",
    "kafka-batch-not-secured-source",
    "kafka-not-secured-source",
}


def test_no_false_error(shared, kit, assembled):  # noqa: F811
    arguments = ["--format", "json", "--camel-version", "4.22.3"]
    report = json.loads(kit("validate", *arguments, cwd=shared / "projects").stdout)

    errors = [each for each in report["findings"] if each["level"] == "error"]
    gone = {each["subject"] for each in errors if each["rule"] == "unknown-kamelet"}
    assert gone == REMOVED_KAMELETS

    others = {each["file"]: each["rule"] for each in errors if each["rule"] != "unknown-kamelet"}
    assert others == UNLOADABLE | BY_THE_CATALOG | FAILING, errors
    assert report["summary"]["endpoints"] > 1000


def test_camel_confirms_the_errors(shared):
    projects = [{"a.camel.yaml": (shared / "projects" / name).read_text()} for name in UNLOADABLE]
    verdicts = judge_files(projects, "4.22.3")
    assert [each.phase in ("properties", "load") for each in verdicts] == [True] * len(UNLOADABLE)
    assert not any(each.accepted for each in verdicts)
