"""The loop's TOML file: the model, the limits, and which tools of which servers it may use."""

import re
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from kit.errors import UsageError
from kit.near_names import near_names
from kit.record import Record
from kit.tools.definition import Server

Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class Section(Record, frozen=True, rename=None, forbid_unknown_fields=True):
    """A TOML table. Unknown keys are refused, so a misspelt `tools` never lifts a limit."""


class ModelConfig(Section, frozen=True):
    base_url: str = ""
    name: str = ""
    api_key_env: str | None = None
    temperature: Annotated[float, Meta(ge=0, le=100)] | None = None
    max_tokens: Count | None = None
    timeout_seconds: Seconds = 120


class Limits(Section, frozen=True):
    max_tool_iterations: Count = 5
    """The most model calls for one question, counted as Camel's `maxToolIterations` is."""

    max_calls_per_turn: Count = 8
    max_result_bytes: Annotated[int, Meta(ge=100)] = 20_000
    tool_timeout_seconds: Seconds = 60
    total_seconds: Seconds = 600


class Selection(Section, frozen=True):
    """A choice of tools. Names may contain `*`. For `tools` and `tags`, None is no limit."""

    tools: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    hidden: tuple[str, ...] = ()
    return_direct: tuple[str, ...] = ()


class ServerConfig(Selection, frozen=True):
    kit: Server | None = None
    url: str | None = None
    command: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    token_env: str | None = None
    pass_env: tuple[str, ...] = ()
    tool_tags: dict[str, tuple[str, ...]] = {}
    """The tools of each tag, for servers such as Camel's that don't publish their tags."""


class ChatConfig(Section, frozen=True):
    memory: str | None = None
    turns: Count = 10


class WorkerConfig(Section, frozen=True):
    engine_url: str = ""
    token_env: str | None = None
    user: str | None = None
    password_env: str | None = None
    lock_seconds: Annotated[float, Meta(ge=1, le=86_400)] = 30
    attempts: Count = 3
    retry_seconds: Seconds = 5
    max_tasks: Count = 8


class Config(Section, frozen=True):
    system_prompt: str = ""
    model: ModelConfig = ModelConfig()
    limits: Limits = Limits()
    servers: dict[str, ServerConfig] = msgspec.field(
        default_factory=lambda: {"camel": ServerConfig(kit=Server.CAMEL)}
    )
    chat: ChatConfig = ChatConfig()
    worker: WorkerConfig = WorkerConfig()


def read_config(file: Path) -> Config:
    """Reads the file, or raises a UsageError that names the file and the wrong key."""
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{file} is not TOML in UTF-8: {error}") from None

    try:
        if isinstance(servers := document.get("servers"), dict):
            for name, table in servers.items():
                check_server(name, _server(name, table))
        config = msgspec.convert(document, Config)
        _check_login(config.worker)
    except (msgspec.ValidationError, UsageError) as error:
        raise UsageError(f"{file}: {_explained(str(error))}") from None

    if config.chat.memory:
        memory = file.parent / Path(config.chat.memory).expanduser()
        return replace(config, chat=replace(config.chat, memory=str(memory)))
    return config


def _server(name: str, table: object) -> ServerConfig:
    """Converts one server's table separately, because msgspec's errors omit a map's keys."""
    try:
        return msgspec.convert(table, ServerConfig)
    except msgspec.ValidationError as error:
        choices = f" (one of {', '.join(Server)})" if str(error).endswith("`$.kit`") else ""
        raise UsageError(f"[servers.{name}]: {error}{choices}") from None


def check_server(name: str, server: ServerConfig) -> None:
    if sum(way is not None for way in (server.kit, server.url, server.command)) != 1:
        raise UsageError(f"the server '{name}' needs exactly one of kit, url and command")
    if server.kit is None and server.tools is None:
        raise UsageError(
            f"the server '{name}' needs a list of the tools that it may run (tools, or --tools), "
            "because kit can't trust what a server says about its own tools"
        )
    if server.token_env and server.url is None:
        raise UsageError(f"the server '{name}' has no url to send token_env to: see pass_env")
    if server.pass_env and server.command is None:
        raise UsageError(f"the server '{name}' has no command to give pass_env to: see token_env")


def _check_login(worker: WorkerConfig) -> None:
    if (worker.password_env and not worker.user) or (worker.token_env and worker.user):
        raise UsageError("[worker] takes either user with password_env, or token_env")


def _explained(message: str) -> str:
    message = message.replace("`$.", "`").replace("Object contains unknown field", "unknown key")
    message = message.replace(" | null`", "`")
    if unknown := re.search("unknown key `(.*?)`", message):
        sections = (Config, ModelConfig, Limits, ServerConfig, ChatConfig, WorkerConfig)
        keys = {key for section in sections for key in section.__struct_fields__}
        if unknown[1] in keys:
            return f"{message}: it belongs in another table"
        # Camel's own word for the list is nearer to `tool_tags`, which is no allow-list.
        is_camels = unknown[1] in ("toolNames", "tool_names")
        if near := ["tools"] if is_camels else near_names(unknown[1], keys, limit=1):
            return f"{message} (did you mean `{near[0]}`?)"
    return message
