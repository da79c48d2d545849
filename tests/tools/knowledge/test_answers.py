"""A search returns the section that explains, with its example, and labels a newer version's."""

import pytest

from kit.tools.paging import RESULT_BYTES, size_of
from tests.knowledge_machine import PAGES

GUIDE = """# Routing guide

## Holding back large orders

Put a filter before the slow step. The route below shows it:

```java
from("direct:orders").filter(header("large")).to("direct:review");
```

```xml
<route><from uri="direct:orders"/><filter><header>large</header><to uri="direct:review"/></filter></route>
```

The other orders go on.

## Counting seconds

```xml
<route><from uri="timer:clock?periodd=1000"/><to uri="log:out"/></route>
```
"""  # noqa: E501


def first(machine, query, **arguments):
    return machine.search(query, **arguments)["results"][0]


@pytest.mark.parametrize(
    ("dsl", "code"),
    [
        ("java", '.filter(header("large"))'),
        ("xml", "<header>large<"),
        ("yaml", "expression: large"),
    ],
)
def test_the_example_is_in_the_dsl_and_the_text_is_the_whole_section(machine, dsl, code):
    machine.add_folder(PAGES | {"manual/guide.md": GUIDE})

    hit = first(machine, "hold back large orders", dsl=dsl)

    assert hit["example"]["dsl"] == dsl and code in hit["example"]["code"]
    assert hit["content"].endswith("shows it:\n\n[See the example.]\n\nThe other orders go on.")


def test_the_dsl_is_the_projects(machine):
    machine.add_folder(PAGES | {"manual/guide.md": GUIDE})
    (machine.root / "a.camel.xml").write_text('<route><from uri="timer:a"/></route>')

    assert first(machine, "hold back large orders")["example"]["dsl"] == "xml"


def test_code_with_an_error_is_quoted_but_is_no_example(machine):
    machine.add_folder(PAGES | {"manual/guide.md": GUIDE})

    hit = first(machine, "counting seconds", dsl="xml")

    assert "example" not in hit and "periodd" in hit["content"]


def shop_page(filler):
    rows = "\n".join(f"| `code{n}` | Stands for {'one of many things ' * 3}|" for n in range(90))
    return f"""# Shop

Sells things.

## Endpoint Options

### Query Parameters

| Name | Description | Default | Type |
| --- | --- | --- | --- |
| **refundDelay** (common) | How long a refund waits. {"It says more. " * 40} | 30 | int |

## Refunds

A refund goes back to the card.

{filler}

## Vouchers

A refund of a voucher is another voucher.

## Codes

| Code | Means |
| --- | --- |
{rows}
| `zebra` | A striped parcel |
"""


def shop_hit(machine, query, filler=""):
    machine.add_folder(PAGES | {"components/4.8.x/shop-component.md": shop_page(filler)})
    found = machine.search(query)
    assert size_of(found) <= RESULT_BYTES
    return found["results"][0]


def test_other_sections_and_options_that_match_follow_the_best_section(machine):
    hit = shop_hit(machine, "does a refund go back to the card")

    assert hit["section_title"] == "Refunds" and "truncated" not in hit
    assert hit["content"].startswith("A refund goes back to the card.\n\n## Vouchers\n\nA refund")
    (option,) = hit["options"]
    assert option.startswith("refundDelay") and option.endswith("...\nDefault: 30. Type: int.")


def test_a_long_section_leaves_room_for_the_options(machine):
    filler = "\n\n".join(f"Clerk {n} {'counts the coins ' * 20}." for n in range(30))

    hit = shop_hit(machine, "does a refund go back to the card", filler)

    assert hit["truncated"] and hit["content"].startswith("A refund goes back to the card.")
    assert hit["options"][0].startswith("refundDelay")


def test_a_long_table_is_shown_around_the_row_that_matches(machine):
    hit = shop_hit(machine, "which code means a striped parcel")

    assert "| `zebra` |" in hit["content"] and "`code0`" not in hit["content"]
    assert hit["content"].count("| Code | Means |") == 1 and hit["truncated"]


def test_a_question_gets_a_section_and_an_options_name_its_row(machine):
    explained = machine.search("named parameters in SQL", version="4.22.3", dsl="java")
    hit = explained["results"][0]

    assert hit["section_title"] == "Using named parameters" and ":#" in hit["example"]["code"]
    assert explained["status"] == "VERIFIED" and "newer" not in hit
    for query in ("sql allowNamedParameters", "sql allow named parameters"):
        assert first(machine, query, version="4.22.3")["content"].startswith("allowNamedParameters")

    whole = machine.search("named parameters in SQL", version="4.22.3", **explained["more"])
    assert size_of(explained) <= RESULT_BYTES < size_of(whole)


