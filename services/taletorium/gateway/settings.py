"""How much a gateway takes on. The command line reads this file, so it imports nothing heavy."""

from dataclasses import dataclass

PAGES_AT_ONCE, PAGES_AHEAD = 48, 128
CLIENT_RATE, KEY_RATE, TALE_RATE = 500, 1_000, 400
"""Thirty tablets that all draw at once, on one tale and behind one address, make up to 300 calls a second."""


@dataclass(frozen=True)
class Allowances:
    """Rates are in calls a second, and 0 is no limit. None is the default rate if there are keys, and else no limit."""

    client_rate: float | None = None
    key_rate: float | None = None
    tale_rate: float | None = None
    secret_key_rate: float = 0
    pages_at_once: int = PAGES_AT_ONCE
    pages_ahead: int = PAGES_AHEAD
    trusted_proxies: tuple[str, ...] = ()
