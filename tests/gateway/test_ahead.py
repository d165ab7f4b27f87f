import re

import pytest

from processes import Tale, eventually
from taletorium.v1.page_pb2 import Box


@pytest.fixture(scope="module")
def eager(start_gateway):
    return start_gateway(options=["--pages-ahead", 8])


@pytest.fixture
def tale(eager):
    tale = Tale(eager, page_count=8)
    yield tale
    tale.DeleteTale()  # else its next page would be counted in the next test


def counted(server, outcome):
    return float(re.search(rf'_pages_ahead_total{{outcome="{outcome}"}} (\S+)', server.http("/metrics")[1].decode())[1])


def listen(tale, deed):
    """Does it, and waits until the next page has been written."""
    before = counted(tale.server, "written")
    deed(tale)
    eventually(lambda: counted(tale.server, "written") > before)


def move_someone(tale):
    tale.MoveCharacter(node_id=tale.read().pages[-1].nodes[-1].id, box=Box(x0=0.1, y0=0.6, x1=0.3, y1=0.9))


def test_a_seed_gives_the_same_tale_whether_or_not_it_is_written_ahead(tale, eager, gateway):
    turn = Tale.advance
    deeds = [turn, turn, Tale.draw_boat, turn, lambda tale: tale.advance(wish="it rains"), Tale.redo, move_someone]
    early, late, used = tale, Tale(gateway, page_count=8), counted(eager, "used")
    for deed in deeds:
        listen(early, deed)
        deed(late)
    streams = [[reply.event for reply in tale.AdvanceTale()] for tale in (early, late)]
    for event in (*streams[0], *streams[1]):
        event.ClearField("attempt_id")
    assert streams[0] == streams[1]
    assert early.read().pages == late.read().pages
    assert counted(eager, "used") - used == 3  # not for the first page, the wish or the retelling


def test_a_page_written_ahead_is_not_stored_and_a_move_at_another_gateway_voids_it(tale, eager, start_gateway):
    used = counted(eager, "used")
    listen(tale, Tale.advance)
    assert (tale.read().told_pages, tale.read().last_sequence) == (1, 1)
    boat = tale.at(start_gateway(eager.database)).draw_boat()
    assert boat.id in [node.id for node in tale.advance().nodes]
    assert counted(eager, "used") == used


def test_a_page_written_ahead_turns_without_a_model(tale, models):
    listen(tale, Tale.advance)
    assert 'queue="plan-ahead"' in models["story"].http("/metrics")[1].decode()
    with models["story"].paused():
        assert tale.advance().number == 2
