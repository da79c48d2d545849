from kit.near_names import certain_name, near_names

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
