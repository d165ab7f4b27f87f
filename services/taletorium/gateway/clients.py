"""Which address a call came from, for the rate limits."""

from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from taletorium.shared.errors import Refusal
from taletorium.shared.serving.service import PEER_HEADER


class Clients:
    def __init__(self, trusted_proxies: Sequence[str]) -> None:
        try:
            self._proxies = [ip_network(proxy, strict=False) for proxy in trusted_proxies]
        except ValueError as error:
            raise Refusal(f"--trusted-proxy takes an address or a network, such as 10.0.0.0/8: {error}") from error

    def identify(self, headers: Mapping[str, str]) -> str:
        """The nearest hop that is not a trusted proxy. Whatever lies beyond it, that hop could have made up."""
        hops = headers.get("x-forwarded-for", "").split(",")
        client = _address(headers.get(PEER_HEADER, ""))
        while client and hops and any(client in proxy for proxy in self._proxies) and (hop := _address(hops.pop())):
            client = hop
        if isinstance(client, IPv6Address):  # one home or school has a whole /64
            return str(ip_network((int(client), 64), strict=False) if int(client) >> 64 else client)
        return str(client)


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Of "192.0.2.1" or "2001:db8::1", or of "192.0.2.1:80" or "[2001:db8::1]:80"."""
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:
        text = text.rpartition("]" if text.startswith("[") else ":")[0].removeprefix("[")
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
