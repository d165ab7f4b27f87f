"""A real llama.cpp server on loopback, with the embedded writer's base model."""

import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import gguf
from safetensors.torch import load_file

from processes import eventually
from programs import installed
from taletorium.shared.pretrained import hub_folder
from taletorium.story.language_model import BASE_FILES, BASE_MODEL


def write_gguf(file):
    folder = Path(hub_folder(BASE_MODEL, *BASE_FILES))
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbours, and transformers halves
            tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        data = gguf.quantize(tensor.float().numpy(), kind)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


@contextmanager
def llama_server(folder, threads="1"):
    """Yields the server's URL and its process."""
    write_gguf(folder / "model.gguf")
    command = [installed("llama.cpp * cpu*") / "llama-server", "--model", folder / "model.gguf", "--threads", threads]
    log = folder / "llama.log"
    with log.open("w") as stream:
        process = subprocess.Popen([*command, "--host", "127.0.0.1", "--port", "0"], stderr=stream)
    try:
        found = eventually(lambda: process.poll() is not None or re.search(r"listening on (http\S+)", log.read_text()))
        assert process.poll() is None, log.read_text()
        yield f"{found[1]}/v1", process
    finally:
        process.kill()
        process.wait()
