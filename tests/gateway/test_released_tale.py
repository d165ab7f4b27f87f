"""`released/format-1.sqlite` was written by version 0.1.0, and `format-1.json` is its token and what GetTale gave.

Its tale stops after page 3 of 6. Page 2 was told twice, and five moves on page 3 still wait for their answer.
"""

import json
import shutil
from itertools import islice
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

from processes import SECRET, Tale, kinds, node_of
from taletorium.v1 import tale_pb2 as api

RELEASED = Path(__file__).parent / "released"
RECORD = json.loads((RELEASED / "format-1.json").read_text())
AS_IT_WAS = ParseDict(RECORD["tale"], api.Tale())


@pytest.fixture(scope="module")
def tale(start_gateway, tmp_path_factory):
    database = shutil.copy(RELEASED / "format-1.sqlite", tmp_path_factory.mktemp("released") / "tales.db")
    server = start_gateway(Path(database))
    yield Tale.existing(server, AS_IT_WAS.id, [("authorization", f"Bearer {RECORD['token']}")])
    server.kill()


def test_a_tale_of_the_first_release_opens_whole_and_goes_on(tale):
    assert tale.read() == AS_IT_WAS
    assert [event.event.sequence for event in islice(tale.WatchTale(), 10)] == list(range(1, 11))
    assert [listed.id for listed in tale.server.stub.ListTales(api.ListTalesRequest(), metadata=SECRET).tales] == [
        tale.id
    ]
    assert tale.advance(request_id="page-1").text == AS_IT_WAS.pages[0].text

    assert tale.GetPicture(page_number=3, style=api.PICTURE_STYLE_PAINTING).data.startswith(b"\x89PNG")

    guest = tale.at(token=tale.ShareTale().guest_token)
    page = guest.advance()
    assert (page.number, page.revision, page.is_ending) == (4, 11, False)
    assert "kite" in page.text
    assert {"owl", "kite"} <= kinds(page)
    before, after = node_of(AS_IT_WAS.pages[2], "owl"), node_of(page, "owl")
    assert (after.id, after.name, after.color, after.strokes) == (before.id, "Pip", before.color, before.strokes)
    assert [tale.advance().is_ending for _ in range(2)] == [False, True]
