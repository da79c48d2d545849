"""Keeps the fuzzer's invariants in step with the parsers. Needs no atheris."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.fuzz import binaries
from checks.fuzz.invariants import INVARIANTS
from checks.fuzz.seeds import SEEDS, WORDS


@pytest.mark.parametrize("name", INVARIANTS)
@given(data=st.data())
def test_a_seed_with_words_spliced_in_keeps_the_invariants(name, data):
    text = data.draw(st.sampled_from(SEEDS[name]))
    for word in data.draw(st.lists(st.sampled_from(WORDS[name]), max_size=4)):
        place = data.draw(st.integers(0, len(text)))
        text = text[:place] + word + text[place:]

    INVARIANTS[name](text)


@pytest.mark.parametrize("name", binaries.INVARIANTS)
@given(data=st.data())
def test_a_seed_with_changed_bytes_keeps_the_invariants(name, data):
    seed = data.draw(st.sampled_from(binaries.seeds(name)))
    place, patch = data.draw(st.integers(0, len(seed))), data.draw(st.binary(max_size=4))

    binaries.INVARIANTS[name](seed[:place] + patch + seed[place + len(patch) :])
