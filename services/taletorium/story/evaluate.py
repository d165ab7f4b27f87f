"""Scores the writer on the retellings that it was not trained on."""

from pathlib import Path
from statistics import fmean

import torch
from peft import set_peft_model_state_dict
from safetensors.torch import load_file

from taletorium.story.language_model import ADAPTER_FILE, LanguageModel, load_base
from taletorium.story.retellings import Example, load_examples
from taletorium.story.train import encode, has_task, page_loss
from taletorium.story.writer import Writer


def evaluate(weights: Path) -> dict[str, float]:
    examples = load_examples(held_out=True)
    writer = Writer(LanguageModel(weights))
    told = [(edit, text, writer.retell(edit, seed)) for seed, (edit, text) in enumerate(examples)]
    return {
        "pages": len(examples),
        "loss": _loss(examples, weights / ADAPTER_FILE),
        "passes_checks_at_first_try": fmean(r.tries == 1 for _, _, r in told),
        "last_resort": fmean(r.is_plain for _, _, r in told),
        "last_resort_with_a_task": fmean(r.is_plain for edit, _, r in told if has_task(edit)),
        "last_resort_with_a_drawing": fmean(r.is_plain for edit, _, r in told if edit.drawn),
        "right_drafts_left_alone": fmean(r.text == text for edit, text, r in told if text == edit.draft),
    }


@torch.no_grad()
def _loss(examples: list[Example], adapter: Path) -> float:
    tokenizer, model = load_base(torch.bfloat16)
    set_peft_model_state_dict(model, load_file(adapter))
    rows = encode(tokenizer, examples)
    return fmean([float(page_loss(model, [row])) for row in rows], [len(page) for _, page in rows])
