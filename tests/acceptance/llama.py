"""A real `llama-server`, with one of Hugging Face's SmolLM2 or SmolLM3 models converted to its format."""

from __future__ import annotations

import json
import shutil
import struct
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

import rig

CACHE = Path.home() / ".cache/locum-models"


def tensors(path: str) -> Iterator[tuple[str, Any]]:
    """The weights of a safetensors file, whose bfloat16 numpy lacks."""
    data = np.memmap(path, mode="r")
    (length,) = struct.unpack("<Q", data[:8].tobytes())
    for name, entry in json.loads(data[8 : 8 + length].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16", entry
            start, end = (8 + length + offset for offset in entry["data_offsets"])
            yield (
                name,
                (data[start:end].view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"]),
            )


def convert(repository: str, path: Path) -> None:
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(repository, f"{name}.json")).read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    if config["model_type"] == "smollm3":
        splitting, files = "llama-bpe", [f"model-0000{part}-of-00002.safetensors" for part in (1, 2)]
        # Thinking takes minutes on a processor.
        template = Path(hf_hub_download(repository, "chat_template.jinja")).read_text()
        template = "{%- set enable_thinking = false -%}" + template
    else:
        splitting, files, template = "smollm", ["model.safetensors"], chat["chat_template"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in chain.from_iterable(tensors(hf_hub_download(repository, file)) for file in files):
        # The two libraries pair a head's dimensions differently for the rotary embedding.
        if count := heads.get(name.split(".")[-2]):
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            str(names.get_name(name, try_suffixes=(".weight",))), gguf.quantize(weights, kind), raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serve(repository: str) -> Iterator[str]:
    """Yields the `[model]` table for a `locum.toml`."""
    name, port = repository.rpartition("/")[2], rig.free_port()
    path = CACHE / f"{name}-q8_0.gguf"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        convert(repository, path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    program = shutil.which("llama-server") or "llama-server"
    command = [program, "--model", str(path), "--alias", path.stem, "--port", str(port), "--ctx-size", "4096"]
    server = subprocess.Popen([*command, "--parallel", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while server.poll() is None:
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
                break
            time.sleep(0.2)
        assert server.poll() is None, "llama-server did not start"
        yield f'[model]\nurl = "http://127.0.0.1:{port}/v1"\nname = "{name}"\n'
    finally:
        server.terminate()
        server.wait()
