"""Maps any noun to a doodle and a layout word, and any relation to a layout relation."""
