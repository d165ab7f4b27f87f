import pytest

from taletorium.shared.lexicon import singular


@pytest.mark.parametrize(
    ("plural", "expected"), [("skies", "sky"), ("pies", "pie"), ("foxes", "fox"), ("mice", "mouse"), ("grass", "grass")]
)
def test_singulars(plural, expected):
    assert singular(plural) == expected
