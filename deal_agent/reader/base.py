"""The pretrained model under the encoder: where it comes from, and the part of it that is used."""

from collections.abc import Callable
from pathlib import Path

from deal_agent.reader.hub import open_tokenizer

REPOSITORY = "FacebookAI/roberta-base"
SHA256 = "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81"

# The first 8 of its 12 layers. More would not read an hour's call in seconds on two cores.
LAYERS = 8
WIDTH, HEADS = 768, 12
START, END = 0, 2
FIRST_POSITION = 2

QUERY, KEY, VALUE = "attention.self.query", "attention.self.key", "attention.self.value"
MIX, EXPAND, SHRINK = "attention.output.dense", "intermediate.dense", "output.dense"
PROJECTIONS = (QUERY, KEY, VALUE, MIX, EXPAND, SHRINK)
ATTENTION_NORM, OUTPUT_NORM = "attention.output.LayerNorm", "output.LayerNorm"

WORDS = "roberta.embeddings.word_embeddings.weight"
POSITIONS = "roberta.embeddings.position_embeddings.weight"
SEGMENTS = "roberta.embeddings.token_type_embeddings.weight"
INPUT_NORM = "roberta.embeddings.LayerNorm"


def part(layer: int, name: str) -> str:
    return f"roberta.encoder.layer.{layer}.{name}"


def load_tokenizer(file: Path) -> Callable[[str], list[int]]:
    tokenizer = open_tokenizer(file)

    def tokenize(text: str) -> list[int]:
        plain = " ".join(text.translate(_STRAIGHT_QUOTES).split())
        # The leading space makes the first word an ordinary one; "</s>" in a call is only text.
        encoded = tokenizer.encode(f" {plain}", add_special_tokens=False, encode_special_tokens=True)
        return list(encoded.ids)

    return tokenize


_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
