"""Finds the values of secrets in text, by the names beside them, and masks them.

It reads text rather than the model, since a file that doesn't parse has secrets too, and it would
rather mask too much. Each search is either bounded or consumes what it reads, so all are linear.
"""

import re
from collections.abc import Iterable, Iterator

MASK = "******"

Span = tuple[int, int]

_KEYS = (
    *("api", "app", "access", "private", "account", "shared", "subscription", "client", "auth"),
    *("signing", "encryption", "master", "license", "function", "consumer", "storage"),
)
# Names are matched in lower case, and the first allows for the usual slips. A search is several
# times faster if it has few branches that each start with a letter, so `key` looks behind itself.
_WORDS = (
    r"pas(?:s{0,2}w|s(?:phrase|code|ord)|s(?![a-z])(?<![a-z]pass))|pwd|secret(?!s?-?manager)"
    r"|token(?!i[sz])|credential|authori[sz]ation|jaas|connection[-_.]?string|basicauth|cookie"
    r"|sig(?:nature|(?==)(?<![a-z]sig))|key(?:data|bytes|"
    + "|".join(f"(?<={word}key)|(?<={word}[-_.]key)" for word in _KEYS)
    + ")"
)
_ABOUT_A_SECRET = (
    *("name", "type", "file", "location", "path", "enabled", "endpoint", "method", "algorithm"),
    *("mode", "policy", "timeout", "provider", "required", "handler", "tokens", "tokenurl"),
)
_SIGNS = (
    *("pas", "pwd", "secret", "token", "credential", "auth", "jaas", "connection", "sig"),
    *("cookie", "key"),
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

_VALUE_KEY = r"(?:value|constant|simple|expression|default(?:Value)?)\b"
_ARGUMENTS = rf'\s*+\(((?:[^()"]{{0,80}}+\(){{0,3}}+(?:[^()"]{{0,80}}+(?="){_STRING})++)'
_NEXT_ARGUMENT = rf'"?\s*+(?:,|\)\s*+\.)\s*+(?:[\w.]{{1,80}}+\(\s*+){{0,3}}+({_STRINGS})'
_NEXT_KEY = (
    rf"""["']?(?:\s++[\w:]++="[^"]{{0,80}}+"){{0,3}}?"""
    rf"(?:(?:>[^<]{{0,200}}+|\s*+)<{_VALUE_KEY}[^<>]{{0,80}}+>"
    rf"|[\s,{{]*+{_VALUE_KEY}[ \t]*+[:=][ \t]*+)++"
)
_VALUE_BEFORE = (
    rf"""{_VALUE_KEY}\s?[:=] ?("[^"\n]*+"|'[^'\n]*+'|[^\s,:"'][^\n,:]{{0,500}}+)[\s,]++"""
    rf"""(?:name|key)\s?[:=] ?["']?[\w.-]{{0,60}}?(?:{_WORDS})"""
)
# What `toF`, `format` or `append` puts in comes later in the statement.
_FILLED_IN = (
    rf'(?:{_WORDS})\w{{0,60}}+=(?:\\?["\']?%[sd]|(?="\)))(?:\\.|[^"\n]){{0,500}}+"'
    rf'((?:[^";]{{0,80}}+(?="){_STRING})++)'
)

# Secrets that need no name, by a sign that spares most texts the pattern.
_BY_SHAPE = {
    "Bearer ": r"\bBearer +((?=[\w.~+/-]{0,200}[\d=_.-])[\w.~+/=-]{6,})",
    "Basic ": r"\bBasic +((?=[\w+/]{1,200}[\dA-Z=])[\w+/=]{8,})",
    "PRIVATE KEY-----": r"BEGIN [A-Z ]{0,20}PRIVATE KEY-----((?s:.*?))(?:-----END|\Z)",
    "hooks.slack.com": r"hooks\.slack\.com/services/([\w/]+)",
    '"@': r':"\s*+\+\s*+("[^"\n]*+")\s*+\+\s*+"@',
    "eyJ": r"\b(eyJ[\w-]{10}[\w.-]*)",
    "AKIA": r"\b(AKIA[A-Z0-9]{16})",
    "ghp_": r"\b(ghp_\w{20,})",
    "sk-": r"(?<![\w-])(sk-[\w-]{20,})",
    "xox": r"\b(xox[a-z]-[\w-]{10,})",
}
_REFERENCE = (
    r"""["']?(RAW[({])?(\{\{(env:|sys:|secret:)?[\w.?!/-]+\}\}|\$\{[\w.-]+\})[)}]?["']?\s*"""
)


def is_secret_name(name: str) -> bool:
    lower = name.lower()
    return _may_name_secret(lower) and re.search(_WORDS, lower) is not None


def is_plainly_harmless(value: str) -> bool:
    """A switch, or a number too short to be a PIN."""
    return value.lower() in ("true", "false") or (value.isdigit() and len(value) < 4)


def masked(text: str) -> str:
    """The text with every secret replaced, by a mask that doesn't tell its length."""
    pieces, done = [], 0
    for start, end in secret_spans(text):
        pieces += [text[done:start], MASK]
        done = end
    return "".join([*pieces, text[done:]])


def secret_spans(text: str) -> list[Span]:
    """Where a text, of any number of lines, holds what looks like a secret."""
    found = [*_by_name(text), *passwords_in_addresses(text)]
    for sign, pattern in _BY_SHAPE.items():
        if sign in text:
            found += [match.span(1) for match in re.finditer(pattern, text)]
    return merged(span for span in found if not _is_reference(text[slice(*span)]))


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sorted, and none is empty or overlaps another."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def passwords_in_addresses(text: str) -> Iterator[Span]:
    """The password of each `user:password@host`."""
    if "@" not in text or ":" not in text:
        return

    for word in _words_with_at_sign(text):
        address, at_sign, _ = word[0].rpartition("@")
        slashes = address.find("://")
        user = slashes + 3 if slashes >= 0 else address.find(":") + 1
        colon = address.find(":", user)
        if at_sign and user and colon >= 0 and "/" not in address[user:colon]:
            is_port = "/" in address[colon:] and address[colon + 1 :].partition("/")[0].isdigit()
            if not is_port and not address.endswith(":"):
                yield word.start() + colon + 1, word.start() + len(address)


def _words_with_at_sign(text: str) -> Iterator[re.Match[str]]:
    """And others on their lines. Most `@` in Java start a line that has no colon."""
    words = re.compile(r"""(?:[^\s"<>?&,]|[?&](?![\w.;-]{1,80}=)|,(?!\w{1,20}://))++""")
    end = 0
    while (at := text.find("@", end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
        if text.find(":", start, end) >= 0:
            yield from words.finditer(text, start, end)


def _may_name_secret(lower: str) -> bool:
    """Spares most runs the milliseconds that compiling the patterns takes."""
    return any(sign in lower for sign in _SIGNS)


def _is_reference(value: str) -> bool:
    return "{" in value and re.fullmatch(_REFERENCE, value) is not None


def _by_name(text: str) -> Iterator[Span]:
    # A few letters grow in lower case, which would shift every offset.
    lower = text.encode("ascii", "replace").decode().lower()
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
    """What the name from `start` to `end` is given, in any of the ways that files do that."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    lead = before[: len(before) - len(_match(r"[\w.%,\-\[\]]*", before[::-1], 0)[0])]
    starts_line = not lead.strip(" \t-#!\"'")
    separator = re.compile(r"""\\?["']?[ \t]*+[:=][ \t]*+""").match(text, end)

    if separator and lead.endswith(("{{", "{{?", "${", "env:", "sys:")):
        is_function = text[start - 2 : end] == "{{secret"
        pattern = r"[^:}\n]*+:?([^}\n]*+)" if is_function else r"([^}\n]*+)"
        return [_match(pattern, text, separator.end()).span(1)]
    if separator and starts_line and not (lead.endswith('"') and separator[0] == "="):
        return _to_end_of_entry(text, separator.end())
    if separator:
        return _assigned(text, separator)

    following = text[end : end + 1]
    if following == ">" and "</" not in lead[-2:]:
        return [_match(_IN_ELEMENT, text, end + 1).span()]
    if following == "(" or (starts_line and following in (" ", "\t")):
        pattern = _ARGUMENTS if following == "(" else r"[ \t]++(\S++)[ \t]*+(?m:$)"
        return [match.span(1)] if (match := re.compile(pattern).match(text, end)) else []
    is_java_name = following == '"' or text[start:end].isupper()
    if is_java_name and (match := re.compile(_NEXT_ARGUMENT).match(text, end)):
        return [match.span(1)]
    if lead.rstrip(" \"'").endswith((":", "=")) and (key := re.compile(_NEXT_KEY).match(text, end)):
        return _under_next_key(text, key)
    return []


def _assigned(text: str, separator: re.Match[str]) -> Iterator[Span]:
    start = separator.end()
    if re.compile(r"""(?!"\s*+[+,)])\s*+["']""").match(text, start):
        yield _match(rf"\s*+({_STRINGS})", text, start).span(1)
    elif separator[0] == "=":
        yield _match(_IN_QUERY, text, start).span()
    elif separator[0].startswith(" ="):
        yield _match(rf"(?:{_STRINGS}|[^;\n])*+", text, start).span()
    elif separator[0] != ":":
        yield _match(_IN_FLOW, text, start).span()


def _under_next_key(text: str, key: re.Match[str]) -> Iterable[Span]:
    """`name="password" value="x"`, and a header's name with its expression."""
    if key[0].endswith(">"):
        return [_match(_IN_ELEMENT, text, key.end()).span()]
    if "\n" in key[0] and key[0].rstrip().endswith(":"):
        return _to_end_of_entry(text, key.end())
    return [_match(f"{_STRINGS}|{_IN_FLOW}", text, key.end()).span()]


def _to_end_of_entry(text: str, start: int) -> Iterator[Span]:
    """The rest of the line, and those that carry it on: after a backslash, or indented further."""
    head = text[max(0, start - 300) : start].rpartition("\n")[2]
    indent = len(head) - len(head.lstrip(" \t-"))
    value = _match(r"(?:\\(?s:.)|.)*+", text, start)
    yield value.span()

    if value[0].strip() and head.rstrip().endswith("="):
        return

    # A block of text that is indented too little is still the secret.
    is_block = value[0].startswith(("|", ">"))
    least = 0 if is_block else indent + 1
    end = value.end()
    while line := re.compile(_NEXT_LINE, re.MULTILINE).match(text, end):
        if len(line[1]) < least or (len(line[1]) <= indent and (line[2] or line[3][:2] == "- ")):
            return
        # The keys of a map are no secret, but text may only look like one.
        end = line.end()
        yield line.start(2) if line[2] and value[0] else line.start(3), end


def _match(pattern: str, text: str, start: int) -> re.Match[str]:
    """For a pattern that always matches."""
    match = re.compile(pattern, re.MULTILINE).match(text, start)
    assert match is not None
    return match
