"""The transactions that read a tale's pages as they stand."""

from taletorium.gateway.log import TaleLog
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.v1.page_pb2 import Page
from taletorium.v1.tale_pb2 import GetTaleResponse, Tale

REPLY_BYTES = 2 * 2**20
PAGE_TOKENS = frozenset(["", *map(str, range(2, limits.PAGES + 1))])


def one_page(log: TaleLog, number: int) -> Page:
    if not 1 <= number <= log.tale.told_pages:
        raise Refusal(f"there is no page {number}: the tale has {log.tale.told_pages}", Code.NOT_FOUND)
    return log.page_state(number).page


def run_of_pages(log: TaleLog, page_token: str, page_size: int) -> GetTaleResponse:
    if page_token not in PAGE_TOKENS:
        raise Refusal("page_token is not one that GetTale gave")
    response, first, size = GetTaleResponse(tale=log.tale), int(page_token or 1), 0
    for number in range(first, log.tale.told_pages + 1):
        page = log.page_state(number).page
        size += page.ByteSize()
        if number > first and (size > REPLY_BYTES or number - first == page_size):
            response.next_page_token = str(number)
            break
        response.tale.pages.append(page)
    return response


def whole_tale(log: TaleLog) -> Tale:
    if not log.tale.told_pages:
        raise Refusal("the tale has no pages yet", Code.FAILED_PRECONDITION)
    size = 0
    for number in range(1, log.tale.told_pages + 1):
        log.tale.pages.append(page := log.page_state(number).page)
        size += page.ByteSize()
        if size > limits.BOOK_BYTES - REPLY_BYTES:
            raise Refusal("the tale's drawings are too large for one book", Code.OUT_OF_RANGE)
    return log.tale
