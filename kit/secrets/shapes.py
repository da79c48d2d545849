"""Finds secrets that have no revealing name: in addresses, in commands and by their shape.

Each of them is within one line, so only the lines that are shown need to be searched.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from kit.secrets.names import Span, is_plainly_harmless

IsHarmless = Callable[[str, str], bool]
"""Takes a scheme and a query parameter's name, and says whether the value is safe to show."""

_WEB = r"(?:[\w-]+[-+])?(?:https?|wss?)|git|"
_SQL_PASSWORD = r"""(?i)\bidentified (?:with \w+ )?by +('[^']*+'|"[^"]*+"|[^\s"';?]++)"""

# A pattern is only tried on the lines that contain its key.
_KNOWN_SHAPES = {
    "Bearer ": r"\bBearer +((?=[\w.~+/-]{0,200}[\d=_.-])[\w.~+/=-]{6,})",
    "Bearer": r"""(?:["'>]|: )Bearer +(\w{6,}+)(?=["'<]|$)""",
    "sshpass": r"sshpass +-p ?(\S+)",
    "Basic ": r"\bBasic +((?=[\w+/]{1,200}[\dA-Z=])[\w+/=]{8,})",
    "hooks.slack.com": r"hooks\.slack\.com/services/([\w/]+)",
    "/bot": r"/bot(\d+(?::|%3A)[\w-]+)",
    '"@': r':"\s*+\+\s*+("[^"\n]*+")\s*+\+\s*+"@',
    ":x-oauth": r"://([^\s/:@]++):x-oauth",
    " by ": _SQL_PASSWORD,
    " BY ": _SQL_PASSWORD,
    "pgp(": r'\bpgp\([^,()]++,[^,()]++,\s*+("[^"]*+")',
    "eyJ": r"\b(eyJ[\w-]{10}[\w.-]*)",
    "AKIA": r"\b(AKIA[A-Z0-9]{16})",
    "_": r"\b((?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|whsec)_\w{8,})",
    "-": r"(?<![\w-])(sk-[\w-]{20,}|(?:xox[a-z]|glpat)-[\w-]{10,})",
    "-u": r"""(?<!\w)-u(?:ser)?(?:["'], ?["']|[ =]?["']?)[^\s:]{1,99}+:([^\s"']+)""",
    "-p": r"""(?<![\w-])-p(?:["'], ?["']| ?["']?)(?=[^\s"'/:]{0,99}\d)(?![\d:]+\b)([^\s"'/]++)""",
    ":": r"""(?:-H|--header)(?:["'], ?| )\\?["'][\w-]{1,99}+: ?([^"']+)""",
}
_EXPRESSION = r"""\$(?:simple)?\{[^{}"']*+\}|\{\{[^{}:]*+\}\}|\{\{(?:env|sys|secret):[^{}:]*+\}\}"""
_NEXT_PARAMETER = r"&(?:amp;)?[\w.\[\]-]{1,80}+="
_IN_ADDRESS = (
    r"(?<![\w+.{$:/-])(?P<scheme>[a-z][\w+-]{0,40}+):(?=[^\s:])"
    r"""|(?:\?|&(?:amp;)?|(?<=["'])(?=[\w.-]{1,80}+=[^\s&"']{0,200}+&))"""
    r"(?P<name>[\w.\[\]-]{1,80}+)=(?!=)"
)
_VALUE = (
    rf"""RAW\([^)]*+\)?|(?:{_EXPRESSION}|"\s?\+\s?\x22"""
    rf"""|(?!{_NEXT_PARAMETER}|\](?:\W|$)|\}}\}})[^\s"'<]|'(?=\w))*+"""
)
_COMMAND_ARGUMENTS = rf"""[?&;]args=((?:\\.|(?!{_NEXT_PARAMETER}|"(?:[,)/>]|\s*$)).)*+)"""
_LISTED_ARGUMENTS = r"""(?:args|command)["']? ?[:=] ?\[([^\]]*+)"""
_URL = (
    r"""(?:(?:https?|wss?):(?://)?[^\s/"'<>?]*+|(?=/(?:(?:web)?hooks?|bot|services)/))"""
    r"""((?:/[^\s/"'<>?&]*+)*+(?:\?\w++(?![=.\[-]))?)"""
)
# These words are too common to be the names of secrets, unless the value looks like a password.
_AFTER_COMMON_WORD = (
    r"""(?i)(?:key|token|(?<![\w-])-[a-z])["']?(?: ?[:=>(,] ?| )["']?([^\s"'<&,;)]{7,200}+)"""
)
_HEXADECIMAL = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?!\d{16})[0-9a-f]{16}"
# A date's pattern, one of Camel's headers, and an id that an editor generated.
_NO_SECRET = r"yyyy|HHmm|^Camel[A-Z][a-zA-Z\d]+$|^[a-z][a-zA-Z-]+-[0-9a-f]{8}$"
_BEFORE_TOKEN = r"(?i)hook|token|secret|key|trigger"

