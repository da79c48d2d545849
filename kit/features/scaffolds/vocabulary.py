"""Collects the words, numbers and header names that an application may look for in a message.

They stand in for what the follower can't work out, such as the keys of a computed table.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from kit.features.scaffolds.isolation import Isolation
from kit.features.scaffolds.samples.classes import date_in
from kit.features.scaffolds.samples.conditions import text_matching
from kit.features.scaffolds.samples.paths import separator_in
from kit.features.scaffolds.samples.sample import DATE, DATE_TIME
from kit.routes.effects import Part
from kit.secrets.masking import masked
from kit.secrets.names import is_secret_name
from kit.semantics.flow.mentions import count_setters
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED

# In a larger application, most files have nothing to do with one route.
_MAX_SOURCES = 30
_DATA_FILE = re.compile(r".*\.(sql|csv|xslt?|vm|ftl|mustache|jslt|groovy)")
_WORD = re.compile(r"[A-Za-z0-9][\w .+-]{0,23}")
_LITERAL = re.compile(r"""(\w*)(\(\s*)?(?:"((?:[^"\\\n]|\\.)*)"|'([^'\\\n]*)')""")
_NAMING = re.compile(
    r"\w*([hH]eader|Property|Variable|Parameter|Template|Route|Id|Exception|Named|Bean|Component)"
    r"|variable|bean|process|id|log|info|debug|warn|direct|seda|mock|bind|parameter|constant"
)
_TESTING = re.compile(
    r"(?i)\.of|asList|entry|put|insert|equal|contains|With\(|\bcase\b|\.in\(|==|values"
)
_ENUM = re.compile(r"\benum\s+\w+[^{]*\{([^;}]*)")
_NUMBER = re.compile(r"(?<![\w.:{-])\d[\d_]{0,6}(?![\w:-])")
_HEADER = re.compile(
    r"""(?:(?:@|\.get|\b)[hH]eader\(|[hH]eaders(?:\(\))?(?:\.get\(|\[)|:param name=)["']([\w-]+)"""
    r"|\bheaders?\.(\w+)\b(?!\()"
)
_OF_FRAMEWORKS = re.compile(r"(%\w+\.)?(camel(?!\.(route-?template|beans))|spring|quarkus|server)")
_PARSERS = {"LocalDate.parse": DATE, "LocalDateTime.parse": DATE_TIME, "LocalTime.parse": "10:30"}


