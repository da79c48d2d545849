from kit.validation.report import ChangeKind


def test_kit_explain_knows_every_rule_of_an_upgrade(kit):
    listed = [line.split()[0] for line in kit("explain").stdout.splitlines()]
    assert [listed.count(kind) for kind in ChangeKind] == [1] * len(ChangeKind)
    assert "lingerMs" in kit("explain", "[changed-default]").stdout
