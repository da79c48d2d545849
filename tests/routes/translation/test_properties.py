"""Seeded properties of the translation from Kotlin and Groovy."""

import re
from contextlib import suppress
from random import Random

import pytest

from kit.routes.reading import read_java
from kit.routes.translation.files import translate
from kit.sources.source import Source, UnreadableError
from tests.routes.catalogs import catalog_of
from tests.routes.translation.test_twins import BUILDERS, CASES, IMPORTS

SUFFIXES = ["kt", "groovy"]
WORDS = [*"(){}[]<>.,;:?!=@$\"'`/\\*-\n\0é", "->", '"""', "${", "/*", "::", "?.", "@file:"]
WORDS += re.findall(r"\w+ ", "class object fun val def if else when for new as in by enum with ")
UNITS = ["(", "{", "[", '"${', "a(", "a{", "if(a)", "a=", "-", "a<", "a.", "@a(", "/*", "a?", "a->"]
UNITS += ["class A{", "a.with{", "a as ", "(A)", "with(", "a+", "a ", "`", "$", "new A(){"]
TOKEN = r'\w+|"""|\s+|.'


def read(suffix, text):
    return read_java(Source.of(f"R.{suffix}", text), catalog_of("4.22.3"))


def flattened(steps):
    return [each for step in steps for each in (step, *flattened(step.children))]


@pytest.mark.parametrize("seed", range(10))
def test_damaged_code_is_read_or_refused_and_never_crashes(seed):
    random, outcomes = Random(seed), set()
    for _ in range(150):
        _, suffix, body = random.choice(CASES)
        tokens = re.findall(TOKEN, IMPORTS + BUILDERS[suffix] % body)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(tokens))
            tokens[at : at + random.randint(0, 2)] = random.choices(WORDS, k=random.randint(0, 2))

        try:
            read(suffix, "".join(tokens))
            outcomes.add("read")
        except UnreadableError:
            outcomes.add("refused")

    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("seed", range(5))
def test_every_step_points_at_its_own_word_in_any_layout(seed):
    random = Random(seed)
    gaps = ["", " ", "\t", "\n", " /* é𝄞 */ ", " // a\n  "]
    for _, suffix, body in CASES:
        spread = re.sub(r"(?<=\))(?=\.(?:to|log)\()", lambda _: random.choice(gaps), body)
        text = IMPORTS + BUILDERS[suffix] % spread
        steps = flattened(read(suffix, text).steps)

        places = [step.at for step in steps if step.name in ("from", "to", "log", "when")]
        assert places
        for at in places:
            assert text.split("\n")[at.line - 1].startswith(at.value, at.column - 1)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("seed", range(5))
def test_a_string_has_the_value_that_was_escaped_into_it(suffix, seed):
    random = Random(seed)
    escapes = {"\\": r"\\", '"': r"\"", "$": r"\$", "\n": r"\n", "\t": r"\u0009"}
    for _ in range(40):
        value = "".join(random.choices([*escapes, *"au{}'/*é𝄞 "], k=random.randint(1, 12)))
        written = "".join(escapes.get(character, character) for character in value)

        file = read(suffix, IMPORTS + BUILDERS[suffix] % f'from("timer:t").log("{written}")')

        assert file.steps[0].children[1].options["message"].value == value


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("unit", UNITS)
def test_endless_repetition_ends_within_the_limits(suffix, unit):
    text = BUILDERS[suffix] % (unit * 3000)

    with suppress(UnreadableError):
        assert len(translate(Source.of(f"R.{suffix}", text), text).java) < 20 * len(text)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_over_the_limit_is_refused(suffix):
    with pytest.raises(UnreadableError, match="more than the limit"):
        read(suffix, IMPORTS + BUILDERS[suffix] % ('from("a:b")\n' * 60_000))