# The pairs of consonants that are common in English words, and in the abbreviations of programs.
_COMMON_PAIRS = (
    "bj bl br bs cc ch ck cl cr cs ct db dd dg dl dm dp dr ds ff fl fr ft gg gh gl gm gn gr gs "
    "gt hr ht js ks lc ld lf lk ll lp ls lt lv mb ml mm mn mp mq ms nc nd nf ng nj nk nl nm nn np "
    "nq nr ns nt nv pd ph pl pp pr ps pt ql rb rc rd rf rg rk rl rm rn rp rr rs rt rv rw sc sf sh "
    "sk sl sm sn sp sq ss st sw tb tc tf th tl tm tn tp tr ts tt tw wh wn wr ws xc xm xp xs xt"
)


def is_no_web_address(scheme: str, _name: str) -> bool:
    """Whether a query is harmless, if there is no catalog. Only those of web addresses are not."""
    return re.fullmatch(_WEB, scheme) is None


def shaped_secrets(line: str, is_harmless: IsHarmless) -> Iterator[Span]:
    for sign, pattern in _KNOWN_SHAPES.items():
        if sign in line:
            yield from (match.span(1) for match in re.finditer(pattern, line))

    if "@" in line:
        yield from _user_parts(line)
    for match in re.finditer(_AFTER_COMMON_WORD, line):
        if not {"/", "."} & set(match[1]) and _mixes_kinds(match[1]):
            yield match.span(1)
    if "/" in line:
        yield from _path_tokens(line)
    if "=" in line and ("?" in line or "&" in line):
        yield from _query_values(line, is_harmless)
    if "args" in line or "command" in line:
        for match in re.finditer(_COMMAND_ARGUMENTS, line):
            yield from command_arguments(line, *match.span(1))
        for match in re.finditer(_LISTED_ARGUMENTS, line):
            words = re.compile(r"""(?<=["'])[^\s"'/\\]++(?=["'])""").finditer(line, *match.span(1))
            yield from (word.span() for word in words if _mixes_kinds(word[0]))


def command_arguments(text: str, start: int, end: int) -> Iterator[Span]:
    """Yields a command's arguments, as any may be a secret. Flags and expressions are skipped."""
    words = re.compile(
        rf"(?<![^\s=(\x22])--?[a-zA-Z][a-z-]*+(?![^\s=])=?|RAW\(|((?:{_EXPRESSION}|\S)++)"
    )
    for word in words.finditer(text, start, end):
        if word[1] and is_literal(word[1]):
            yield word.span(1)


def is_literal(value: str) -> bool:
    """Whether a value spells out something that could be a secret."""
    rest = re.sub(rf"{_EXPRESSION}|RAW|%[sd]", "", value) if "{" in value or "%" in value else value
    is_bean_or_amount = re.fullmatch(r"#(?:bean:)?[a-z][a-zA-Z]*|\d{1,3}(?:00+|m?s|[mhd])", rest)
    return any(map(str.isalnum, rest)) and not is_plainly_harmless(rest) and not is_bean_or_amount


def random_words(line: str) -> Iterator[Span]:
    """Yields the words that look like keys or tokens, but not the rest of a path around them."""
    for token in re.finditer(r"[A-Za-z0-9+/_-]{8,}+(?:==?(?![^\s\"'&<,;)]))?", line):
        parts = token[0].split("/")
        if any(map(_looks_random, parts)) or (len(token[0]) >= 24 and _looks_random(token[0])):
            start = token.start()
            for part in parts:
                if not re.fullmatch(r"[A-Z]?[a-z_-]*\d{0,4}", part) or _looks_random(part):
                    yield start, start + len(part)
                start += len(part) + 1


@lru_cache(maxsize=4096)
def _looks_random(text: str) -> bool:
    """Whether the text changes case or has unusual pairs of letters more often than words do."""
    if re.search(_HEXADECIMAL, text):
        return True
    if re.search(_NO_SECRET, text):
        return False
    runs = re.findall(r"[A-Za-z0-9]+", text[:500])
    return any(map(_is_odd, runs)) or (len(text) >= 20 and _is_odd(" ".join(runs)))


