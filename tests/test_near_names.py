from kit.near_names import MAX_COMPARISONS, OwnNames, certain_name, near_names

KNOWN = ["brokers", "brokerUrl", "group-id", "groupInstanceId", "key", "keySerializer"]


def test_slips_come_before_longer_and_shorter_forms():
    assert near_names("broker", KNOWN) == ["brokers", "brokerUrl"]
    assert near_names("theBrokersList", KNOWN) == ["brokers"]
    assert near_names("key", KNOWN) == ["keySerializer"]


def test_a_name_is_certain_only_if_no_other_is_as_near():
    assert certain_name("GROUP_ID", KNOWN) == "group-id"
    assert certain_name("brokesr", KNOWN) == "brokers"
    assert certain_name("brokerz", [*KNOWN, "broker"]) is None
    assert certain_name("kez", KNOWN) is None


def test_an_applications_names_are_compared_up_to_a_limit():
    own = OwnNames(f"name{number}" for number in range(MAX_COMPARISONS // 100))

    assert [bool(own.to_compare()) for _ in range(150)] == [True] * 101 + [False] * 49
