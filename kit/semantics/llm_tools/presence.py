"""The way into this package, which costs nothing where an application has no LLM component."""

from typing import TYPE_CHECKING

from kit.project.application import Property
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.whole_application import whole_application

if TYPE_CHECKING:
    from kit.semantics.llm_tools.model import Wiring

AI_TOOL = "ai-tool"
OLD_TOOLS = "langchain4j-tools"
OPENAI = "openai"
AGENT = "langchain4j-agent"
COMPONENTS = frozenset({AI_TOOL, OLD_TOOLS, OPENAI, AGENT, "spring-ai-chat"})


def llm_wiring(semantics: Semantics) -> "Wiring | None":
    """Use it through `context.once`."""
    endpoints = semantics.once(whole_application).of_component(*COMPONENTS)
    keys = semantics.properties.names
    if not endpoints and not any("mcp" in key and "camel." in key for key in keys):
        return None

    from kit.semantics.llm_tools.wiring import wire

    return wire(endpoints, semantics)


def is_misplaced_mcp_key(entry: Property, semantics: Semantics) -> bool:
    """`unpublished-tools` reports such a key with its consequence, so no other rule needs to."""
    wiring = semantics.once(llm_wiring) if "mcp" in entry.key.value else None
    return bool(wiring and wiring.server and entry in wiring.server.misplaced)


def is_own_schema(setting: Setting, semantics: Semantics) -> bool:
    """An `argSchema` on the class path, where no other module has a share in the tools."""
    if setting.option.name != "argSchema" or not setting.value.value.startswith("classpath:"):
        return False
    wiring = semantics.once(llm_wiring)
    return bool(wiring and wiring.is_complete)
