"""Seeds that are the same in every process."""

from hashlib import blake2b


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed from a parent seed and whatever tells this use of it from the others."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1
