"""Rules about message data in SQL, in a command, in a file name or in an endpoint's address."""

from collections.abc import Iterator

from kit.semantics.injections import Sink, injections
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_CHECK_FIRST = "check it first in a validate step, against a regex or a list"


@rule("sql-injection", Level.WARNING)
def sql_injection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Message data is pasted into an SQL statement, so the sender can rewrite the statement.

    kit follows a value back through the route. No injection rule reports a constant, a number, or
    a value that `validate`, `filter` or `when` has checked with `regex`, `in`, `range` or `==`.

    ```yaml wrong
    - from:
        uri: platform-http:/orders
        steps:
          - toD: sql:select * from orders where id = '${header.id}'
    ```
    ```yaml right
    - from:
        uri: platform-http:/orders
        steps:
          - to: sql:select * from orders where id = :#id
    ```
    """
    advice = "bind it as a parameter: :#name for sql, :?name for jdbc"
    return _findings(Sink.SQL, "is pasted into an SQL statement", advice, file, semantics)


@rule("command-injection", Level.WARNING)
def command_injection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Message data is put into a command that `exec` or `ssh` runs.

    ```yaml wrong
    - from:
        uri: platform-http:/ping
        steps:
          - toD: exec:ping?args=${header.host}
    ```
    ```yaml right
    - from:
        uri: platform-http:/ping
        steps:
          - validate: {simple: "${header.host} regex '[a-z][a-z0-9.]*'"}
          - toD: exec:ping?args=${header.host}
    ```
    """
    return _findings(Sink.COMMAND, "is put into a command", _CHECK_FIRST, file, semantics)


@rule("file-name-injection", Level.WARNING)
def file_name_injection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Message data names a file or a folder, so the sender chooses what is read or overwritten.

    `jailStartingDirectory` keeps a producer inside its folder, but does not protect the other
    files in that folder.

    ```yaml wrong
    - from:
        uri: platform-http:/upload
        steps:
          - to: file:uploads?fileName=${header.name}
    ```
    ```yaml right
    - from:
        uri: platform-http:/upload
        steps:
          - to: file:uploads?fileName=${exchangeId}.json
    ```
    """
    return _findings(Sink.FILE_NAME, "chooses a file", _CHECK_FIRST, file, semantics)


@rule("endpoint-injection", Level.WARNING)
def endpoint_injection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Message data chooses the component, the host or the whole URI of a step such as `toD`.

    A path or a query value under a fixed host is not reported, nor is a name with a fixed prefix.

    ```yaml wrong
    - from:
        uri: kafka:fetch
        steps:
          - toD: https://${header.host}/status
    ```
    ```yaml right
    - from:
        uri: kafka:fetch
        steps:
          - toD: https://status.example.org/?host=${header.host}
    ```
    """
    return _findings(Sink.ENDPOINT, "chooses the endpoint", _CHECK_FIRST, file, semantics)


def _findings(
    sink: Sink, effect: str, advice: str, file: BoundFile, semantics: Semantics
) -> Iterator[Finding]:
    for found, part in injections(file, semantics):
        if found is sink:
            message = f"{quoted(part.value)} comes from the message, and {effect}"
            yield Finding(part, message, advice, subject=part.value)
