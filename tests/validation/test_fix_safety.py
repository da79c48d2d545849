"""Which findings carry a fix. Run with -s to see the figures."""

import random
import re
import string
from collections import Counter
from pathlib import Path

import pytest

from kit.catalog_data.entries import Kind
from kit.near_names import certain_name
from kit.validation.fix_safety import is_typing_error
from tests.marked_projects import report_of, steps
from tests.routes.catalogs import catalog_of

ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")

# Each kind of typo, and the share of them that must still be fixed.
LEAST_SHARES = {
    "dropped": 0.6,
    "doubled": 0.95,
    "swapped": 0.9,
    "neighbour": 0.6,
    "random": 0.4,
    "case": 0.95,
}


def fix_of(written, known, catalog):
    meant = certain_name(written, known)
    return meant if meant and is_typing_error(written, meant, catalog) else None


def names_by_place(catalog):
    places = {"schemes": catalog.names(Kind.COMPONENT), "steps": catalog.names(Kind.MODEL)}
    for name in places["schemes"]:
        options = catalog.entry(Kind.COMPONENT, name).options
        places[name] = tuple(options)
        places |= {f"{name}?{it.name}": it.enum for it in options.values() if it.enum}
    return places


def letters(name):
    return re.sub(r"[\W_]", "", name).lower()


def typo(name, kind, chance):
    at = chance.choice([index for index, it in enumerate(name) if it.isalpha()])
    head, letter, tail = name[:at], name[at], name[at + 1 :]
    row = next(it for it in ROWS if letter.lower() in it)
    place = row.index(letter.lower())
    beside = chance.choice(row[max(0, place - 1) : place] + row[place + 1 : place + 2])
    return (
        head
        + {
            "dropped": tail,
            "doubled": letter * 2 + tail,
            "swapped": tail[:1] + letter + tail[1:],
            "neighbour": beside + tail,
            "random": chance.choice(string.ascii_lowercase) + tail,
            "case": letter.swapcase() + tail,
        }[kind]
    )


def test_generated_typos_are_fixed_rightly_or_not_at_all():
    catalog, chance = catalog_of("4.22.3"), random.Random(12)
    tried, fixed, wrong = Counter(), Counter(), []
    for known in names_by_place(catalog).values():
        spelt = set(map(letters, known))
        for name in (it for it in known if re.search("[a-zA-Z]", it) and it.isascii()):
            kind = chance.choice(list(LEAST_SHARES))
            written = typo(name, kind, chance)
            # A typo that spells another name, such as `Ge` for `GT`, can't be noticed.
            if written in known or (
                letters(written) in spelt and letters(written) != letters(name)
            ):
                continue
            meant = fix_of(written, known, catalog)
            tried[kind] += 1
            fixed[kind] += meant == name
            if meant not in (None, name):
                wrong.append((name, written, meant))

    shares = {kind: round(fixed[kind] / tried[kind], 3) for kind in LEAST_SHARES}
    print(f"{tried.total()} typos, {fixed.total()} fixed, {len(wrong)} wrongly: {shares}")
    assert wrong == []
    assert all(shares[kind] > least for kind, least in LEAST_SHARES.items()), shares


def test_invented_names_are_not_fixed():
    catalog = catalog_of("4.22.3")
    places = names_by_place(catalog)
    text = Path(__file__).with_name("invented_names.txt").read_text()
    invented = [
        (name, places[place])
        for place, names in re.findall(r"(?m)^([\w-]+):(.*(?:\n .*)*)", text)
        for name in names.split()
        if letters(name) not in map(letters, places[place])
    ]
    near = [name for name, known in invented if certain_name(name, known)]
    fixed = [name for name, known in invented if fix_of(name, known, catalog)]
    print(f"{len(invented)} invented, {len(near)} one edit from a name, fixed: {fixed}")
    assert len(near) > 100
    # These two could as well be slips for `daemon` and `stepwise`, and are taken for them.
    assert fixed == ["demon", "stepwide"]


