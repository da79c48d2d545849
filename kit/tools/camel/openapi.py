"""The tools for contract-first REST."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, json

from kit.features.scaffolds.contract_routes import (
    MissingOperation,
    contract_routes,
    obstacles,
    rest_block,
)
from kit.features.scaffolds.mock_data import MockFile, mock_files
from kit.record import Record
from kit.routes.openapi.review import Contract, Remark, Severity, review
from kit.sources.source import MAX_FILE_BYTES, Source
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import GeneratedFile, Limit, Lines, Offset, PagedResult, file_fields, page
from kit.tools.registry import Server, tool

Spec = Annotated[str, Meta(max_length=MAX_FILE_BYTES // 4)]

_MOCK_BYTES = 3_600

_WITHOUT_A_ROUTE = {
    MissingOperation.FAIL: "Camel refuses to start while an operation has no route.",
    MissingOperation.IGNORE: "Camel starts, and logs a warning that lists the operations with no "
    "route. It uses no mock data.",
    MissingOperation.MOCK: "For an operation with no route, Camel answers from the file under "
    "camel-mock/ on the class path that is named like the request's path. With no such file, "
    "POST, PUT, PATCH and DELETE echo the request, and GET gives the example of its 200 response.",
}


class Message(Record, frozen=True):
    code: str
    message: Quoted
    path: Quoted | None = None
    """A JSON Pointer."""


class ContractVerdict(PagedResult, frozen=True, kw_only=True):
    valid: bool
    errors: tuple[Message, ...]
    warnings: tuple[Message, ...]
    info: tuple[Message, ...]
    operation_count: int


@tool("camel_openapi_validate", server=Server.CAMEL, tags=("openapi", "validation"))
def openapi_validate(spec: Spec, offset: Offset = 0) -> ContractVerdict:
    """Validates OpenAPI 3.0 or 3.1 text, JSON or YAML, for Camel's contract-first REST DSL."""
    contract = _reviewed(spec)
    remarks = [remark for severity in Severity for remark in contract.of_severity(severity)]
    shown = page(remarks, offset=offset)
    errors, warnings, info = (
        _messages([remark for remark in shown.items if remark.severity is severity])
        for severity in Severity
    )

    status, reason = _status(contract, contract.of_severity(Severity.ERROR))
    return ContractVerdict(
        status=status,
        reason=reason,
        valid=status is Status.VERIFIED,
        errors=errors,
        warnings=warnings,
        info=info,
        operation_count=len(contract.operations),
        **shown.extent,
    )


class ContractScaffold(GeneratedFile, frozen=True, kw_only=True):
    yaml: Quoted | None = None
    operation_count: int
    spec_filename: Quoted
    missing_operation: MissingOperation
    api_title: Quoted
    errors: tuple[Message, ...] = ()
    unrouted: tuple[Quoted, ...] = ()
    """The operations whose id cannot be the name of a route."""


@tool("camel_openapi_scaffold", server=Server.CAMEL, tags=("openapi", "authoring"))
def openapi_scaffold(
    spec: Spec,
    spec_filename: str = "openapi.json",
    missing_operation: MissingOperation = MissingOperation.FAIL,
    limit: Lines | None = None,
    offset: Offset = 0,
) -> ContractScaffold:
    """Writes YAML routes that serve an OpenAPI contract, with a stub for each operation."""
    contract = _reviewed(spec)
    errors = obstacles(contract, missing_operation)
    status, reason = _status(contract, errors)
    unrouted = [each.request[:200] for each in contract.operations if not each.is_routable]

    fields: dict[str, Any] = {}
    if not errors:
        routes = contract_routes(contract, spec_filename, missing_operation)
        fields = file_fields("yaml", routes, limit, offset, budget=13_000)
    fields["reason"] = "; ".join(filter(None, (reason, fields.get("reason")))) or None

    return ContractScaffold(
        **fields,
        status=status,
        operation_count=len(contract.operations),
        spec_filename=spec_filename,
        missing_operation=missing_operation,
        api_title=contract.title[:200],
        errors=_messages(page(errors, budget=4_000).items),
        unrouted=page(unrouted, budget=2_000).items,
    )


class ProposedFile(Record, frozen=True):
    file_path: Quoted
    operation: Quoted
    content_type: str
    example_content: Quoted | None
    """Left out of a file that is too large for a result, unless there is a `limit`."""

    note: Quoted | None = None


class MockGuidance(PagedResult, frozen=True, kw_only=True):
    mode: MissingOperation
    mode_explanation: str
    configuration_yaml: Quoted
    directory_structure: Quoted | None = None
    mock_files: tuple[ProposedFile, ...]
    errors: tuple[Message, ...] = ()


@tool("camel_openapi_mock_guidance", server=Server.CAMEL, tags=("openapi", "authoring"))
def openapi_mock_guidance(
    spec: Spec,
    mode: MissingOperation = MissingOperation.MOCK,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> MockGuidance:
    """The files that Camel would answer from, for a contract's operations that have no route."""
    contract = _reviewed(spec)
    errors = contract.of_severity(Severity.ERROR)
    status, reason = _status(contract, errors)

    files = mock_files(contract) if mode is MissingOperation.MOCK and not errors else []
    proposed = [_proposed(each, is_asked_for=limit is not None) for each in files]
    shown = page(proposed, limit, offset, budget=_MOCK_BYTES)
    name = "openapi.json" if spec.lstrip("\ufeff \t\r\n").startswith("{") else "openapi.yaml"

    return MockGuidance(
        status=status,
        reason=reason,
        mode=mode,
        mode_explanation=_WITHOUT_A_ROUTE[mode],
        configuration_yaml=rest_block(name, mode),
        directory_structure="\n".join(sorted(it.file_path for it in shown.items)) or None,
        mock_files=shown.items,
        errors=_messages(page(errors, budget=4_000).items),
        **shown.extent,
    )


def _proposed(file: MockFile, is_asked_for: bool) -> ProposedFile:
    if is_asked_for or len(json.encode(file.content)) < _MOCK_BYTES:
        return ProposedFile(file.path, file.operation, file.content_type, file.content, file.note)
    note = f"{file.note or ''} Its content is too large, and is only returned with a 'limit'."
    return ProposedFile(file.path, file.operation, file.content_type, None, note.lstrip())


def _reviewed(spec: str) -> Contract:
    return review(Source.of("openapi", spec))


def _status(contract: Contract, errors: Sequence[Remark]) -> tuple[Status, str | None]:
    if errors:
        return Status.INVALID, None
    if any(remark.code == "EXTERNAL_REF" for remark in contract.remarks):
        reason = "no errors, but the contract refers to documents that weren't read"
        return Status.UNVERIFIED, reason
    return Status.VERIFIED, None


def _messages(remarks: Sequence[Remark]) -> tuple[Message, ...]:
    return tuple(Message(it.code, it.message[:500], it.pointer[:500] or None) for it in remarks)