class Vocabulary:
    def __init__(self, isolation: Isolation, met: Iterable[Source]) -> None:
        """`met` are the files of the steps and the code that a message is known to pass."""
        self._isolation, semantics = isolation, isolation.semantics
        own = [it for it in semantics.contents.sources if it.path not in semantics.properties.tests]
        near = {each.path: each for each in met}
        if len(own) <= _MAX_SOURCES:
            code = (each for each in own if each.path.suffix == ".java")
            routes = (each.file.source for each in isolation.files if each.visits)
            near |= {each.path: each for each in (*code, *routes, *self._data_files())}

        lines = (line for each in near.values() for line in masked(each.text).splitlines())
        is_comment = re.compile(r"\s*(import |package |//|/?\*|#|--|<\?xml)").match
        self._lines = [it for it in lines if not is_comment(it) and not is_secret_name(it)]
        self.text = "\n".join(self._lines)

    def _data_files(self) -> Iterator[Source]:
        resources = self._isolation.semantics.resources
        for name in list(filter(_DATA_FILE.fullmatch, resources.main_files()))[:_MAX_SOURCES]:
            with suppress(UnreadableError):
                if path := resources.find(name):
                    yield resources.source(path)

    @cached_property
    def headers(self) -> list[str]:
        """The names that something reads, and that no step and no code sets."""
        semantics = self._isolation.semantics
        return [
            name
            for name in dict.fromkeys(one or other for one, other in _HEADER.findall(self.text))
            if not name.startswith("Camel")
            if not any(count_setters(semantics, it, name) for it in (Part.HEADER, Part.PROPERTY))
            if not re.search(rf'(setHeader|setProperty|put)\("{name}"', self.text)
        ]

    @cached_property
    def keys(self) -> list[str]:
        """The words that the application lists, or compares with."""
        members = (re.sub(r"\([^)]*\)", "", each) for each in _ENUM.findall(self.text))
        constants = [it for each in members for it in re.findall(r"\b[A-Z]\w*", each)]
        if "name().toLowerCase" in self.text:
            constants = [each.lower() for each in constants]
        found = (*self._configured(), *self._literals[0], *constants, *self._address_endings())
        return [it for it in dict.fromkeys(found) if _WORD.fullmatch(it) and it == it.strip()]

    @cached_property
    def words(self) -> list[str]:
        """The likeliest come first."""
        others = (it for it in self._literals[1] if it.isalnum() and _WORD.fullmatch(it))
        found = dict.fromkeys((*self.keys[:4], *self._shaped(), *self.keys, *others))
        return [each for each in found if masked(each) == each]

    @cached_property
    def _literals(self) -> tuple[list[str], list[str]]:
        """The texts in lines that test or list values, and those in other lines."""
        tested: list[str] = []
        others: list[str] = []
        for line in self._lines:
            for call, is_first, text, character in _LITERAL.findall(line):
                is_name = is_first and _NAMING.fullmatch(call)
                if not is_name and not re.search(r"^\s*[@<]|\b(bean|method)\(", line):
                    (tested if _TESTING.search(line) else others).append(text or character)
        return tested, others

    @cached_property
    def numbers(self) -> list[int]:
        code = re.sub(r'"[^"\n]*"|@\w+\(.*|(?i:.*(delay|timeout|port|redeliver).*)', "", self.text)
        values = (
            value for key, value in self._properties() if not re.search("port$|delay|timeout", key)
        )
        limits = re.findall(r"(?:[<>]=? ?|&[lg]t;=? ?|\.\.|range ')(\d{1,7})\b", self.text)
        defaults = re.sub(r"[:}]", " ", " ".join(values))
        found = [*limits, *_NUMBER.findall(f"{code} {defaults}")]
        return list(dict.fromkeys(int(each.replace("_", "")) for each in found))

    def _properties(self) -> Iterator[tuple[str, str]]:
        for entry in self._isolation.semantics.properties.entries():
            key, value = entry.key.value, entry.value.value
            if not (_OF_FRAMEWORKS.match(key) or is_secret_name(key)) and masked(value) == value:
                yield key, value

    def _configured(self) -> Iterator[str]:
        """Yields the keys of maps, the items of lists and the parameters of route templates."""
        properties = list(self._properties())
        holders = Counter(key.rpartition(".")[0] for key, _ in properties)
        for key, value in properties:
            holder, _, last = key.rpartition(".")
            if key.endswith("]") or "," in value or re.search(r"\]\.(?!template|route)", key):
                yield from re.split(r"\s*,\s*", value)
            elif holders[holder] > 1 and key not in self.text and re.fullmatch(r"\w+", last):
                yield last

    def _address_endings(self) -> Iterator[str]:
        """Yields the ends of the addresses that no step names, so that a message may."""
        isolation = self._isolation
        free = [it.address for it in isolation.consumers if it.address not in isolation.called]
        for address in free if len(free) > 2 else ():
            if COMPUTED not in address and address.startswith(("direct:", "seda:")):
                yield re.split(r"[:.-]", address)[-1]

    def _shaped(self) -> Iterator[str]:
        """Yields texts in the formats that code parses."""
        for call, _, text, _ in _LITERAL.findall(self.text):
            pattern = text.replace("\\\\", "\\")
            if call in ("split", "tokenize", "indexOf") and pattern:
                yield separator_in(pattern).join(("12", "34", "56", "78"))
            elif call in ("matches", "compile", "regex"):
                yield text_matching(pattern)
            elif call in ("ofPattern", "SimpleDateFormat"):
                yield date_in(pattern)
        yield from (text for call, text in _PARSERS.items() if call in self.text)
        lengths = re.findall(r"length\(\) [=!<>]=? ([1-9]\d?)\b", self.text)
        for length in lengths:
            yield ("1234567890" * 10)[: int(length)]
        if re.search(r"% 1[01]\b", self.text):
            # One of these has the right check digit.
            start = "4407700900123456"[: max(map(int, lengths), default=8) - 1]
            yield from (f"{start}{digit}" for digit in range(10))
        if re.search(r"substring|charAt", self.text):
            yield "4407 7009 0012 3456 7890"
