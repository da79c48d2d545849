"""Writes the YAML routes that serve an OpenAPI contract."""

from enum import StrEnum

from kit.errors import UsageError
from kit.plain_text import one_line
from kit.routes.openapi.document import Operation
from kit.routes.openapi.review import Contract, Remark, Severity
from kit.sources.yaml_scalars import scalar


class MissingOperation(StrEnum):
    FAIL = "fail"
    IGNORE = "ignore"
    MOCK = "mock"


def obstacles(contract: Contract, mode: MissingOperation) -> list[Remark]:
    """Returns the problems in the contract that would keep its routes from starting."""
    return [
        remark
        for remark in contract.remarks
        if remark.severity is Severity.ERROR
        or (mode is MissingOperation.FAIL and _leaves_no_route(remark))
    ]


def _leaves_no_route(remark: Remark) -> bool:
    is_whole_path = remark.location[:-1] == ("paths",)
    return remark.code == "UNROUTABLE_OPERATION_ID" or (
        remark.code == "EXTERNAL_REF" and is_whole_path
    )


def rest_block(specification: str, mode: MissingOperation) -> str:
    if not specification.strip() or not specification.isprintable() or "{{" in specification:
        raise UsageError("the contract's file name must be one line of text, without '{{'")
    return (
        "- rest:\n"
        "    openApi:\n"
        f"      specification: {scalar(specification)}\n"
        f"      missingOperation: {mode}\n"
    )


def contract_routes(contract: Contract, specification: str, mode: MissingOperation) -> str:
    stubs = (_stub(operation) for operation in contract.operations if operation.is_routable)
    return "\n".join([rest_block(specification, mode), *stubs])


def _stub(operation: Operation) -> str:
    # Camel would resolve placeholders in a description, and leaves a comment alone.
    summary = operation.definition.get("summary")
    heading = f"{operation.request}: {summary}" if summary else operation.request
    return f"""\
# {one_line(heading)[:120]}
- route:
    id: {scalar(operation.id)}
    from:
      uri: {scalar("direct:" + operation.id)}
      steps:
        - setHeader:
            name: CamelHttpResponseCode
            constant: "501"
        - setBody:
            constant: Not implemented
"""
