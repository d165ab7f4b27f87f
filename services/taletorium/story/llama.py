"""The Llama network (Touvron et al., 2023) for one text at a time, with 8-bit weights and an attention cache."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from taletorium.shared.int8 import Int8Linear

Weights = Callable[[str], Tensor]
"""Gives a module's float32 weight, by its name in `transformers`."""


@dataclass(frozen=True)
class Config:
    """With the names of a model's config.json."""

    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    rms_norm_eps: float
    rope_theta: float

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads


class Block(nn.Module):
    def __init__(self, config: Config, weights: Weights, name: str) -> None:
        super().__init__()

        def joined(*parts: str) -> Int8Linear:
            return Int8Linear(torch.cat([weights(f"{name}.{part}_proj") for part in parts]))

        self.config = config
        self.attention_norm = _norm(config, weights(f"{name}.input_layernorm"))
        self.qkv, self.out = joined("self_attn.q", "self_attn.k", "self_attn.v"), joined("self_attn.o")
        self.mlp_norm = _norm(config, weights(f"{name}.post_attention_layernorm"))
        self.gate_and_up, self.down = joined("mlp.gate", "mlp.up"), joined("mlp.down")

    def forward(self, states: Tensor, cos: Tensor, sin: Tensor, visible: Tensor, cache: Tensor) -> Tensor:
        """`cache` is (keys' heads and then values', tokens, head size), and its last tokens are filled here."""
        count, size = len(states), self.config.head_size
        query_heads, key_heads = self.config.num_attention_heads, self.config.num_key_value_heads
        heads = self.qkv(self.attention_norm(states)).float().view(count, -1, size).transpose(0, 1)
        turning = heads[:-key_heads]
        turning.copy_(torch.addcmul(turning * cos, turning.roll(size // 2, 2), sin))
        cache[:, -count:] = heads[query_heads:]
        keys, values = cache[None].chunk(2, 1)
        seen = F.scaled_dot_product_attention(heads[None, :query_heads], keys, values, visible, enable_gqa=True)
        states = states + self.out(seen[0].transpose(0, 1).flatten(1))
        gate, up = self.gate_and_up(self.mlp_norm(states)).chunk(2, 1)
        return states + self.down(F.silu(gate) * up)  # type: ignore[no-any-return]


class Llama(nn.Module):
    frequencies: Tensor

    def __init__(self, config: Config, weights: Weights) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = Int8Linear(weights("model.embed_tokens"))
        self.blocks = nn.ModuleList(
            Block(config, weights, f"model.layers.{number}") for number in range(config.num_hidden_layers)
        )
        self.norm = _norm(config, weights("model.norm"))
        steps = torch.arange(0, config.head_size, 2) / config.head_size
        self.register_buffer("frequencies", config.rope_theta**-steps)

    def empty_cache(self, tokens: int) -> Tensor:
        config = self.config
        shape = (config.num_hidden_layers, 2 * config.num_key_value_heads, tokens, config.head_size)
        return self.frequencies.new_empty(shape)

    def forward(self, tokens: Tensor, start: int, cache: Tensor, last: int) -> Tensor:
        """The logits after each of the `last` tokens. The cache holds the `start` tokens that came before."""
        places = torch.arange(start + len(tokens), device=tokens.device)
        angles = places[start:, None] * self.frequencies
        cos, sin = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1)
        visible = torch.where(places <= places[start:, None], 0, -torch.inf)
        states = self.vocabulary.rows(tokens)
        for block, layer_cache in zip(self.blocks, cache[:, :, : len(places)], strict=True):
            states = block(states, cos, sin, visible, layer_cache)
        return self.vocabulary(self.norm(states[-last:])).float()  # type: ignore[no-any-return]


def _norm(config: Config, weight: Tensor) -> nn.RMSNorm:
    norm = nn.RMSNorm(config.hidden_size, config.rms_norm_eps)
    norm.weight = nn.Parameter(weight, requires_grad=False)
    return norm
