import pytest

from workbench.core.wording import digits_apart, listing, number, percent, tex


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (158.34, "158.3"), (2007, "2007"), (1234567.8, "1,234,568"), (-0.5, "−0.5"), (2e-9, "2.000e−09")],
)
def test_number(value, text):
    assert number(value) == text


def test_tex_writes_powers_of_ten_and_keeps_thousands_together():
    assert (tex(2.5e20), tex(-12345.0)) == (r"2.500 \cdot 10^{20}", "{-12{,}345}")


def test_close_numbers_get_enough_digits_to_differ():
    assert digits_apart(160.7221, 160.7229) == 6


def test_a_share_short_of_all_is_never_100_percent():
    assert (percent(0.99999), percent(1), percent(0.9723, 2)) == ("99.9%", "100.0%", "97.23%")


def test_long_lists_are_cut():
    assert (listing(list("abc")), listing(list("abcdef"), 3)) == ("a, b and c", "a, b and 4 more")
