"""What Java and the components accept in options that the catalog types as plain text."""

from kit.spellings import bare

# The common charsets with the aliases that look like their names. `Charset.aliases` shows them.
_CHARSETS = {
    "UTF-8": "UTF8",
    "UTF-16": "UTF_16 UTF16",
    "UTF-16BE": "UTF_16BE",
    "UTF-16LE": "UTF_16LE",
    "US-ASCII": "ASCII",
    "ISO-8859-1": "ISO8859-1 ISO8859_1 ISO_8859-1 ISO_8859_1 latin1",
    "ISO-8859-2": "ISO8859-2 ISO_8859-2 ISO8859_2 latin2",
    "ISO-8859-15": "ISO8859-15 ISO8859_15 ISO_8859-15 latin9 latin-9",
    "windows-1250": "cp1250",
    "windows-1251": "cp1251",
    "windows-1252": "cp1252",
}
# Other platforms have these names, and Java doesn't.
_FOREIGN_CHARSETS = {
    **dict.fromkeys(("utf", "uft8", "utf8bom", "utf8sig", "utf8mb4"), "UTF-8"),
    **dict.fromkeys(("iso", "iso8859", "latin"), "ISO-8859-1"),
    **dict.fromkeys(("ansi", "win1252"), "windows-1252"),
}
_ALIASES = {it.lower(): name for name, each in _CHARSETS.items() for it in (name, *each.split())}
_LOOKALIKES = {bare(alias): name for alias, name in _ALIASES.items()} | _FOREIGN_CHARSETS

CHARSET_OPTIONS = ("charset", "encoding", "charsetName")

KAFKA_PACKAGE = "org.apache.kafka.common.serialization."
KAFKA_TYPES = """
    Boolean ByteArray ByteBuffer Bytes Double Float Integer List Long Short String UUID Void
"""
"""Kafka's package has a serializer and a deserializer for each."""

PARTS_OF_PATH = {"google-pubsub": 2, "master": 2, "rest": 2}
"""GooglePubsubComponent, MasterComponent and RestComponent refuse a path with fewer parts."""


def meant_charset(name: str) -> str | None:
    """Returns the charset that was meant, if the name is a spelling that Java doesn't accept."""
    return None if name.lower() in _ALIASES else _LOOKALIKES.get(bare(name))
