"""Who may do what. Keys and tokens are kept only as hashes, and compared in constant time."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest

from google.protobuf.message import Message

from taletorium.gateway.log import TaleLog
from taletorium.shared.errors import Code, Refusal

SHORTEST_KEY = 16


def hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest() if secret else ""


def request_hash(request: Message, salt: str = "") -> str:
    return sha256(
        f"{salt} {request.DESCRIPTOR.name} ".encode() + request.SerializeToString(deterministic=True)
    ).hexdigest()


class Keys:
    def __init__(self, secret: str = "", public: str = "") -> None:
        if any(0 < len(key) < SHORTEST_KEY for key in (secret, public)):
            raise Refusal(f"a key needs at least {SHORTEST_KEY} characters")
        if secret and secret == public:
            raise Refusal("the secret key and the public key must differ")
        self.secret_hash, self.public_hash = hashed(secret), hashed(public)
        self.are_set = bool(secret or public)

    def identify(self, headers: Mapping[str, str]) -> "Caller":
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return Caller(
            self, hashed(headers.get("x-api-key", "")), hashed(token.strip() if scheme.lower() == "bearer" else "")
        )


@dataclass(frozen=True)
class Caller:
    keys: Keys
    key_hash: str
    token_hash: str

    def _has_key(self, key_hash: str) -> bool:
        return bool(key_hash) and compare_digest(self.key_hash, key_hash)

    @property
    def has_secret_key(self) -> bool:
        return self._has_key(self.keys.secret_hash)

    def require_any_key(self) -> None:
        if self.keys.are_set and not (self.has_secret_key or self._has_key(self.keys.public_hash)):
            raise Refusal("this call needs a valid key in X-Api-Key", Code.UNAUTHENTICATED)

    def require_secret_key(self, purpose: str) -> None:
        self.require_any_key()
        if not self.has_secret_key:
            hint = "" if self.keys.secret_hash else ", and this gateway has none (TALETORIUM_SECRET_KEY)"
            raise Refusal(f"{purpose} needs the secret key{hint}", Code.PERMISSION_DENIED)

    def require_secret_key_if_any(self, purpose: str) -> None:
        if self.keys.are_set:
            self.require_secret_key(purpose)

    def require_some_token(self) -> None:
        if not self.token_hash:
            raise Refusal("this call needs the tale's token, as 'Authorization: Bearer TOKEN'", Code.UNAUTHENTICATED)

    def require_tale(self, log: TaleLog) -> None:
        if self._owns(log):
            return
        self.require_some_token()
        if not self._has_token(log, is_guest=True):
            raise Refusal("that token is not this tale's", Code.PERMISSION_DENIED)

    def require_owner(self, log: TaleLog, purpose: str) -> None:
        if not self._owns(log):
            self.require_tale(log)
            raise Refusal(f"{purpose} needs the owner's token, and this is a guest's", Code.PERMISSION_DENIED)

    def _owns(self, log: TaleLog) -> bool:
        return (self.has_secret_key and self._has_key(log.key_hash)) or self._has_token(log, is_guest=False)

    def _has_token(self, log: TaleLog, is_guest: bool) -> bool:
        return any(compare_digest(self.token_hash, known) for known in log.token_hashes(is_guest))
