"""Trains the writer's adapter on the retellings that ship with the library."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import cast

import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import LlamaForCausalLM, PreTrainedTokenizerBase

from taletorium.shared.training import TimedRun
from taletorium.story.edits import Edit, prompt
from taletorium.story.language_model import ADAPTER_FILE, load_base
from taletorium.story.library import INDEX_FILE, build_index
from taletorium.story.retellings import Example, load_examples
from taletorium.story.words import kept_words, tokens

BATCH_SIZE = 8
LEARNING_RATE = 1e-3
PLAIN_SHARE = 0.35
"""Of the pages with no task, the share that is seen in an epoch: copying is soon learnt."""
MOST_UNASKED_WORDS = 5

Row = tuple[list[int], list[int]]


def train(out: Path, work: Path, minutes: float) -> None:
    torch.manual_seed(0)
    tokenizer, model = load_base(torch.bfloat16)
    _base_of(model).set_attn_implementation("eager")  # on a CPU, it trains a third faster than the fused kernel
    examples = [example for example in load_examples(held_out=False) if _can_be_learnt(*example)]
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], LEARNING_RATE, (0.9, 0.98))
    run = TimedRun(model, [optimizer], work / "writer.pt", minutes)
    for _, batch in zip(run, islice(_batches(examples), run.step, None), strict=False):
        run.learn(page_loss(model, encode(tokenizer, batch)))
    out.mkdir(parents=True, exist_ok=True)
    save_file({name: t.half().cpu() for name, t in get_peft_model_state_dict(model).items()}, out / ADAPTER_FILE)
    build_index(out / INDEX_FILE.name)


def has_task(edit: Edit) -> bool:
    return any((edit.title, edit.joining, edit.drawn, edit.recalled, edit.wish, edit.leaving, edit.gone))


def _can_be_learnt(edit: Edit, text: str) -> bool:
    """A page that gains much with no task is following earlier pages, which the model cannot see."""
    words = tokens(text)
    return has_task(edit) or len(words) - kept_words(tokens(edit.draft), words) <= MOST_UNASKED_WORDS


def _batches(examples: list[Example]) -> Iterator[list[Example]]:
    """Epoch after epoch, with pages of like length together so that little is padding."""
    for epoch in count():
        random = Random(epoch)
        seen = [
            (edit, text)
            for edit, text in examples
            if has_task(edit) or random.random() < PLAIN_SHARE * (1 + (text != edit.draft))
        ]
        seen.sort(key=lambda example: len(prompt(example[0])) + len(example[1]) + random.uniform(0, 60))
        batches = [seen[start : start + BATCH_SIZE] for start in range(0, len(seen), BATCH_SIZE)]
        yield from random.sample(batches, len(batches))


def encode(tokenizer: PreTrainedTokenizerBase, examples: Sequence[Example]) -> list[Row]:
    return [(tokenizer.encode(prompt(edit)), tokenizer.encode(f" {text}\n")) for edit, text in examples]


def _base_of(model: PeftModel) -> LlamaForCausalLM:
    return cast(LlamaForCausalLM, model.get_base_model())


def page_loss(model: PeftModel, rows: Sequence[Row]) -> Tensor:
    """The mean loss of the pages' tokens. The vocabulary is large, so only they go through the output layer."""
    base = _base_of(model)
    ids = pad_sequence([torch.tensor(asked + page) for asked, page in rows], batch_first=True).to(base.device)
    is_page = pad_sequence([torch.arange(len(asked + page)) >= len(asked) for asked, page in rows], batch_first=True)
    learnt = is_page[:, 1:].to(base.device)
    with torch.autocast(base.device.type, torch.bfloat16):
        states = base.model(ids[:, :-1], use_cache=False).last_hidden_state
        return cross_entropy(base.lm_head(states[learnt]).float(), ids[:, 1:][learnt])
