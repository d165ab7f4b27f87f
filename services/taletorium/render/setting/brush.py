"""Smooth shapes on a picture of any size, in the canvas's coordinates."""

from collections.abc import Iterator
from contextlib import contextmanager

import aggdraw
import numpy as np
from PIL.Image import Image

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.setting.scene import Floats

_HALO = ((1.0, 0.1), (0.76, 0.12), (0.56, 0.15), (0.4, 0.18))  # each ring's radius and opacity


class Brush:
    def __init__(self, image: Image, scale: float, top: float) -> None:
        self._draw, self._scale, self._top, self._zoom = aggdraw.Draw(image), scale, top, scale
        self.move_to(0, 0)

    def move_to(self, x: float, y: float, size: float = 1, is_mirrored: bool = False) -> None:
        """Puts the origin there, for what is drawn next."""
        self._zoom = zoom = self._scale * size
        across = -zoom if is_mirrored else zoom
        self._draw.settransform((across, 0, x * self._scale, 0, zoom, (y - self._top) * self._scale))

    def fill(self, points: Floats, color: Floats, opacity: float = 1) -> None:
        """One polygon [point, 2], or many [polygon, point, 2]."""
        paint = aggdraw.Brush(_bytes(color, opacity))
        for polygon in points.reshape(-1, points.shape[-2] * 2).tolist():
            self._draw.polygon(polygon, None, paint)

    def stroke(self, points: Floats, color: Floats, width: float, opacity: float = 1) -> None:
        """One line [point, 2], or many [line, point, 2]."""
        pen = aggdraw.Pen(_bytes(color, opacity), width * self._zoom)
        for line in points.reshape(-1, points.shape[-2] * 2).tolist():
            self._draw.line(line, pen)

    def outline(self, symbol: aggdraw.Symbol, color: Floats, width: float, opacity: float) -> None:
        """An SVG path, which is filled if it has no `width`."""
        if width:
            self._draw.symbol((0, 0), symbol, aggdraw.Pen(_bytes(color, opacity), width * self._zoom))
        else:
            self._draw.symbol((0, 0), symbol, None, aggdraw.Brush(_bytes(color, opacity)))

    def halo(self, x: float, y: float, radius: float, color: Floats) -> None:
        for share, opacity in _HALO:
            self.fill(circle(48) * radius * share + (x, y), color, opacity)

    def flush(self) -> None:
        self._draw.flush()


@contextmanager
def brushing(image: Image, top: float = 0, bottom: float = HEIGHT) -> Iterator[Brush]:
    """Only these rows can be drawn on. They are copied in and out, so fewer are quicker."""
    scale = image.width / WIDTH
    first = int(np.clip(top * scale, 0, image.height - 1))
    strip = image.crop((0, first, image.width, int(np.clip(bottom * scale, first + 1, image.height))))
    brush = Brush(strip, scale, first / scale)
    yield brush
    brush.flush()
    image.paste(strip, (0, first))


def circle(points: int = 12) -> Floats:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def copies(shape: Floats, places: Floats, sizes: float | Floats = 1.0, turns: float | Floats = 0.0) -> Floats:
    """The shape [point, 2] at each place [copy, 2], scaled, and turned clockwise by an angle in radians."""
    factors = np.broadcast_to(sizes * np.exp(1j * np.asarray(turns)), len(places))
    points = (shape[:, 0] + 1j * shape[:, 1]) * factors[:, None]
    return np.asarray(np.stack([points.real, points.imag], -1) + places[:, None])


def _bytes(color: Floats, opacity: float) -> tuple[int, ...]:
    return tuple(min(255, max(0, round(255 * value))) for value in (*color.tolist(), opacity))
