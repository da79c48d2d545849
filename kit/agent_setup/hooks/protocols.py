"""How each agent declares hooks, and the replies that reach its model."""

from enum import Enum, auto

from kit.record import Record

TIME_LIMIT_SECONDS = 30


class Moment(Enum):
    TURN_START = auto()
    AFTER_EDIT = auto()
    TURN_END = auto()


class Protocol(Record, frozen=True, kw_only=True):
    file: str
    events: tuple[str, str, str] = ("UserPromptSubmit", "PostToolUse", "Stop")
    """The agent's name for each `Moment`, in order."""

    edit_tools: str
    """The pattern that matches the agent's tools which write a file."""

    is_flat: bool = False
    """Whether an event lists its hooks directly, and not in groups that share a matcher."""

    command_keys: tuple[str, ...] = ("command",)
    ending: str = " || exit 0"
    """Keeps exit code 2 of an older kit from blocking the agent. PowerShell 5 has no `||`."""

    time_limit: tuple[str, int] = ("timeout", TIME_LIMIT_SECONDS)
    """The key of a hook's time limit, and the limit in the agent's unit."""

    context_key: str | None = None
    """The key for text that the model reads after an edit, if it differs from Claude Code's."""

    hold: str | None = "block"
    """The decision that holds a turn back. Without one, kit sends a follow-up message."""

    def event(self, moment: Moment) -> str:
        return self.events[moment.value - 1]

    def moment(self, event: str) -> Moment | None:
        return next((each for each in Moment if self.event(each) == event), None)

    def reply(self, moment: Moment, text: str) -> dict[str, object]:
        """Returns the reply that gives the model the text, and at a turn's end makes it go on."""
        if moment is Moment.TURN_END:
            return (
                {"decision": self.hold, "reason": text} if self.hold else {"followup_message": text}
            )
        if self.context_key:
            return {self.context_key: text}
        output = {"hookEventName": self.event(moment), "additionalContext": text}
        return {"hookSpecificOutput": output}


PROTOCOLS = {
    "claude": Protocol(file=".claude/settings.json", edit_tools="Edit|MultiEdit|Write"),
    "codex": Protocol(file=".codex/hooks.json", edit_tools="apply_patch"),
    "copilot": Protocol(
        file=".github/hooks/kit.json",
        events=("userPromptSubmitted", "postToolUse", "agentStop"),
        edit_tools="edit|create|apply_patch|str_replace_editor",
        is_flat=True,
        command_keys=("bash", "powershell"),
        ending="; exit 0",
        time_limit=("timeoutSec", TIME_LIMIT_SECONDS),
        context_key="additionalContext",
    ),
    "cursor": Protocol(
        file=".cursor/hooks.json",
        events=("beforeSubmitPrompt", "postToolUse", "stop"),
        edit_tools="Write|Delete",
        is_flat=True,
        ending="; exit 0",
        context_key="additional_context",
        hold=None,
    ),
    "gemini": Protocol(
        file=".gemini/settings.json",
        events=("BeforeAgent", "AfterTool", "AfterAgent"),
        edit_tools="write_file|replace",
        ending="; exit 0",
        time_limit=("timeout", TIME_LIMIT_SECONDS * 1000),
        hold="deny",
    ),
    "qwen": Protocol(file=".qwen/settings.json", edit_tools="write_file|edit"),
}
