"""Colours a doodle in."""
