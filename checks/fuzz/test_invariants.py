"""Keeps the fuzzer's invariants in step with the parsers. Needs no atheris."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.fuzz import binaries, hook
from checks.fuzz.invariants import INVARIANTS
from checks.fuzz.seeds import SEEDS, WORDS
from kit.agent_setup.hooks.protocols import PROTOCOLS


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


def test_the_hooks_seeds_find_the_mistake_after_an_edit_and_at_the_turns_end():
    told = ["soon" in (hook.hook(seed) or "") for seed in hook.seeds()]

    assert told == [False, True, True] * len(PROTOCOLS)


@given(st.sampled_from(hook.seeds()), st.sampled_from(hook.WORDS), st.integers(0, 200))
def test_an_event_with_a_word_spliced_in_keeps_the_invariants(seed, word, place):
    hook.hook(seed[:place] + word.encode() + seed[place:])
