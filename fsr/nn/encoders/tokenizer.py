"""Text to pieces."""

from __future__ import annotations

import json
from collections.abc import Sequence

import tokenizers

from fsr.nn.encoders.files import EncoderFiles

# For fewer texts, the tokenizer's own threads take more from torch's than they save.
MANY_TEXTS = 500


class Tokenizer:
    """A typed "</s>" or "[SEP]" becomes the unknown piece, never a control piece."""

    def __init__(self, *, backend: str, unknown: int, opening: int | None, closing: int, special: list[int]) -> None:
        self._backend = tokenizers.Tokenizer.from_str(backend)
        self._backend.no_padding()
        self._backend.no_truncation()
        self.unknown, self.opening, self.closing = unknown, opening, closing
        self.special = frozenset(special)

    @classmethod
    def load(cls, files: EncoderFiles) -> Tokenizer:
        """Load the tokenizer from the cache. The first time, transformers builds it from the encoder's files."""

        def convert() -> bytes:
            from transformers import AutoTokenizer

            try:
                built = AutoTokenizer.from_pretrained(files.folder)
            except Exception as error:  # tokenizers raises bare Exceptions
                raise files.fault(error) from error
            fields = {
                "backend": built.backend_tokenizer.to_str(),
                "unknown": built.unk_token_id,
                "opening": built.cls_token_id,
                "closing": built.eos_token_id if built.sep_token_id is None else built.sep_token_id,
                "special": built.all_special_ids,
            }
            return json.dumps(fields).encode()

        return cls(**files.converted("tokenizer.json", convert, lambda path: json.loads(path.read_bytes())))

    def split(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids of the pieces, and their offsets."""
        encoded = self._backend.encode(text, add_special_tokens=False)
        return self._plain(encoded.ids), encoded.offsets

    def spell(self, texts: Sequence[str]) -> list[list[int]]:
        if len(texts) < MANY_TEXTS:
            return [self._plain(self._backend.encode(text, add_special_tokens=False).ids) for text in texts]
        return [self._plain(each.ids) for each in self._backend.encode_batch_fast(texts, add_special_tokens=False)]

    def join(self, ids: Sequence[int]) -> str:
        """The text of some pieces, without the control pieces."""
        return self._backend.decode(list(ids), skip_special_tokens=True)

    def _plain(self, ids: list[int]) -> list[int]:
        return [self.unknown if id_ in self.special else id_ for id_ in ids]
