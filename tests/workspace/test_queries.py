import threading

import pytest

from kit.workspace import queries
from kit.workspace.queries import Queries


class Sheet(Queries):
    """Inputs that a test sets, and formulas that note each time that they are computed."""

    def __init__(self, **cells):
        super().__init__()
        self.cells = cells
        self.computed = []

    def set(self, **cells):
        self.cells |= cells
        self.computed = []
        self.refresh()

    def cell(self, name):
        return self.get(name, lambda: self.cells[name], is_input=True)

    def formula(self, name, compute, given=None):
        return self.get(name, lambda: self.computed.append(name) or compute(), given)


def test_an_equal_result_stops_the_recomputing_and_keeps_its_identity():
    sheet = Sheet(a=1)

    def outer():
        return sheet.formula("outer", lambda: [sheet.formula("odd", lambda: sheet.cell("a") % 2)])

    first = outer()
    sheet.set(a=3)
    assert outer() is first
    assert sheet.computed == ["odd"]

    sheet.set(a=4)
    assert outer() == [0]


def test_a_branch_that_is_no_longer_taken_is_not_computed():
    sheet = Sheet(a=1)

    def inverse():
        return sheet.formula("inverse", lambda: 1 / sheet.cell("a"))

    for a, expected in ((1, 1), (0, 0)):
        sheet.set(a=a)
        assert sheet.formula("safe", lambda: sheet.cell("a") and inverse()) == expected
    assert sheet.computed == ["safe"]


def test_a_query_that_handles_an_exception_depends_on_its_cause():
    sheet = Sheet()

    def handled():
        try:
            return sheet.formula("inverse", lambda: 1 / sheet.cell("a"))
        except ZeroDivisionError:
            return "undefined"

    for a, expected in ((0, "undefined"), (2, 0.5), (0, "undefined"), (2, 0.5)):
        sheet.set(a=a)
        assert sheet.formula("handled", handled) == expected


def test_other_given_values_replace_the_result():
    sheet = Sheet()
    results = [sheet.formula("f", lambda n=n: n, given=[n]) for n in (1, 1, 2)]
    assert (results, sheet.computed) == ([1, 1, 2], ["f", "f"])


@pytest.mark.parametrize(("seconds", "again"), [(0, ["inner"]), (1000, [])])
def test_a_result_expires_only_with_a_new_revision(seconds, again):
    sheet = Sheet()

    def outer():
        sheet.formula("outer", lambda: sheet.formula("inner", lambda: sheet.expire_in(seconds)))

    outer(), outer()
    assert sheet.computed == ["outer", "inner"]
    sheet.set()
    outer()
    assert sheet.computed == again


def test_unused_results_are_dropped_and_used_ones_kept(monkeypatch):
    monkeypatch.setattr(queries, "_MIN_SWEEP_SIZE", 10)
    sheet = Sheet(a=1)
    for number in range(1000):
        sheet.set()
        sheet.formula("kept", lambda: sheet.cell("a"))
        sheet.formula(number, list)
        assert number == 0 or sheet.computed == [number]
    assert len(sheet.memos) < 100


def test_a_query_that_saw_two_values_of_one_input_is_computed_again():
    sheet = Sheet(a=True)

    def twice():
        first = sheet.cell("a")
        if not sheet.cells.get("was_changed"):
            other = threading.Thread(target=sheet.set, kwargs={"a": False, "was_changed": True})
            other.start()
            other.join()
        return first, sheet.cell("a")

    assert sheet.formula("twice", twice) == (True, False)
    sheet.set(a=True)
    assert sheet.formula("twice", twice) == (True, True)


def test_a_result_that_read_nothing_is_not_confirmed_again():
    sheet = Sheet(a=1)

    def total():
        return sheet.formula("total", lambda: sheet.cell("a") + sheet.formula("two", lambda: 2))

    assert total() == 3
    assert list(sheet.memos["total"].state[1]) == [sheet.memos["a"]]

    sheet.drop_unused()
    sheet.set(a=2)
    assert total() == 4
    assert sheet.computed == ["total"]


def test_inputs_last_for_some_revisions_while_what_expires_does_not():
    sheet, typed = Sheet(disk=1), [10]
    sheet.lasting_revisions = 2
    sheet.refresh()

    def total():
        saved = sheet.formula("saved", lambda: sheet.cell("disk"))
        return saved + sheet.formula("typed", lambda: sheet.expire_in(0) or typed[0])

    seen = []
    for _ in range(4):
        seen.append(sheet.formula("total", total))
        sheet.cells["disk"] += 1
        typed[0] += 10
        sheet.revise()

    assert seen == [11, 21, 31, 44]
    sheet.refresh()
    assert sheet.formula("total", total) == 55
