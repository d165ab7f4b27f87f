"""A page is made once, and its events reach everyone in order."""

from itertools import islice

from processes import Tale, kinds, node_of, refused


def test_a_page_streams_its_drafts_and_then_itself(gateway):
    started, planned, *drafts, told = [response.event for response in Tale(gateway).AdvanceTale()]
    assert started.HasField("page_started")
    assert planned.page_planned.characters[0].member.name == "Pip"
    assert told.page_told.plan == planned.page_planned
    assert " ".join(draft.sentence for draft in drafts) == told.page_told.text
    assert {(draft.sequence, draft.attempt_id) for draft in [started, planned, *drafts]} == {(0, told.attempt_id)}
    assert (told.sequence, told.page_told.number, told.page_told.revision) == (1, 1, 1)


def test_two_callers_share_one_page(gateway, models):
    tale = Tale(gateway)
    with models["layout"].paused():
        first, second = tale.AdvanceTale(after_page=0), tale.AdvanceTale(after_page=0)
        assert next(first) == next(second)
        with refused("ABORTED", "is being made"):
            tale.advance(text="A cat sat down.")
    events = list(first)
    assert events == list(second)
    assert tale.advance(after_page=0) == events[-1].event.page_told
    assert tale.read().told_pages == 1


def test_a_page_is_finished_after_its_caller_leaves(gateway):
    tale = Tale(gateway)
    call = tale.AdvanceTale()
    next(call)
    call.cancel()
    assert next(response.event for response in tale.WatchTale() if response.event.sequence).page_told.number == 1


def test_a_watcher_resumes_with_no_gap_and_no_repeat(gateway):
    tale = Tale(gateway)
    tale.advance(text="A cat sat on a bench.")
    tale.draw_boat()
    watcher = (response.event for response in tale.WatchTale(after_sequence=1))
    assert next(watcher).sequence == 2
    tale.advance(text="The cat slept.")
    tale.draw_boat()
    assert [event.sequence for event in islice((event for event in watcher if event.sequence), 2)] == [3, 4]
    tale.DeleteTale()
    with refused("NOT_FOUND", "no tale"):
        next(watcher)


def test_a_character_keeps_its_look_after_pages_away(gateway):
    tale = Tale(gateway, cast=[])
    texts = ["Pip the mouse sat in the garden.", "A whale swam in the sea.", "A bear ate a pear.", "Pip found a key."]
    first, _, away, last = [tale.advance(text=text) for text in texts]
    assert "mouse" not in kinds(away)
    before, after = node_of(first, "mouse"), node_of(last, "mouse")
    assert (before.id, before.color, before.strokes, before.aspect) == (
        after.id,
        after.color,
        after.strokes,
        after.aspect,
    )


def test_an_ended_tale_goes_on_only_with_a_wish(gateway):
    tale = Tale(gateway, page_count=2)
    assert [tale.advance().is_ending for _ in range(2)] == [False, True]
    with refused("FAILED_PRECONDITION", "has ended"):
        tale.advance()
    page = tale.advance(wish="make it snow")
    assert (page.number, page.is_ending) == (3, False)
    assert "snow" in page.text.lower()


def test_a_page_that_is_told_stays_whatever_text_comes_for_it(gateway):
    tale = Tale(gateway)
    page = tale.advance(text="A cat sat down.", request_id="one")
    assert tale.advance(after_page=0, text="A dog stood up.") == page
    with refused("ALREADY_EXISTS", "request_id"):
        tale.advance(text="A dog stood up.", request_id="one")


def test_a_tale_is_read_in_runs_of_pages(gateway):
    tale = Tale(gateway)
    pages = [tale.advance(text=f"A {kind} sat down.") for kind in ("cat", "dog", "frog")]
    first = tale.GetTale(page_size=2)
    rest = tale.GetTale(page_size=2, page_token=first.next_page_token)
    assert [*first.tale.pages, *rest.tale.pages] == pages
    assert not rest.next_page_token
