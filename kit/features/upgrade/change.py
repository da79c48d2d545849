"""A difference between two Camel versions that affects the project, and its explanation."""

from msgspec.structs import replace

from kit.catalog_data.entries import Entry
from kit.features.upgrade.rewriting.edits import Edits
from kit.record import Record
from kit.sources.text import Text
from kit.validation.explanation import Explanation
from kit.validation.report import ChangeKind, Level


class Change(Record, frozen=True):
    kind: ChangeKind
    at: Text
    message: str
    subject: str
    suggestion: str | None = None
    level: Level = Level.WARNING
    owner: str = ""
    """The artifact or the step under which an upgrade guide would describe the change."""

    needs_proof: bool = False
    """Whether validation must confirm it, since the models change more often than the DSLs."""

    edits: Edits = ()
    """What `--fix` does about it. A changed default is only pinned with `--keep-defaults`."""

    def with_edits(self, edits: Edits) -> "Change":
        return replace(self, edits=edits)


def owner_of(entry: Entry) -> str:
    return entry.artifact_id or entry.name


_MEANINGS = {
    ChangeKind.REMOVED_COMPONENT: (
        Level.ERROR,
        "A component, data format or language is not in the target version.",
        "On Quarkus it is also reported if the target platform has no extension for it.",
    ),
    ChangeKind.REMOVED_STEP: (
        Level.ERROR,
        "An EIP or another element is not in the target version.",
        "For example, Camel 4.19 removed serviceCall.",
    ),
    ChangeKind.REMOVED_OPTION: (
        Level.ERROR,
        "An option that the project sets is not in the target version.",
        "The suggestion is its likely successor, such as 'format' for csv's 'formatName'.",
    ),
    ChangeKind.REMOVED_VALUE: (
        Level.ERROR,
        "The value given to an option is no longer one of its choices.",
        "The suggestion is its likely successor.",
    ),
    ChangeKind.CHANGED_DEFAULT: (
        Level.WARNING,
        "The project leaves an option unset, and its default changes.",
        "kafka's 'lingerMs' goes from 0 to 5 in Camel 4.19. To keep the old value, set it on the\n"
        "endpoint or the component, as `--fix --keep-defaults` does. To accept the new one, put\n"
        "`# kit: ignore[changed-default]` on the line.",
    ),
    ChangeKind.CHANGED_UNIT: (
        Level.WARNING,
        "A number of seconds is given to an option that now takes milliseconds.",
        "The route starts, and waits a thousandth of the time.",
    ),
    ChangeKind.RENAMED_HEADER: (
        Level.WARNING,
        "The project uses the name of a header that its component has since renamed.",
        "The component no longer sets or reads the old name. Java constants follow the change.",
    ),
    ChangeKind.REMOVED_HEADER: (
        Level.WARNING,
        "The project uses the name of a header that its component no longer lists.",
        "The route starts, but the header may be empty or have no effect.",
    ),
    ChangeKind.REMOVED_ARTIFACT: (
        Level.ERROR,
        "A dependency of the build is not in the target version.",
        "The suggestion is its successor, such as camel-http for camel-http4.",
    ),
    ChangeKind.MOVED_ARTIFACT: (
        Level.WARNING,
        "A component, data format or language moves to another artifact in the target version.",
        "The build needs that artifact too.",
    ),
    ChangeKind.DEPRECATED_ARTIFACT: (
        Level.WARNING,
        "A dependency of the build is newly deprecated.",
        "It still works, and a later version may remove it.",
    ),
    ChangeKind.CHANGED_SYNTAX: (
        Level.ERROR,
        "A step is written in another way in the target version, or Java's calls nest otherwise.",
        "For example, a saga's compensation is an option since Camel 4.19, and since Camel 4.12\n"
        "endChoice() no longer leaves a nested choice.",
    ),
    ChangeKind.DISABLED_BEHAVIOUR: (
        Level.WARNING,
        "The project relies on behaviour that a new option must now switch on.",
        "For example, smtp ignores the header 'To' unless useHeaderRecipients is true. Camel\n"
        "added these options for security, so remove such headers from what others send.",
    ),
    ChangeKind.REMOVED_CLASS: (
        Level.ERROR,
        "The project names a class that the jars of the target version lack.",
        "The suggestion is the class that it has become. Outside code it is a warning.",
    ),
    ChangeKind.REMOVED_MEMBER: (
        Level.ERROR,
        "Code uses a method or a constant of Camel that the jars of the target version lack.",
        "The code no longer compiles. The suggestion is the member's new name.",
    ),
    ChangeKind.PLATFORM_VERSION: (
        Level.ERROR,
        "The build has an older Spring Boot or Spring than the target version is built on.",
        "It is a warning if only the minor version is older.",
    ),
    ChangeKind.JAKARTA_PACKAGE: (
        Level.ERROR,
        "The project uses the javax packages of Java EE.",
        "Camel 4 only knows those classes in the jakarta packages. Spring Boot 4 also\n"
        "ignores annotations such as javax.annotation.PostConstruct, which Spring Boot 3 obeyed.",
    ),
    ChangeKind.LOCKED_VERSION: (
        Level.ERROR,
        "Gradle's lock file holds the current version of Camel.",
        "The build fails until `gradle dependencies --write-locks` has written it again.",
    ),
    ChangeKind.JAVA_VERSION: (
        Level.ERROR,
        "The build is for an older Java than the target version needs.",
        "It is a warning where only the runtime is meant for a later Java.",
    ),
    ChangeKind.UNSUPPORTED_CONTAINER: (
        Level.WARNING,
        "The build is for Karaf or WildFly.",
        "The tool camel_migration_wildfly_karaf maps its artifacts to Spring Boot or Quarkus.",
    ),
}

EXPLANATIONS = {
    kind.value: Explanation(kind.value, *meaning, files=()) for kind, meaning in _MEANINGS.items()
}
