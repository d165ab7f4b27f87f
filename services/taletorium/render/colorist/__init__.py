"""Colours a doodle in."""

from taletorium.render.colorist.colorist import Colorist
from taletorium.render.colorist.sprite import Patch, Sprite

__all__ = ["Colorist", "Patch", "Sprite"]
