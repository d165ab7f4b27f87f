"""Turns a page into a picture."""
