"""What every call passes before any work is done for it: the rates, the room that is left, and its credential."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from enum import Enum, auto
from functools import partial
from typing import Any

from taletorium.gateway import settings
from taletorium.gateway.access import Caller, Keys
from taletorium.gateway.clients import Clients
from taletorium.gateway.database import Database
from taletorium.gateway.rates import Buckets, Room, Seats, no_room
from taletorium.gateway.settings import Allowances
from taletorium.shared.errors import Refusal

CALLS_AT_ONCE = 1_024
WATCHERS_AT_ONCE = 4_000
BYTES_OF_A_SEAT = 2**17
"""A large request takes a seat for each 128 KB, so that those in hand come to 128 MB at most."""
HOPEFULS_A_SECOND = 5
"""A full gateway can still give a page that is told, but only the database knows which are. So many callers may ask it;
the rest are refused unheard, so that an overload does not reach the database."""
HEAVY = 20


class Needs(Enum):
    ANY_KEY = auto()
    SECRET_KEY = auto()
    GUEST = auto()
    OWNER = auto()
    GUEST_OR_SECRET_KEY = auto()
    """The first if the request names a tale, and else the second."""


RULES: dict[str, tuple[Needs, int]] = {
    # What a call needs, and how many calls it counts as.
    "CreateTale": (Needs.ANY_KEY, HEAVY),
    "ListCharacters": (Needs.ANY_KEY, 1),
    "SuggestCharacter": (Needs.ANY_KEY, HEAVY),
    "SuggestTitles": (Needs.ANY_KEY, 1),
    "ListTales": (Needs.SECRET_KEY, 1),
    "AdvanceTale": (Needs.GUEST, HEAVY),
    "RedoPage": (Needs.GUEST, HEAVY),
    "GetTale": (Needs.GUEST, 1),
    "WatchTale": (Needs.GUEST, 1),
    "GetPicture": (Needs.GUEST, 1),
    "ExportTale": (Needs.GUEST, HEAVY),
    "AddDoodle": (Needs.GUEST, 1),
    "MoveCharacter": (Needs.GUEST, 1),
    "RemoveCharacter": (Needs.GUEST, 1),
    "UndoMove": (Needs.GUEST, 1),
    "ShareTale": (Needs.OWNER, 1),
    "DeleteTale": (Needs.OWNER, 1),
    "RecognizeDoodle": (Needs.GUEST_OR_SECRET_KEY, 1),
    "SketchDoodles": (Needs.GUEST_OR_SECRET_KEY, 1),
}


class Door:
    def __init__(self, database: Database, keys: Keys, allowances: Allowances, room: Room) -> None:
        def buckets(kind: str, rate: float | None, default: float) -> Buckets:
            return Buckets(kind, (default if keys.are_set else 0) if rate is None else rate)

        self._database, self._keys, self._clients = database, keys, Clients(allowances.trusted_proxies)
        self._by_client = buckets("client", allowances.client_rate, settings.CLIENT_RATE)
        self._by_tale = buckets("tale", allowances.tale_rate, settings.TALE_RATE)
        self._by_public_key = buckets("key", allowances.key_rate, settings.KEY_RATE)
        self._by_secret_key = Buckets("key", allowances.secret_key_rate)
        self._calls, self._watchers = Seats("calls", CALLS_AT_ONCE), Seats("watchers", WATCHERS_AT_ONCE)
        self._room, self._hopefuls = room, Buckets("pages", HOPEFULS_A_SECOND)

    @asynccontextmanager
    async def admit(self, call: str, request: Any, headers: Mapping[str, str]) -> AsyncIterator[Caller]:
        """A key's or a tale's rate is spent only by those who hold it, so that no stranger can use it up."""
        needs, cost = RULES[call]
        caller, client = self._keys.identify(headers), self._clients.identify(headers)
        if caller.has_secret_key:
            self._by_secret_key.spend("", cost)
        else:
            self._by_client.spend(client, cost)
        seats = self._watchers if call == "WatchTale" else self._calls
        with seats.take(client, 1 + request.ByteSize() // BYTES_OF_A_SEAT):
            # The place is held while the token is checked, or each free one would let a crowd at the database.
            wants_page = call in ("AdvanceTale", "RedoPage")
            with self._room.place(request.tale_id) if wants_page else nullcontext(True) as has_room:
                if not has_room and self._hopefuls.try_to_spend("", 1):
                    raise no_room()
                await self._authorize(call, needs, request, caller)
            if not caller.has_secret_key:
                tale_id = getattr(request, "tale_id", "")
                (self._by_tale if tale_id else self._by_public_key).spend(tale_id, cost)
            yield caller

    async def _authorize(self, call: str, needs: Needs, request: Any, caller: Caller) -> None:
        if needs is Needs.ANY_KEY:
            caller.require_any_key()
        elif needs is Needs.SECRET_KEY:
            caller.require_secret_key(call)
        elif needs is Needs.GUEST_OR_SECRET_KEY and not request.tale_id:
            caller.require_secret_key_if_any(f"{call} outside a tale")
        elif not request.tale_id:
            raise Refusal("tale_id is empty")
        else:
            if not caller.has_secret_key:
                caller.require_some_token()  # before the database is asked whether the tale exists
            check = partial(caller.require_owner, purpose=call) if needs is Needs.OWNER else caller.require_tale
            await self._database.read(request.tale_id, check)
        if getattr(request, "unscreened", False):
            caller.require_secret_key("unscreened text")
