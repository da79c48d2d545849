"""The calls of Camunda 7's REST API that a worker needs, and its format for variables."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import httpx2
import msgspec

from kit.errors import UnavailableError, UsageError
from kit.record import Record
from kit.tool_calling.config import WorkerConfig
from kit.tool_calling.endpoints import Endpoint, basic, bearer, secret

# A String's column holds 4,000 characters, but on Oracle 2,000.
_LONGEST_STRING_BYTES = 2_000
_JSON = "application/json"
_JAVA_TYPES: dict[type, str] = {
    str: "java.lang.String",
    dict: "java.util.HashMap",
    list: "java.util.ArrayList",
}

MODEL = files("kit") / "templates" / "bpmn" / "kit-tool-loop.bpmn"

# Short, since the engine ends a poll for a new task, but not for an expired lock or a due retry.
_POLL_SECONDS = 2
_REQUEST_SECONDS = 30
_PASSWORD_VARIABLE = "KIT_ENGINE_PASSWORD"


class Variable(Record, frozen=True):
    type: str | None
    value: Any
    value_info: dict[str, Any] = {}

    @property
    def needs_engine(self) -> bool:
        """Says whether only the engine can read it: a file or a serialized Java object."""
        is_json = self.value_info.get("serializationDataFormat") == _JSON
        return self.type == "File" or (self.type == "Object" and not is_json)


def encoded(value: object, has_spin: bool) -> Variable:
    """Converts a value. Long text, maps and lists become objects with Spin, or else text."""
    match value:
        case None:
            return Variable("Null", None)
        case bool():
            return Variable("Boolean", value)
        case int():
            return Variable("Integer", value)
        case bytes():
            return Variable("Bytes", b64encode(value).decode())
        case str() if len(value.encode()) <= _LONGEST_STRING_BYTES and "\0" not in value:
            return Variable("String", value)
        case str() if not has_spin:
            return encoded(value.encode(), has_spin)

    text = msgspec.json.encode(value).decode()
    if not has_spin:
        return encoded(text, has_spin)
    info = {"serializationDataFormat": _JSON, "objectTypeName": _JAVA_TYPES[type(value)]}
    return Variable("Object", text, info)


def decoded(variable: Variable) -> Any:
    """Returns the value, with bytes as text. Raises ValueError if it doesn't fit its type."""
    if not isinstance(variable.value, str):
        return variable.value
    if variable.type == "Bytes":
        return b64decode(variable.value).decode()
    if variable.type in ("Json", "Object"):
        return msgspec.json.decode(variable.value)
    return variable.value


class Task(Record, frozen=True):
    id: str
    topic_name: str
    process_instance_id: str | None = None
    execution_id: str | None = None
    retries: int | None = None
    variables: dict[str, Variable] = {}


class EngineError(UnavailableError):
    """A failed request. `status` is None if the engine didn't answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Engine:
    def __init__(self, config: WorkerConfig, worker_id: str) -> None:
        if not config.engine_url:
            raise UsageError(
                "name the engine's REST API with --engine-url, or with engine_url under [worker]"
            )
        self.endpoint = Endpoint(config.engine_url, "the engine's URL", _authorization(config))
        self.http = self.endpoint.client(timeout=_REQUEST_SECONDS)
        self._worker = {"workerId": worker_id}
        self._lock_ms = round(config.lock_seconds * 1000)
        self._has_spin = True

    async def deploy(self) -> None:
        """Deploys kit's process model, unless the engine already has the same file."""
        fields = {"deployment-name": "kit-tool-loop", "enable-duplicate-filtering": "true"}
        model = {MODEL.name: (MODEL.name, MODEL.read_bytes())}
        await self._send("POST", "deployment/create", data=fields, files=model)

    async def fetch(self, topics: Mapping[str, Sequence[str]], most: int, wait: bool) -> list[Task]:
        """Locks tasks of the topics, with the variables that each topic reads."""
        request = {
            "maxTasks": most,
            "asyncResponseTimeout": _POLL_SECONDS * 1000 if wait else None,
            "topics": [
                {"topicName": name, "lockDuration": self._lock_ms, "variables": list(variables)}
                for name, variables in topics.items()
            ],
        }
        body = await self._send("POST", "external-task/fetchAndLock", json=self._worker | request)
        try:
            return msgspec.json.decode(body, type=list[Task])
        except msgspec.DecodeError as error:
            raise EngineError(f"{self.endpoint} is no engine's REST API: {error}", 200) from None

    async def value(self, task: Task, name: str) -> Any:
        """Returns a variable of the task as plain data, or None."""
        variable = task.variables.get(name)
        if variable is None or not variable.needs_engine:
            return variable and decoded(variable)

        suffix = f"{name}/data" if variable.type == "File" else name
        try:
            body = await self._send("GET", f"{_local_variables(task)}/{suffix}")
        except EngineError as error:
            if error.status != 404:
                raise
            instance = quote(task.process_instance_id or "")
            body = await self._send("GET", f"process-instance/{instance}/variables/{suffix}")

        if variable.type == "File":
            return body.decode("utf-8-sig")
        return msgspec.json.decode(body, type=Variable).value

    async def note(self, task: Task, name: str, text: str) -> None:
        """Sets a variable at once, so that it is there even if the task never completes."""
        path = f"{_local_variables(task)}/{name}"
        await self._send("PUT", path, json={"type": "String", "value": text})

    async def extend_lock(self, task: Task) -> None:
        await self._report(task, "extendLock", {"newDuration": self._lock_ms})

    async def complete(self, task: Task, values: Mapping[str, object]) -> None:
        has_spin = self._has_spin
        variables = {name: encoded(value, has_spin) for name, value in values.items()}
        try:
            await self._report(task, "complete", {"variables": msgspec.to_builtins(variables)})
        except EngineError as error:
            # The API doesn't say whether Spin is installed. Without it, this call is rolled back.
            if not (has_spin and "Cannot find serializer" in str(error)):
                raise
            self._has_spin = False
            await self.complete(task, values)

    async def fail(self, task: Task, message: str, retries: int, wait_seconds: float) -> None:
        """Reports a failure. With no retries left, the engine raises an incident."""
        report = {"errorMessage": message[:600], "errorDetails": message, "retries": retries}
        await self._report(task, "failure", report | {"retryTimeout": round(wait_seconds * 1000)})

    async def _report(self, task: Task, what: str, body: dict[str, Any]) -> None:
        await self._send("POST", f"external-task/{quote(task.id)}/{what}", json=self._worker | body)

    async def _send(self, method: str, path: str, **content: Any) -> bytes:
        place = f"the engine at {self.endpoint}"
        try:
            response = await self.http.request(method, self.endpoint.below(path), **content)
        except httpx2.HTTPError as error:
            said = self.endpoint.quoted(str(error) or type(error).__name__)
            raise EngineError(f"{place} can't be reached: {said}") from None

        if not response.is_success:
            said = response.text
            with suppress(ValueError, KeyError, TypeError):
                said = str(response.json()["message"])
            status = response.status_code
            raise EngineError(f"{place} answered {status}: {self.endpoint.quoted(said)}", status)
        return response.content


def _authorization(config: WorkerConfig) -> str | None:
    if config.token_env:
        return bearer(config.token_env, "token_env")
    if config.user:
        return basic(config.user, secret(config.password_env or _PASSWORD_VARIABLE, "password_env"))
    return None


def _local_variables(task: Task) -> str:
    """Returns the path of the variables that a task's input mappings set."""
    return f"execution/{quote(task.execution_id or '')}/localVariables"
