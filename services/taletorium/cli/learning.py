"""`taletorium train` and `taletorium eval`."""

import json
from dataclasses import dataclass
from importlib.resources import files
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from taletorium.shared.errors import Refusal


@dataclass(frozen=True)
class Model:
    service: str
    train: str = "train:train"
    evaluate: str = "evaluate:evaluate"


MODELS = {
    "writer": Model("story"),
    "screen": Model("story", "train_screen:train_screen", "train_screen:evaluate_screen"),
    "story": Model("story", evaluate="evaluate_tales:evaluate_story"),
    "graph": Model("graph"),
    "coreference": Model("graph", evaluate="evaluate:evaluate_coreference"),
    "mapping": Model("mapping"),
    "layout": Model("layout"),
    "modifier": Model("layout", "train_modifier:train_modifier", "train_modifier:evaluate_modifier"),
    "recognizer": Model("sketch", "train_recognizer:train_recognizer", "evaluate:evaluate_recognizer"),
    "decoder": Model("sketch", "train_decoder:train_decoder", "evaluate:evaluate_decoder"),
    "judge": Model("sketch", "judge:train_judge", "judge:evaluate_judge"),
    "story-gan": Model("render", "gan.experiment:train_story_gan", "gan.evaluate:evaluate_story_gan"),
    "colorist": Model("render", "taletorium.cli.colorist:train_colorist", "taletorium.cli.colorist:evaluate_colorist"),
    "setting": Model("render", "taletorium.cli.setting:train_setting", "taletorium.cli.setting:evaluate_setting"),
}


def train_model(model: str, data: Path | None, out: Path, minutes: float) -> None:
    _call(model, MODELS[model].train, data=data, out=out, work=out / "work", minutes=minutes)


def evaluate_model(model: str, data: Path | None, weights: Path | None, **options: object) -> None:
    shipped = Path(str(files(f"taletorium.{MODELS[model].service}"))) / "weights"
    scores = _call(model, MODELS[model].evaluate, data=data, weights=weights or shipped, **options)
    click.echo(json.dumps({name: round(score, 4) for name, score in scores.items()}, indent=2))


def _call(model: str, function_name: str, **options: object) -> Any:
    """Gives a model's function the options that it asks for. It is in the model's service, unless named in full."""
    package = "" if function_name.startswith("taletorium.") else f"taletorium.{MODELS[model].service}."
    function = resolve_name(package + function_name)
    wanted = {name: options[name] for name in signature(function).parameters}
    if "data" in wanted and wanted["data"] is None:
        raise Refusal(f"the {model} model needs --data, the folder of its data set")
    return function(**wanted)
