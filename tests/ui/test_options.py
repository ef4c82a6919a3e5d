import pytest

from fsr.ui.page import split_options


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("cat\r\n\r\n  duck ", ["cat", "duck"]),
        ("A. cat\n(b) duck\nc) hen", ["cat", "duck", "hen"]),
        ("- cat\n• duck", ["cat", "duck"]),
        ("J. Smith\nB. Jones", ["J. Smith", "B. Jones"]),
        ("A. Smith\nnobody", ["A. Smith", "nobody"]),
        ("-1\n-2", ["-1", "-2"]),
    ],
)
def test_labels_are_dropped_only_when_they_are_labels(typed, options):
    assert split_options(typed) == options
