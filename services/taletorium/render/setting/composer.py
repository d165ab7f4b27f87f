"""Composes the scenes that the GAN learns from, out of data/places.toml. Only training and scoring use it."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taletorium.render.backdrop import WIDTH
from taletorium.render.setting.labels import Label
from taletorium.render.setting.motifs import MOTIFS
from taletorium.render.setting.scene import (
    CEILINGS,
    COLUMN_MIDDLES,
    GROUNDS,
    Band,
    Floats,
    Scene,
    Thing,
    depths,
    lit,
    mixed,
    rgb,
)

SWAY = 14  # how far one unit of noise moves a thing
FROST, SNOWY_GROUND = rgb("#eaf2fc"), np.array([rgb("#ffffff"), rgb("#d8e6f7")])
GONE_IN_WINTER = ("canopy", "flowers", "fern", "mushroom")


@dataclass(frozen=True)
class Time:
    sky: list[str]
    light: str
    cloud: str
    gloom: str
    sun: str
    indoors: str
    pane: str


@dataclass(frozen=True)
class Weather:
    things: list[str]
    veil: str = "#ffffff"
    cover: float = 0
    light: str = "#ffffff"
    haze: float = 0
    cloud: str = ""
    air: Sequence[str] = ()


@dataclass(frozen=True)
class Place:
    bands: list[str]
    things: list[str]
    wall: Sequence[str] = ()
    shows: Sequence[str] = ("time", "weather")
    light: str = ""
    air: Sequence[str] = ()


_TABLES = tomllib.loads((Path(__file__).parent / "data" / "places.toml").read_text(encoding="utf-8"))
TIMES = {name: Time(**time) for name, time in _TABLES["times"].items()}
WEATHERS = {name: Weather(**weather) for name, weather in _TABLES["weathers"].items()}
PLACES = {name: Place(**place) for name, place in _TABLES["places"].items()}


def as_seen(label: Label) -> Label:
    """With the default for whatever the place does not show: no cave has a time, and no kitchen a weather."""
    return Label(label.place, **{aspect: getattr(label, aspect) for aspect in PLACES[label.place].shows})


def compose(label: Label, noise: Floats) -> Scene:
    """The four numbers of `noise` shape the hills, move the things and tint the land."""
    place = PLACES[label.place]
    label = label if "indoors" in place.air else as_seen(label)  # a window shows a little of the weather
    time, weather = TIMES[label.time], WEATHERS[label.weather]
    air = {*place.air, *weather.air, *["lamps"] * (label.time in ("evening", "night"))}
    air |= {"stars"} if label.time == "night" and not weather.cover and "deep" not in air else set()
    if place.wall:
        light = rgb(place.light or time.indoors)
        sky = np.array([rgb(color) if place.light else lit(rgb(color), light) for color in place.wall])
    else:
        light = rgb(time.light) * rgb(weather.light)
        cover = weather.cover * np.array([[1], [1], [0.8]])
        sky = mixed(np.array([rgb(color) for color in time.sky]), rgb(weather.veil) * rgb(time.gloom), cover)
    outside = WEATHERS["clear"] if place.wall else weather
    bands = _bands(place, outside, sky[-1], np.ones(3) if place.light else light, noise)
    things = list(_things(place, time, weather, light, bands, noise))
    return Scene(sky, bands, things, light, frozenset(air))


def _bands(place: Place, weather: Weather, horizon: Floats, light: Floats, noise: Floats) -> list[Band]:
    lines, colors = {}, {}
    for number, entry in enumerate(place.bands):
        material, height, swell, wavelength, near, far, haze = entry.split()
        pair = np.array([rgb(near), rgb(far)]) + 0.018 * noise[3] * np.array([1, 0, -0.6])
        if "flakes" in weather.air and material in GONE_IN_WINTER:
            continue
        if "flakes" in weather.air and material in GROUNDS:
            material, pair = "snow", SNOWY_GROUND
        elif "flakes" in weather.air and material != "water":
            pair = mixed(pair, FROST, 0.8 if material in ("hills", "knolls") else 0.5)
        paling = float(haze) + (1 - float(haze)) * weather.haze * (0.4 if material in GROUNDS else 1)
        colors[material] = mixed(lit(pair, light), horizon, paling).clip(0, 1)
        shape = _line(material, 2 * np.pi * COLUMN_MIDDLES / float(wavelength) + 2.1 * number, np.roll(noise, number))
        lines[material] = float(height) + float(swell) * shape
        if material in CEILINGS:
            lines[material] += (
                1.5 * float(height) * np.abs(2 * COLUMN_MIDDLES / WIDTH - 1) ** (2.5 if float(swell) else 1.2)
            )
    return [Band(material, lines[material], colors[material], depth) for material, depth in depths(lines).items()]


def _line(material: str, angles: Floats, noise: Floats) -> Floats:
    if material == "peaks":
        ridges = np.arcsin(np.sin(angles + 0.25 * noise[0])) / (np.pi / 2)
        return np.asarray(0.8 * ridges + 0.3 * np.sin(0.45 * angles + noise[1]))
    return np.asarray(
        0.7 * np.sin(angles + 0.6 * noise[0])
        + 0.3 * noise[1] * np.sin(0.6 * angles + 1)
        + 0.15 * noise[2] * np.cos(1.7 * angles)
    )


def _things(
    place: Place, time: Time, weather: Weather, light: Floats, bands: list[Band], noise: Floats
) -> Iterator[Thing]:
    overhead = [] if place.wall else [*weather.things, *[time.sun] * (not weather.cover)]
    own_colors = {
        "cloud": rgb(weather.cloud) * rgb(time.gloom) if weather.cloud else rgb(time.cloud),
        "window": mixed(rgb(time.pane), rgb(weather.veil) * rgb(time.gloom), weather.cover / 2),
    }
    lines = {band.material: band.line for band in bands}
    entries = [
        (entry.split()[0], copy.split())
        for entry in [*overhead, *place.things]
        for copy in entry.split(" ", 1)[1].split(",")
    ]
    for kind, (across, down, size, *stated) in entries:
        if (kind in GONE_IN_WINTER and "flakes" in weather.air) or (kind == "cloud" and "canopy" in lines):
            continue
        # Neighbours move together, and what stands at the edge stays there.
        x = float(across)
        sway = SWAY * np.sin(np.pi * x / WIDTH) ** 0.5 * (kind not in ("bunting", "rug"))
        x += sway * (noise[2] + noise[3] * np.cos(np.pi * x / WIDTH))
        y = np.interp(x, COLUMN_MIDDLES, lines[down]) + 16 if down in lines else float(down)
        color = rgb(stated[0] if stated else MOTIFS[kind].color)
        yield Thing(kind, x, float(y), float(size), own_colors.get(kind, lit(color, light)))