def _is_odd(word: str) -> bool:
    has_digit = not word.replace(" ", "").isalpha()
    if len(word) < (8 if has_digit else 12):
        return False

    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", word)
    pairs = re.findall(r"(?=([b-df-hj-np-tv-xz]{2}))", " ".join(pieces).lower())
    unusual = sum(pair not in _COMMON_PAIRS for pair in pairs)
    runs = word.count(" ") + 1
    changes, neighbours = len(pieces) - runs, len(word) - 2 * runs + 1
    least = max(0.33, 0.55 - len(word) / 100) if changes else 0.3
    return neighbours > 6 and (changes + unusual) / neighbours >= least


def _mixes_kinds(word: str) -> bool:
    """Whether letters and digits are mixed in a way that `v1` and `oauth2` are not."""
    runs = re.findall(r"[A-Za-z0-9]{7,}", re.sub(_EXPRESSION, " ", word))
    return any(not run.isalpha() and not re.fullmatch(r"\d{1,12}|[a-z]+4j", run) for run in runs)


def _path_tokens(line: str) -> Iterator[Span]:
    for url in re.finditer(_URL, line):
        start, is_suspect = url.start(1), re.search(_BEFORE_TOKEN, line[url.start() : url.start(1)])
        for segment in re.split("[/?]", url[1]):
            is_word = re.fullmatch(r"[a-z_.-]{0,15}\d{0,4}\W*", segment)
            if _mixes_kinds(segment) or (is_suspect and not is_word and is_literal(segment)):
                yield start, start + len(segment)
            is_suspect = is_suspect or re.search(_BEFORE_TOKEN, segment)
            start += len(segment) + 1


def _query_values(line: str, is_harmless: IsHarmless) -> Iterator[Span]:
    scheme, done = "", 0
    while found := re.compile(_IN_ADDRESS).search(line, done):
        done = found.end()
        if found["scheme"]:
            scheme = found["scheme"]
        elif value := re.compile(_VALUE).match(line, done):
            if is_literal(value[0]) and not is_harmless(scheme, found["name"]):
                yield value.span()
            elif inner := re.compile(r"\?[\w.-]{1,80}+=(.*)").search(line, *value.span()):
                # The value is an address with a query of its own.
                yield from [inner.span(1)] if is_literal(inner[1]) else []
            done = value.end()


def _user_parts(line: str) -> Iterator[Span]:
    """Yields the passwords in addresses, and the user names that may be tokens."""
    yield from passwords_in_addresses(line, has_port=False)
    for match in re.finditer(r"""://([^\s/:@"'<>?]++)(:[^\s/@]{0,99}+)?@""", line):
        is_web = line.endswith(("http", "https"), 0, match.start())
        is_name = re.fullmatch(r"[a-z._-]{1,15}", match[1]) and (match[2] or not is_web)
        if not is_name and is_literal(match[1]):
            yield match.span(1)


def passwords_in_addresses(text: str, *, has_port: bool = True) -> Iterator[Span]:
    """Yields the password of each `user:password@host`.

    In `a:12/b@c`, `12/b` is a port and a path, or a password. `has_port` decides unclear cases.
    """
    if "@" not in text or ":" not in text:
        return

    for word in _words_with_at_sign(text):
        address, at_sign, _ = word[0].rpartition("@")
        slashes = address.find("://")
        user = slashes + 3 if slashes >= 0 else address.find(":") + 1
        colon = address.find(":", user)
        if at_sign and user and colon >= 0 and "/" not in address[user:colon]:
            is_port = "/" in address[colon:] and address[colon + 1 :].partition("/")[0].isdigit()
            is_host = has_port or re.search(r"\.|localhost", address[user:colon])
            is_port = is_port and bool(is_host or address.endswith("/"))
            if not is_port and not address.endswith(":"):
                yield word.start() + colon + 1, word.start() + len(address)


def _words_with_at_sign(text: str) -> Iterator[re.Match[str]]:
    """Yields the words of the lines that have both `@` and `:`, which most annotations don't."""
    words = re.compile(r"""(?:[^\s"<>?&,]|[?&](?![\w.;-]{1,80}=)|,(?!\w{1,20}://))++""")
    end = 0
    while (at := text.find("@", end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
        if text.find(":", start, end) >= 0:
            yield from words.finditer(text, start, end)