def test_a_version_with_only_options_borrows_newer_pages(machine):
    found = machine.search("kafka saslAuthType authentication", version="4.14.9", dsl="java")
    hit = found["results"][0]

    assert found["status"] == "UNVERIFIED" and "from Camel 4.22.3" in found["reason"]
    assert found["binding"]["camelVersion"] == "4.14.9" and size_of(found) <= RESULT_BYTES
    assert (hit["newer"], hit["source_version"]) == (True, "4.22.3") and "/4.22.x/" in hit["url"]
    assert "saslAuthType" in hit["not_in_version"] and "brokers" not in hit["not_in_version"]
    assert "saslAuthType" not in str(hit.get("example"))

    read = machine.call("read", url=hit["url"], camel_version="4.14.9")
    assert read["newer"] and "saslAuthType" in read["not_in_version"]

    # Options are always the bound version's, and a component that it lacks has no page.
    row = machine.search("kafka maxPollRecords", version="4.14.9")
    assert (row["status"], row["results"][0]["source_version"]) == ("VERIFIED", "4.14.9")
    asked = machine.search("how do I set kafka's maxPollRecords", version="4.14.9", max_results=5)
    assert all(each.get("newer") or "\n## " not in each["content"] for each in asked["results"])
    assert machine.call("component_info", component="openai", version="4.14.9")["found"] is False
    listed = machine.search("openai chat completion", version="4.14.9", max_results=10)["results"]
    assert not [each for each in listed if "/openai-" in each["id"]]


def test_a_versions_own_pages_end_the_borrowing(machine):
    assert first(machine, "kafka kerberos config file")["newer"]

    machine.add_folder()

    assert first(machine, "kafka kerberos keytab")["content"].startswith("Name a keytab.")


def test_a_purpose_leads_from_everyday_words_to_an_option(machine):
    hit = first(machine, "add text to the end of a file", version="4.22.3")

    assert hit["id"].endswith("/file-component.html") and hit["content"].startswith("fileExist")
    assert "Add text to the end" not in str(hit)


@pytest.mark.parametrize(
    ("query", "dsl", "code"),
    [
        ("append to an existing file", "java", '.to("file:outbox?fileExist=Append")'),
        ("consume files in random order", "xml", '<from uri="file:inbox?shuffle=true"/>'),
        ("csv ignoreEmptyLines", "yaml", "ignoreEmptyLines: true"),
        ("set the User-Agent of an HTTP call", "java", "userAgent={{http.userAgent}}"),
    ],
)
def test_an_option_that_no_route_shows_gets_an_example_from_the_catalog(machine, query, dsl, code):
    example = first(machine, query, version="4.22.3", dsl=dsl)["example"]

    assert example["source"] == "catalog" and code in example["code"]


def test_an_option_that_is_on_by_default_is_turned_off_only_on_request(machine):
    def code(query):
        return str(first(machine, query, version="4.22.3", dsl="java").get("example"))

    assert "consumeLockEntity=false" in code("don't lock JPA entities while they are consumed")
    assert "consumeLockEntity" not in code("lock JPA entities while they are consumed")


@pytest.mark.parametrize(
    ("language", "fragment", "code"),
    [
        ("java", '.setHeader("size", constant("large"))', "name: size"),
        ("java", 'from("file:orders?noop=true");', "file:orders?noop=true"),
        ("java", 'from("direct:a").process(new SizeCheck()).to("...");', "ref: sizeCheck"),
        ("java", "onException(MyException.class).continued(true);", "com.example.MyException"),
        ("java", 'simple("${header.size} > 100")', "- filter:"),
        ("java", '// route: from("direct:a").to("log:large")\nsend(order);', "log:large"),
        ("xml", '<from uri="file:orders?noop=true"/>', "file:orders?noop=true"),
        ("xml", '<onCompletion><to uri="log:large"/></onCompletion>', "onCompletion:"),
    ],
)
def test_a_fragment_becomes_a_whole_route_in_another_dsl(machine, language, fragment, code):
    page = f"# Guide\n\n## Holding back large orders\n\nSo:\n\n```{language}\n{fragment}\n```\n"
    machine.add_folder(PAGES | {"manual/guide.md": page})

    example = first(machine, "hold back large orders", dsl="yaml")["example"]

    assert code in example["code"] and "from:" in example["code"]


def test_a_section_without_a_route_may_have_kits_own_example(machine):
    query = "redeliver with exponential backoff"
    example = first(machine, query, version="4.22.3", dsl="yaml")["example"]

    assert example["source"] == "template" and "useExponentialBackOff: true" in example["code"]


@pytest.mark.parametrize(
    ("query", "code"), [("avoid duplicates", ".idempotentConsumer("), ("read CSV", ".unmarshal(")]
)
def test_a_general_question_starts_with_an_explanation_and_not_an_option(machine, query, code):
    hit = first(machine, query, version="4.22.3", dsl="java")

    assert hit["section_title"] != "Options" and code in hit["example"]["code"]
