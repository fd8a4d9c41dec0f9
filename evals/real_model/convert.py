"""Downloads a SmolLM3 or SmolLM2 chat model, and writes it as GGUF with its thinking turned off.

It runs in the model server's own environment, and so imports nothing of ours.
"""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import deserialize

Weights = NDArray[np.float32]

# By `model_type`, which is also llama.cpp's name for the network: its name for the way that text is split.
_SPLITTERS = {"llama": "smollm", "smollm3": "llama-bpe"}
_NO_THINKING = "{%- set enable_thinking = false -%}"


def convert(repository: str, target: Path) -> None:
    folder = Path(snapshot_download(repository, allow_patterns=["*.json", "*.jinja", "model*.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in _SPLITTERS:
        sys.exit(f"{repository} is a {config['model_type']} model; choose a SmolLM3 or a SmolLM2.")
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, config["model_type"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    writer.add_chat_template(_NO_THINKING + _chat_template(folder))

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _tensors(folder, config):
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        else:
            # Four bits are for speed. The embeddings, which also choose each token, keep eight.
            kind = gguf.GGMLQuantizationType["Q8_0" if "embed" in name else "Q4_0"]
            writer.add_tensor(gguf_name, gguf.quants.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.rename(target)


def _describe_network(writer: Any, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: Any, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | special
    tokens = sorted(vocabulary, key=vocabulary.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _chat_template(folder: Path) -> str:
    if (file := folder / "chat_template.jinja").exists():
        return file.read_text(encoding="utf-8")
    return str(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[tuple[str, Weights]]:
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    shards = (file.read_bytes() for file in sorted(folder.glob("*.safetensors")))
    for name, tensor in chain.from_iterable(map(deserialize, shards)):
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}; only bfloat16 models can be converted.")
        # A bfloat16 is the upper half of a float32.
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (halves.astype(np.uint32) << 16).view(np.float32)
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs of each head, where transformers rotates its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        yield name, weights


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
