"""Each call's arguments and result, written once. `blocking` and `aio` make methods of these."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeVar

from taletorium.client.exchanges import (
    Deletion,
    Download,
    Exchange,
    Listing,
    Once,
    Reading,
    Telling,
    Watching,
    WholePage,
)
from taletorium.v1 import tale_pb2 as api
from taletorium.v1.page_pb2 import Box, CastMember, Node, Page, PenStroke

Name = TypeVar("Name", bound=str)
Choice = TypeVar("Choice")

Painting = Literal["png", "jpeg"]
PAINTINGS: dict[Painting, api.PictureStyle.ValueType] = {
    "png": api.PICTURE_STYLE_PAINTING,
    "jpeg": api.PICTURE_STYLE_PAINTING_JPEG,
}
Book = Literal["pdf", "coloring", "html"]
BOOKS: dict[Book, api.BookFormat.ValueType] = {
    "pdf": api.BOOK_FORMAT_PDF,
    "coloring": api.BOOK_FORMAT_COLORING_PDF,
    "html": api.BOOK_FORMAT_HTML,
}


def create_tale(
    title: str,
    cast: Iterable[CastMember] = (),
    *,
    page_count: int = 0,
    seed: int | None = None,
    unscreened: bool = False,
) -> Exchange[tuple[str, str]]:
    """Starts a tale with no pages. Keep its `id` and `token` to open it again."""
    request = api.CreateTaleRequest(title=title, cast=cast, page_count=page_count, seed=seed, unscreened=unscreened)
    return Once(request, lambda reply: (reply.tale.id, reply.token))


def list_tales() -> Exchange[api.Tale]:
    """Every tale made under the secret key, oldest first and without its pages."""
    return Listing(api.ListTalesRequest())


def list_characters() -> Exchange[list[api.Character]]:
    return Once(api.ListCharactersRequest(), lambda reply: list(reply.characters))


def suggest_character(photo: bytes = b"", *, seed: int | None = None) -> Exchange[api.SuggestCharacterResponse]:
    return Once(api.SuggestCharacterRequest(photo=photo, seed=seed), lambda reply: reply)


def suggest_titles(cast: Iterable[CastMember] = (), *, count: int = 0, seed: int | None = None) -> Exchange[list[str]]:
    return Once(api.SuggestTitlesRequest(cast=cast, count=count, seed=seed), lambda reply: list(reply.titles))


def sketch(word: str, *, count: int = 1, seed: int | None = None) -> Exchange[list[Node]]:
    return Once(api.SketchDoodlesRequest(word=word, count=count, seed=seed), lambda reply: list(reply.doodles))


def recognize(strokes: Iterable[PenStroke], *, all_categories: bool = False) -> Exchange[api.RecognizeDoodleResponse]:
    return Once(api.RecognizeDoodleRequest(strokes=strokes, all_categories=all_categories), lambda reply: reply)


def advance(
    *, after_page: int | None = None, text: str = "", wish: str = "", unscreened: bool = False
) -> Exchange[api.TaleEvent]:
    """Makes the next page: drafts, and at last `page_told`. Nothing is sent until the first event is asked for."""
    return Telling(api.AdvanceTaleRequest(after_page=after_page, text=text, wish=wish, unscreened=unscreened))


def next_page(
    *, after_page: int | None = None, text: str = "", wish: str = "", unscreened: bool = False
) -> Exchange[Page]:
    """Makes the next page as `advance` does, and waits for the whole of it."""
    return WholePage(api.AdvanceTaleRequest(after_page=after_page, text=text, wish=wish, unscreened=unscreened))


def redo() -> Exchange[api.TaleEvent]:
    """Makes the last page again, with the same events as `advance`."""
    return Telling(api.RedoPageRequest())


def watch(after_sequence: int = 0, *, paintings: Painting | None = None) -> Exchange[api.TaleEvent]:
    """Every event, past and to come, with no gap and no repeat. It ends, with NOT_FOUND, if the tale is deleted.

    With `paintings`, pages are painted as they come, and a `page_painted` event says when each is ready.
    """
    style = _chosen("painting", paintings, PAINTINGS) if paintings else api.PICTURE_STYLE_UNSPECIFIED
    return Watching(api.WatchTaleRequest(after_sequence=after_sequence, paintings=style))


def read() -> Exchange[api.Tale]:
    """The tale as it stands, with all its pages."""
    return Reading()


def add_doodle(strokes: Iterable[PenStroke], word: str = "", *, box: Box | None = None) -> Exchange[api.TaleEvent]:
    return _move(api.AddDoodleRequest(strokes=strokes, word=word, box=box))


def move(node_id: str, box: Box) -> Exchange[api.TaleEvent]:
    return _move(api.MoveCharacterRequest(node_id=node_id, box=box))


def remove(node_id: str) -> Exchange[api.TaleEvent]:
    return _move(api.RemoveCharacterRequest(node_id=node_id))


def undo() -> Exchange[api.TaleEvent]:
    return _move(api.UndoMoveRequest())


def picture(page_number: int) -> Exchange[bytes]:
    """A page's doodles, as an SVG file."""
    return Once(api.GetPictureRequest(page_number=page_number), lambda reply: reply.data)


def painting(page_number: int, file: Painting = "png") -> Exchange[bytes]:
    """A page's painting, as it stands."""
    request = api.GetPictureRequest(page_number=page_number, style=_chosen("painting", file, PAINTINGS))
    return Once(request, lambda reply: reply.data)


def export(book: Book = "pdf") -> Exchange[bytes]:
    """The whole file."""
    return Download(api.ExportTaleRequest(format=_chosen("book", book, BOOKS)))


def share() -> Exchange[str]:
    """A guest's token, for `open_tale`."""
    return Once(api.ShareTaleRequest(), lambda reply: reply.guest_token)


def delete() -> Exchange[None]:
    return Deletion()


def _chosen(what: str, name: Name, choices: Mapping[Name, Choice]) -> Choice:
    if name not in choices:
        raise ValueError(f"the {what} is {name!r}; it must be one of {', '.join(choices)}")
    return choices[name]


def _move(
    request: api.AddDoodleRequest | api.MoveCharacterRequest | api.RemoveCharacterRequest | api.UndoMoveRequest,
) -> Exchange[api.TaleEvent]:
    return Once(request, lambda reply: reply.event)
