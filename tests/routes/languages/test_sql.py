"""The reader of SQL finds what a plain statement has, and takes any other text without failing."""

from hypothesis import given
from hypothesis import strategies as st

from kit.routes.languages.sql import code_of, column_spans, created_tables, insert_in, table_in

PIECES = [
    *(
        "select ",
        "insert into ",
        "update ",
        "create table ",
        " from ",
        " where ",
        " values ",
        " as ",
    ),
    *("item", "İd", " int", " ", "\n", *"(),;'\"[]=\\", "--", "/*", "*/", "${", "}", "$$", ":#"),
]
SOUP = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)
NAMES = st.lists(st.from_regex(r"c_[a-z0-9]{1,5}", fullmatch=True), min_size=1, unique=True)
TYPES = st.sampled_from(["int", "decimal(9, 2)", "varchar(9) default 'a,b;(' /* ), */ not null"])
VALUES = st.sampled_from(["1", ":#a", "'a,b'", "'it''s, (so)'", ":#${body[a]}", "/* , */ null"])


@given(SOUP)
def test_any_text_is_read(text):
    code = code_of(text)
    assert len(code) == len(text)

    table, insert = table_in(code), insert_in(code)
    spans = column_spans(code) + ([table.span(1)] if table else [])
    assert all(text[start:end] == code[start:end] != "" for start, end in spans)
    assert insert is None or min(insert.columns, insert.values) > 0
    assert all(name for name, _ in created_tables(text) or ())


@given(NAMES, TYPES)
def test_a_table_has_the_columns_that_it_is_created_with(names, kind):
    definitions = ",\n".join(f"{each.upper()} {kind}" for each in names)
    script = f"-- Items\nCREATE TABLE item ({definitions}, primary key ({names[0]}));"
    assert created_tables(script) == [("item", dict.fromkeys(names, kind.split("(")[0]))]


@given(NAMES, st.lists(VALUES, min_size=1))
def test_an_insert_is_counted(names, values):
    code = code_of(f"insert into item ({', '.join(names)}) values ({', '.join(values)})")
    assert insert_in(code)[:2] == (len(names), len(values))
    assert [code[start:end] for start, end in column_spans(code)] == names


@given(NAMES, VALUES)
def test_a_query_names_its_table_and_columns(names, value):
    code = code_of(f"select {', '.join(names)} from item where id = {value}")
    assert table_in(code)[1] == "item"
    assert [code[start:end] for start, end in column_spans(code)] == [*names, "id"]
