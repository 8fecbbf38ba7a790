import pytest

from toolcourse.kit.rates import Rates, wilson


@pytest.mark.parametrize(("hits", "total"), [(0, 40), (1, 29), (15, 148), (81, 263), (40, 40), (1, 1)])
def test_each_end_is_the_rate_from_which_the_result_is_1_96_standard_errors_away(hits, total):
    low, high = wilson(hits, total)
    assert 0 <= low < high <= 1
    for end in (low, high):
        assert (hits / total - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / total, abs=1e-8)


@pytest.mark.parametrize(("hits", "total"), [(0, 0), (-1, 5), (6, 5)])
def test_an_impossible_count_is_refused(hits, total):
    with pytest.raises(ValueError, match=f"{hits} of {total}"):
        wilson(hits, total)


def test_text_gives_each_arm_its_count_and_interval():
    rates = Rates("Right", {"old": [False] * 40, "new": (number < 20 for number in range(40))})
    assert str(rates).splitlines() == [
        "Right (95% intervals)",
        "old: 0 of 40, 0% (0% to 9%)",
        "new: 20 of 40, 50% (35% to 65%)",
    ]


def test_a_bar_has_alt_text_and_names_stay_text():
    html = Rates("<i>", {"<script>": [True, False] * 20})._repr_html_()
    assert 'aria-label="A bar at 50%, with an interval from 35% to 65%."' in html
    assert "<i>" not in html
    assert "<script>" not in html


def test_an_empty_arm_is_named():
    with pytest.raises(ValueError, match="'new' has no outcomes"):
        Rates("Right", {"old": [True], "new": []})
