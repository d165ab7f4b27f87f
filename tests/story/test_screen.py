import pytest

from taletorium.story.plots import load_plots
from taletorium.story.word_list import is_fit


@pytest.mark.parametrize(
    "text", ["Fucking Moon", "sh1t", "s.h.i.t", "shiiiit", "b!tch", "f*ck", "ＳＥＸ", "sh\u200bit", "naked"]
)
def test_unfit_words_are_stopped_in_their_usual_disguises(text):
    assert not is_fit(text)


@pytest.mark.parametrize(
    "text",
    [
        "Dickon",
        "Nazia",
        "Shital",
        "sperm whale",
        "Scunthorpe grapes",
        "a classy assistant",
        "pussy cat",
        "Zoë",
        "a cocky hen",
        "a diet",
    ],
)
def test_innocent_words_pass(text):
    assert is_fit(text)


def test_a_page_may_hold_peril_that_a_wish_may_not():
    assert is_fit("The hunter killed the wolf.", is_page=True)
    assert not is_fit("The hunter killed the wolf.")


def test_no_page_of_the_library_is_stopped():
    assert [page for plot in load_plots().values() for page in plot.pages if not is_fit(page, is_page=True)] == []
