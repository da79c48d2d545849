"""Recognises the names of secrets, and finds the values that a text assigns to them.

Each pattern is bounded or consumes what it reads, so every search takes linear time.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

Span = tuple[int, int]

PASSWORDS = ("password", "passwd", "passphrase", "pwd")
_CREDENTIALS = (
    *PASSWORDS,
    *("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey"),
    *("sharedkey", "authkey", "subscriptionkey", "functionkey", "sassignature", "authorization"),
)
# These name a Kubernetes secret, or mark a place in a list or a text.
_OTHER_MEANINGS = (
    *("fromsecret", "pullsecret", "tlssecret", "existingsecret"),
    *("nexttoken", "pagetoken", "continuationtoken", "resumetoken", "starttoken", "endtoken"),
)

_KEYS = (
    *("api", "app", "access", "private", "account", "shared", "subscription", "client", "auth"),
    *("signing", "encryption", "master", "license", "function", "consumer", "storage", "hmac"),
    *("aes", "ssh", "sas", "admin", "service", "write", "session", "application", "crypto"),
)
# These count only at the end of a name, since `passive`, `author` and `path` start with them.
_ENDINGS = (
    r"pass(?<!bypass)(?<!compass)|auth(?<!oauth)|pw|psk|jwt|hmac|bearer|salt(?<!basalt)"
    r"|pat(?<![a-z]pat)|pin(?<![a-z]pin)|senha|clave|creds?|jsessionid|(?<=--)key"
)
# Names are matched in lower case, and the first allows for the usual typos. A search is several
# times faster if it has few branches that each start with a letter, so `key` looks behind itself.
_WORDS = (
    r"pas(?:s{0,2}w|s(?:phrase|code|ord))|pwd|secret(?!s?-?manager)|kennwort|contrasena"
    r"|exec_?command_?args|snmp[-_.]?community"
    r"|token(?!i[sz])|credential|authori[sz]ation|jaas|connection[-_.]?string|basicauth|cookie"
    rf"|(?:{_ENDINGS})(?![\w.-])|pass(?![a-z])(?<![a-z]pass)"
    r"|(?:login|authenticate|(?:get|create)connection)(?=\()"
    r"|sig(?:nature|(?==)(?<![a-z]sig))|key(?:data|bytes|"
    + "|".join(f"(?<={word}key)|(?<={word}[-_.]key)" for word in _KEYS)
    + ")"
)
_SIGNS = (
    *("pas", "pw", "secret", "token", "auth", "jaas", "connection", "sig", "cookie"),
    *("key", "psk", "jwt", "hmac", "bearer", "salt", "pat", "pin", "login"),
    *("kennwort", "sen", "clave", "cred", "jsession", "args", "snmp"),
)
_ABOUT_A_SECRET = (
    *("name", "type", "file", "location", "path", "enabled", "endpoint", "method", "algorithm"),
    *("mode", "policy", "timeout", "provider", "required", "handler", "tokens", "tokenurl"),
)

_STRING = r'''(?:"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\n])*+"?|'(?:''|[^'\n])*+'?)'''
_STRINGS = rf"{_STRING}(?:\s*+\+[^\x22\x27;,)]{{0,80}}+{_STRING})*+"
_NEXT_OPTION = r"&(?:amp;)?\s*+[\w.\[\]-]{1,80}+="
# Java's `+` and a properties file's backslash carry a value on to the next line.
_CARRIED_ON = r'\\(?s:.)|"\s*+\+[^";,)]{0,80}+"'
_CLOSING_QUOTE = r"""["'](?=[,)}\];]|/?>|\s+[\w:]+=|\s*$)"""
_IN_QUERY = (
    rf"RAW[({{](?:{_CARRIED_ON}|(?![)}}](?:{_NEXT_OPTION}|{_CLOSING_QUOTE})).)*+.?"
    rf"|(?:{_CARRIED_ON}|(?!{_NEXT_OPTION}|{_CLOSING_QUOTE}).)*+"
)
_IN_FLOW = rf"""(?:(?!,\s*+["']?[\w.-]{{1,80}}+["']?:|\}}++(?:,|\]|\s*$)|{_CLOSING_QUOTE}).)*+"""
_IN_ELEMENT = r"\s*+<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)|[^<]*+"
_NEXT_LINE = r"\n(?:[ \t]*+\n)*+([ \t]*+)((?:- )?[\w.-]++:(?:[ \t]|$))?(.*)"

_SEPARATOR = r"""(?:\\?["']|&quot;)?[ \t]*+(?:[:=]|%3[dD])[ \t]*+"""
_COMPARED = rf"""['"]?[}}\])]{{0,3}}+ (?:[!=]==?|!?=~|!?contains|!?in|!?regex) ({_STRING})"""
_ATTRIBUTES = r"""(?:\s++[\w:.-]++\s?=\s?(?:"[^"<]{0,300}+"|'[^'<]{0,300}+')){0,8}+\s*+/?>"""
_AFTER_FLAG = rf"""["']?(?:,\s*+|[ \t]*+\n\s*+- |[ \t]++)({_STRING}|(?!-)[^\s&"']++)"""
# An environment or a set of headers in JSON or TOML, whose names can be anything.
_MAP = (
    rf"""(?:env|environment|headers)(?:["']?[ \t]*+[:=]\s*+\{{((?:{_STRING}|[^{{}}"'])*+)"""
    r"""|\][ \t\r]*+\n((?:(?![ \t]*+\[).*+\n?)*+))"""
)
_IN_MAP = rf"""[:=]\s*+({_STRING})|{_STRING}"""

_VALUE_KEY = r"(?:value|constant|simple|expression|default(?:Value)?)\b"
_ARGUMENTS = rf'\s*+\(((?:[^()"]{{0,80}}+\(){{0,3}}+(?:[^()"]{{0,80}}+(?="){_STRING})++)'
_NEXT_ARGUMENT = rf'"?\s*+(?:,|\)\s*+\.)\s*+(?:[\w.]{{1,80}}+\(\s*+){{0,3}}+({_STRINGS})'
_ROUTE_NAME = r'\b(?:routeId\("|(?:from|to|toD|wireTap)\("(?:direct|seda):)$'
_NEXT_KEY = (
    rf"""["']?(?:\s++[\w:]++="[^"]{{0,80}}+"){{0,3}}?"""
    rf"(?:(?:>[^<]{{0,200}}+|\s*+)<{_VALUE_KEY}[^<>]{{0,80}}+>"
    rf"|[\s,{{]*+{_VALUE_KEY}[ \t]*+[:=][ \t]*+)++"
)
_VALUE_BEFORE = (
    rf"""{_VALUE_KEY}\s?[:=] ?("[^"\n]*+"|'[^'\n]*+'|[^\s,:"'][^\n,:]{{0,500}}+)[\s,]++"""
    rf"""(?:name|key)\s?[:=] ?["']?[\w.-]{{0,60}}?(?:{_WORDS})"""
)
# With `toF`, `format` or `append`, the value comes later in the statement.
_FILLED_IN = (
    rf'(?:{_WORDS})\w{{0,60}}+=(?:\\?["\']?%[sd]|(?="\)))(?:\\.|[^"\n]){{0,500}}+"'
    rf'((?:(?:(?!\)\s*+\.(?!append|concat|format))[^";]){{0,80}}+(?="){_STRING})++)'
)


@lru_cache(maxsize=4096)
def is_credential_name(name: str) -> bool:
    """Whether a name certainly holds a credential. Rules use this, so a doubtful name doesn't."""
    letters = "".join(filter(str.isalnum, name.lower()))
    return letters.endswith(_CREDENTIALS) and not letters.endswith(_OTHER_MEANINGS)


def is_credential_parameter(name: str) -> bool:
    """Whether an endpoint parameter holds a credential. Here `pass` and `sig` count too."""
    return is_credential_name(name) or name in ("pass", "sig")


def is_secret_name(name: str) -> bool:
    """Whether a name may hold a secret. The masker uses this, so a doubtful name does."""
    lower = name.lower()
    return _may_name_secret(lower) and re.search(_WORDS, lower) is not None


def is_plainly_harmless(value: str) -> bool:
    """Whether a value is a switch, or a number that is too short to be a PIN."""
    return value.lower() in ("true", "false") or (value.isdigit() and len(value) < 4)


def named_values(text: str) -> Iterator[Span]:
    """Yields the values that are assigned to the names of secrets, also on later lines."""
    # A few non-ASCII letters get longer in lower case, which would shift the offsets.
    lower = text.encode("ascii", "replace").decode().lower()
    yield from _in_maps(lower)
    if not _may_name_secret(lower):
        return

    names = re.compile(rf"(?:{_WORDS})[\w.\-\[\]]{{0,60}}+")
    done = 0
    while name := names.search(lower, done):
        done = name.end()
        if not name[0].endswith(_ABOUT_A_SECRET):
            for span in _values_of(text, *name.span()):
                done = max(done, span[1])
                yield span

    if done and ("value" in lower or "constant" in lower or "simple" in lower):
        yield from (match.span(1) for match in re.finditer(_VALUE_BEFORE, lower))
    if done and ("%s" in lower or "%d" in lower or '=")' in lower):
        yield from (match.span(1) for match in re.finditer(_FILLED_IN, lower))


def _values_of(text: str, start: int, end: int) -> Iterable[Span]:
    """Returns the values of the name from `start` to `end`, in any syntax that files use."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    lead = before[: len(before) - len(_match(r"[\w.%,\-\[\]]*", before[::-1], 0)[0])]
    starts_line = not lead.strip(" \t-#!\"'")
    separator = re.compile(_SEPARATOR).match(text, end)

    if compared := re.compile(_COMPARED).match(text, end):
        return [compared.span(1)]
    if separator and lead.endswith(("{{", "{{?", "${", "env:", "sys:")):
        is_function = text[start - 2 : end] == "{{secret"
        pattern = r"[^:}\n]*+:?([^}\n]*+)" if is_function else r"([^}\n]*+)"
        return [_match(pattern, text, separator.end()).span(1)]
    if separator and starts_line and not (lead.endswith('"') and separator[0] == "="):
        return _to_end_of_entry(text, separator.end())
    if separator:
        return _assigned(text, separator)

    following = text[end : end + 1]
    is_tag = following == ">" or re.search(r"<(?:\w+:)?$", lead[-40:])
    if is_tag and "</" not in lead[-2:] and (tag := re.compile(_ATTRIBUTES).match(text, end)):
        attributes = re.compile(r'\svalue="([^"]*)').finditer(text, end, tag.end())
        return [_match(_IN_ELEMENT, text, tag.end()).span(), *(it.span(1) for it in attributes)]
    if text.startswith("&gt;", end) and lead.endswith("&lt;"):
        return [_match(r"(?:(?!&lt;).)*+", text, end + 4).span()]
    is_flag = before[len(lead) :].startswith("-") and (lead.strip() or lead.endswith(" "))
    if is_flag and (match := re.compile(_AFTER_FLAG).match(text, end)):
        return [match.span(1)]
    if following == "(" or (starts_line and following in (" ", "\t")):
        pattern = _ARGUMENTS if following == "(" else r"[ \t]++(\S++)[ \t]*+(?m:$)"
        return [match.span(1)] if (match := re.compile(pattern).match(text, end)) else []
    is_java_name = following == '"' or text[start:end].isupper()
    is_route_name = text.startswith('")', end) and re.search(_ROUTE_NAME, lead)
    if (
        is_java_name
        and not is_route_name
        and (match := re.compile(_NEXT_ARGUMENT).match(text, end))
    ):
        return [match.span(1)]
    if lead.rstrip(" \"'").endswith((":", "=")) and (key := re.compile(_NEXT_KEY).match(text, end)):
        return _under_next_key(text, key)
    if lead[:-1].endswith(("key=", "name=")) and text.startswith(('">', "'>"), end):
        return [_match(_IN_ELEMENT, text, end + 2).span()]
    return []


def _in_maps(lower: str) -> Iterator[Span]:
    if "env" in lower or "headers" in lower:
        for found in re.finditer(_MAP, lower):
            entries = re.compile(_IN_MAP).finditer(lower, *found.span(found.lastindex or 0))
            yield from (entry.span(1) for entry in entries if entry[1])


def _assigned(text: str, separator: re.Match[str]) -> Iterator[Span]:
    start = separator.end()
    if re.compile(r"""(?!"\s*+[+,)])\s*+["']""").match(text, start):
        yield _match(rf"\s*+({_STRINGS})", text, start).span(1)
    elif separator[0].lower() in ("=", "%3d"):
        yield _match(_IN_QUERY, text, start).span()
    elif separator[0].startswith(" ="):
        yield _match(rf"(?:{_STRINGS}|[^;\n])*+", text, start).span()
    elif separator[0] != ":":
        yield _match(_IN_FLOW, text, start).span()


def _under_next_key(text: str, key: re.Match[str]) -> Iterable[Span]:
    """Returns the value in `name="password" value="x"`, or the expression of a named header."""
    if key[0].endswith(">"):
        return [_match(_IN_ELEMENT, text, key.end()).span()]
    if "\n" in key[0] and key[0].rstrip().endswith(":"):
        return _to_end_of_entry(text, key.end())
    return [_match(f"{_STRINGS}|{_IN_FLOW}", text, key.end()).span()]


def _to_end_of_entry(text: str, start: int) -> Iterator[Span]:
    """Yields the rest of the line, and the lines that continue it by backslash or indentation."""
    head = text[max(0, start - 300) : start].rpartition("\n")[2]
    indent = len(head) - len(head.lstrip(" \t-"))
    value = _match(r"(?:\\(?s:.)|.)*+", text, start)
    yield value.span()

    if value[0].strip() and head.rstrip().endswith("="):
        return

    # A block of text belongs to the secret even if it is indented too little.
    is_block = value[0].startswith(("|", ">"))
    least = 0 if is_block else indent + 1
    end = value.end()
    while line := re.compile(_NEXT_LINE, re.MULTILINE).match(text, end):
        if len(line[1]) < least or (len(line[1]) <= indent and (line[2] or line[3][:2] == "- ")):
            return
        # The keys of a nested map are not secret. In a block of text, what looks like a key is.
        end = line.end()
        yield line.start(2) if line[2] and value[0] else line.start(3), end


def _match(pattern: str, text: str, start: int) -> re.Match[str]:
    """Matches a pattern that cannot fail."""
    match = re.compile(pattern, re.MULTILINE).match(text, start)
    assert match is not None
    return match


def _may_name_secret(lower: str) -> bool:
    """Tests for the words cheaply, so that most runs don't have to compile the patterns."""
    return any(sign in lower for sign in _SIGNS)
