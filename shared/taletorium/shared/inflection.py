"""English plurals, articles and participles, from `inflect`."""

from unittest.mock import patch

# As it is imported, inflect has typeguard compile each of its methods again, with type checks. That takes two seconds.
with patch("typeguard.typechecked", lambda method: method):
    import inflect

ENGLISH = inflect.engine()
