import os
from unicodedata import normalize

from kit.project.disk_names import as_listed

APART = normalize("NFD", "Café")


def test_case_and_accents_become_the_folders(write, monkeypatch):
    top = write({f"{APART}/Orders.yaml": ""})
    monkeypatch.setattr(os.path, "lexists", lambda _: True)  # As where case makes no difference.
    [spelt] = as_listed([top / "café" / "ORDERS.yaml"])
    assert str(spelt) == str(top / APART / "Orders.yaml")


def test_a_listed_name_stays_beside_its_twin(write):
    top = write({"a.yaml": "", "A.YAML": "", "é.yaml": "", "É.yaml": ""})
    listed = list(top.iterdir())
    assert list(map(str, as_listed(listed))) == list(map(str, listed))
