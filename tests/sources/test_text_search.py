from hypothesis import given
from hypothesis import strategies as st

from kit.sources.source import Source
from kit.sources.text_search import TextSearch

texts = st.lists(st.sampled_from(["order", "Id", "s", "é", "_", " ", "(", "1"]), max_size=6).map(
    "".join
)


@given(st.lists(texts, min_size=25, max_size=30), st.lists(texts, min_size=40, max_size=40))
def test_the_index_finds_what_reading_every_source_finds(contents, wanted):
    sources = [Source.of(f"{number}.java", text) for number, text in enumerate(contents)]
    search = TextSearch(sources)
    for text in wanted:
        found = sorted(search.holding(text), key=sources.index)
        assert found == [source for source in sources if text in source.text]
