from collections import Counter

from harness import ROOT


def test_no_two_modules_share_a_name():
    """pytest refuses those, but only in a run that has both folders."""
    names = Counter(path.name for path in (ROOT / "tests").rglob("*.py"))
    assert [name for name, count in names.items() if count > 1] == ["conftest.py"]
