from hypothesis import given
from hypothesis import strategies as st

from kit.semantics.mentions import Mentions
from kit.sources.source import Source

TEXTS = st.text('ab._-" é\n', max_size=30)


@given(st.lists(TEXTS, max_size=6), st.lists(st.text('ab._-" é\n', max_size=4), max_size=20))
def test_the_index_finds_what_a_search_finds(texts, questions):
    mentions = Mentions([Source.of(f"{number}.yaml", text) for number, text in enumerate(texts)])
    for number in range(30):
        assert not mentions.is_mentioned(f"absent{number}")

    for words in questions:
        assert [each.text for each in mentions.files_with(words)] == [
            text for text in texts if words in text
        ]
        assert mentions.is_mentioned(words) == any(words in text for text in texts)
