"""Scores the small model on the wishes that it was not trained on."""

from pathlib import Path
from statistics import fmean

import torch
from peft import set_peft_model_state_dict
from safetensors.torch import load_file

from taletorium.story.asides import Task
from taletorium.story.language_model import ADAPTER_FILE, LanguageModel
from taletorium.story.plots import Character
from taletorium.story.screen import Screen
from taletorium.story.stand_ins import Stage
from taletorium.story.train import Example, encode, grant_loss, load_base, load_examples
from taletorium.story.writer import Writer

STAGE = Stage({"Max": [Character("boy", "Max", "he")], "Zoe": [Character("girl", "Zoe", "she")]})


def evaluate(weights: Path) -> dict[str, float]:
    examples, writer = load_examples(held_out=True), Writer(LanguageModel(weights), Screen(weights))
    written = [writer.write(Task(wish, STAGE, ""), (), seed) for seed, (wish, _) in enumerate(examples)]
    return {
        "wishes": len(examples),
        "loss": _loss(examples, weights / ADAPTER_FILE),
        "passes_checks_at_first_try": fmean(grant.tries == 1 for grant in written),
        "last_resort": fmean(grant.is_plain for grant in written),
    }


@torch.no_grad()
def _loss(examples: list[Example], adapter: Path) -> float:
    tokenizer, model = load_base()
    set_peft_model_state_dict(model, load_file(adapter))
    return float(grant_loss(model, encode(tokenizer, examples)))
