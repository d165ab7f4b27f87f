"""Trains the sketch service's two models."""

from taletorium.sketch.train_decoder import train_decoder
from taletorium.sketch.train_recognizer import train_recognizer

__all__ = ["train_decoder", "train_recognizer"]
