"""An artifact that a build names, with the places where its name and its version are written."""

from kit.features.upgrade.rewriting.edits import Edits, replaced
from kit.record import Record
from kit.sources.source import Source
from kit.sources.text import Text


class Declared(Record, frozen=True):
    group: str
    artifact: str
    version: str = ""
    version_at: Text | None = None
    """The text that defines the version, which may be a property in another file."""

    reference: Text | None = None
    """The declaration's own version, where that only names a property."""

    artifact_at: Text | None = None
    group_at: Text | None = None
    is_optional: bool = False
    """Whether it is in a profile, which may be meant for another version."""


class BuildText(Record, frozen=True):
    """What the files of one application's build declare."""

    declarations: tuple[Declared, ...] = ()
    java_versions: tuple[Text, ...] = ()
    lock_file: Source | None = None

    def with_version(self, chosen: list[Declared], version: str) -> Edits:
        """Sets a version. A property that other libraries share keeps its value for them."""
        families = {_family(each.group) for each in chosen}
        others = {it.version_at for it in self.declarations if _family(it.group) not in families}
        others.discard(None)
        places = (
            each.reference if each.version_at in others and each.reference else each.version_at
            for each in chosen
            if each.version != version
        )
        return tuple(dict.fromkeys(it for at in places if at for it in replaced(at, version)))


def _family(group: str) -> str:
    """Artifacts that are released together have groups that start alike."""
    return "quarkus" if "quarkus" in group else ".".join(group.split(".")[:3])
