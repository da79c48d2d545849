"""The practices that bear on what a route uses. Most have a rule that finds their breach."""

from collections.abc import Iterator, Sequence

from kit.catalog_data.entries import Entry
from kit.semantics.credentials import is_credential_option

_PRACTICES = {
    "Query parameters such as :#id keep a message's content out of the SQL itself.": {
        "sql", "sql-stored", "jdbc", "spring-jdbc",
    },
    "A fixed executable with fixed arguments keeps a sender from choosing what runs.": {
        "exec", "ssh",
    },
    "${file:onlyname} keeps a sender's file name from leaving the endpoint's folder.": {
        "file", "ftp", "ftps", "sftp", "smb",
    },
    "A fixed scheme and host keep a sender from choosing where a computed endpoint leads.": {
        "toD", "recipientList", "routingSlip", "dynamicRouter",
    },
}  # fmt: skip


def practices(used: Sequence[Entry]) -> Iterator[str]:
    """Statements and not requests, since a result holds no instructions."""
    options = [option for entry in used for option in entry.options.values()]
    if any(map(is_credential_option, options)):
        yield "Placeholders such as {{env:NAME}}, or a vault, keep credentials out of the routes."
    if any(entry.remote for entry in used):
        yield "TLS protects a remote connection only while certificates and host names are checked."
        yield "removeHeaders with Camel* keeps a remote sender's headers from steering components."

    names = {entry.name for entry in used}
    yield from (practice for practice, about in _PRACTICES.items() if not names.isdisjoint(about))