@pytest.mark.parametrize(("bound", "other"), [("4.0.0", "4.22.3"), ("4.22.3", "4.0.0")])
def test_names_from_other_components_and_releases_are_not_fixed(bound, other):
    catalog = catalog_of(bound)
    real = {name for names in names_by_place(catalog_of(other)).values() for name in names}
    known = {name for names in names_by_place(catalog).values() for name in names}
    spelt = set(map(letters, known))
    foreign = [name for name in sorted(real) if letters(name) not in spelt]

    known = frozenset(known)
    near = [name for name in foreign if certain_name(name, known)]
    fixed = {name: meant for name in near if (meant := fix_of(name, known, catalog))}
    print(f"{len(foreign)} names of {other}, {len(near)} one edit from a name, fixed: {fixed}")
    assert near
    assert fixed == {}


def fixes_in(folder):
    findings = report_of(folder).findings
    assert findings
    return [(each.fix.old, each.fix.new) for each in findings if each.fix]


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("- to: kafak:orders", "kafak", "kafka"),
        ("- to: Kafka:orders", "Kafka", "kafka"),
        ("- to: log:a?lazyStartProducr=true", "lazyStartProducr", "lazyStartProducer"),
        ("- poll: timer:a?perod=5", "perod", "period"),
        ("- to: log:a?level=INFO&&showAll=true", "&&", "&"),
        ("- setBdoy: {constant: a}", "setBdoy", "setBody"),
        ("- setHeader: {headerName: a, constant: b}", "headerName", "name"),
        ("- log: ${heder.id}", "heder", "header"),
        ("- log: {message: a, loggingLevel: WRAN}", "WRAN", "WARN"),
    ],
)
def test_a_slip_has_a_fix(write, step, old, new):
    assert fixes_in(write({"a.camel.yaml": steps(step)})) == [(old, new)]


@pytest.mark.parametrize(
    "step",
    [
        "- to: netty:tcp://h:5150?async=true",
        "- poll: file:in?remove=true",
        "- to: amqps:queue:orders",
        "- to: seda2:other",
        "- to: sead:in",
        "- setHeaderr2: {name: a, constant: b}",
        "- log: {messageRef: greeting}",
        "- log: ${headers2}\n- log: ${data:now}",
        "- log: {message: a, loggingLevel: WARNS}",
        "- poll: file:in?filterFile=${file:size}>0&&${file:size}<9",
        # The key is there already.
        "- to: log:a?showAll=true&shwAll=false",
        "- to: log:a?show-all=true&shwAll=false",
        "- to: log:a?shwoAll=true&shwAll=false",
        "- to: {uri: 'log:a', parameters: {showAll: true, shwAll: false}}",
        "- to: {uri: 'log:a', parameters: {showAll: true, showall: false}}",
        "- log: {message: a, logName: b, log-name: c}",
        "- log: {mesage: a, messge: b}",
        "- filter: {simple: '${body}', steps: [to: 'log:a'], stpes: [to: 'log:b']}",
    ],
)
def test_a_doubtful_name_has_no_fix(write, step):
    assert fixes_in(write({"a.camel.yaml": steps(step, consumer="seda:in")})) == []


@pytest.mark.parametrize(
    ("file", "other", "is_fixed"),
    [
        ("application.properties", "camel.component.kafka.groupId=a", False),
        ("application.properties", "camel.component.kafka.group-id=a", False),
        ("application.properties", "camel.component.kafka.gruopId=a", False),
        ("application.yaml", "camel: {component: {kafka: {GROUP_ID: a}}}", False),
        ("application-dev.properties", "camel.component.kafka.groupId=a", True),
        ("application.properties", "camel.component.kafka.clientId=a", True),
    ],
)
def test_a_property_is_not_fixed_into_one_that_its_profile_has(write, file, other, is_fixed):
    files = {"application.properties": "camel.component.kafka.grupId=b\n"}
    files[file] = files.get(file, "") + other
    fixes = fixes_in(write({"a.camel.yaml": steps("- to: kafka:a"), **files}))
    assert (("grupId", "groupId") in fixes) is is_fixed
