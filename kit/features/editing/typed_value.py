"""A value that is being typed, and the values that an option takes."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.features.editing.candidates import Candidate, CandidateKind, Slot
from kit.features.editing.declarations import bean_names
from kit.features.editing.session import Document
from kit.record import Record


class TypedValue(Record, frozen=True):
    """The text of a value on each side of the cursor, as it is written but without its quotes."""

    offset: int
    before: str
    after: str
    repairs: tuple[str, ...] = ()
    in_template: bool = False
    """The value may be in a route template, whose parameters are placeholders too."""

    is_unquoted: bool = False
    """It is a scalar of YAML without quotes, so a `#` at its start would begin a comment."""

    def led_by(self, start: str) -> "TypedValue":
        """Adds text that comes before the value but is written elsewhere, or is implied."""
        return replace(self, before=start + self.before)

    def slot(
        self,
        typed: str,
        rest: str,
        candidates: Callable[[], Iterable[Candidate]],
        reads_routes: bool = False,
    ) -> Slot:
        """Returns the slot of a word that starts with `typed`, and goes on as `rest` matches."""
        following = re.match(rest, self.after)
        end = self.offset + (following.end() if following else 0)
        return Slot(self.offset - len(typed), end, candidates, reads_routes, self.repairs)

    def whole(
        self, candidates: Callable[[], Iterable[Candidate]], reads_routes: bool = False
    ) -> Slot:
        return self.slot(self.before.lstrip(), r"\S*", candidates, reads_routes)

    def lacking(self, suffix: str, rest: str = r"[\w.-]*") -> str:
        """Returns the suffix, or nothing if it already follows the word at the cursor."""
        return "" if re.match(rest + re.escape(suffix), self.after) else suffix


def option_value_slot(
    document: Document, value: TypedValue, typed: str, option: Option
) -> Slot | None:
    """`typed` is the part of the option's value that is before the cursor."""
    typed = typed.lstrip()
    if choices := option.enum or (("true", "false") if option.type == "boolean" else ()):
        candidates = [
            Candidate(it, CandidateKind.VALUE, "default" if it == option.default_value else "")
            for it in choices
        ]
        return value.slot(typed.rpartition(",")[2], r"[\w.-]*", lambda: candidates)

    reference = re.fullmatch(r"(#(?:bean:)?)?([\w.$-]*)", typed)
    if reference and (reference[1] or option.type == "object"):
        quote = '"' if value.is_unquoted and value.before == typed else ""
        around = ("", "") if reference[1] else (f"{quote}#bean:", quote)
        return value.slot(reference[2], r"[\w.$-]*", lambda: bean_names(document, *around), True)
    return None
