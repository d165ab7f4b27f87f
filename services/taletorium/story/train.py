"""Trains the writer's adapter on the wishes that ship with the library."""

import gzip
import json
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, LlamaForCausalLM, PreTrainedTokenizerBase

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder
from taletorium.shared.training import TimedRun
from taletorium.story.language_model import ADAPTER_FILE, ADAPTER_SCALE, BASE_FILES, BASE_MODEL, RANK
from taletorium.story.writer import prompt

WISHES_FILE = Path(__file__).parent / "data/wishes.jsonl.gz"
HELD_OUT_EVERY = 25
BATCH_SIZE = 16
LEARNING_RATE = 1e-3

Example = tuple[str, str]
Row = tuple[list[int], list[int]]


def load_examples(held_out: bool) -> list[Example]:
    with gzip.open(WISHES_FILE, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [(row["wish"], row["grant"]) for n, row in enumerate(rows) if (n % HELD_OUT_EVERY == 0) == held_out]


def load_base() -> tuple[PreTrainedTokenizerBase, PeftModel]:
    """The base model with a blank adapter."""
    folder = hub_folder(BASE_MODEL, *BASE_FILES)
    model = LlamaForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
    adapted = get_peft_model(model, LoraConfig(r=RANK, lora_alpha=ADAPTER_SCALE * RANK, target_modules="all-linear"))
    assert isinstance(adapted, PeftModel)
    return AutoTokenizer.from_pretrained(folder), adapted.to(best_device())


def train(out: Path, work: Path, minutes: float) -> None:
    torch.manual_seed(0)
    tokenizer, model = load_base()
    _base_of(model).set_attn_implementation("eager")  # on a CPU, it trains a third faster than the fused kernel
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], LEARNING_RATE, (0.9, 0.98))
    run = TimedRun(model, [optimizer], work / "writer.pt", minutes)
    for _, batch in zip(run, islice(_batches(load_examples(held_out=False)), run.step, None), strict=False):
        run.learn(grant_loss(model, encode(tokenizer, batch)))
    out.mkdir(parents=True, exist_ok=True)
    save_file({name: t.half().cpu() for name, t in get_peft_model_state_dict(model).items()}, out / ADAPTER_FILE)


def _batches(examples: list[Example]) -> Iterator[list[Example]]:
    """Epoch after epoch, with examples of like length together so that little is padding."""
    for epoch in count():
        random = Random(epoch)
        seen = sorted(examples, key=lambda example: len("".join(example)) + random.uniform(0, 25))
        batches = [seen[start : start + BATCH_SIZE] for start in range(0, len(seen), BATCH_SIZE)]
        yield from random.sample(batches, len(batches))


def encode(tokenizer: PreTrainedTokenizerBase, examples: Sequence[Example]) -> list[Row]:
    return [(tokenizer.encode(prompt(wish)), tokenizer.encode(f" {grant}\n")) for wish, grant in examples]


def _base_of(model: PeftModel) -> LlamaForCausalLM:
    return cast(LlamaForCausalLM, model.get_base_model())


def grant_loss(model: PeftModel, rows: Sequence[Row]) -> Tensor:
    """The mean loss of the grants' tokens. The vocabulary is large, so only they go through the output layer."""
    base = _base_of(model)
    ids = pad_sequence([torch.tensor(asked + grant) for asked, grant in rows], batch_first=True).to(base.device)
    is_grant = pad_sequence([torch.arange(len(asked + grant)) >= len(asked) for asked, grant in rows], batch_first=True)
    learnt = is_grant[:, 1:].to(base.device)
    with torch.autocast(base.device.type, torch.bfloat16):
        states = base.model(ids[:, :-1], use_cache=False).last_hidden_state
        return cross_entropy(base.lm_head(states[learnt]).float(), ids[:, 1:][learnt])
