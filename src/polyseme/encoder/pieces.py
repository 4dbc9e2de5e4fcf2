"""From a passage's words to the ids of their word pieces."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, chain
from operator import itemgetter
from pathlib import Path

from tokenizers import Tokenizer

from polyseme.encoder.onnx import damaged
from polyseme.text.passages import Case, Passage

MOST_PIECES = 510
_MOST_PIECES_A_WORD = 12
_SHORTENED = itemgetter(slice(100))
_CAPITALS: dict[Case, Callable[[str], str]] = {
    Case.CAPITALISED: str.capitalize,
    Case.SENTENCE_INITIAL: str.capitalize,
    Case.UPPER: str.upper,
}


class Pieces:
    """BERT's or RoBERTa's vocabulary. Words are cut one by one, so no offsets need aligning."""

    def __init__(self, path: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(path)).compile()
        except (OSError, ValueError) as error:
            raise damaged(path, error) from error
        ids = self._tokenizer.encode("[UNK]", padding=None, truncation=None).ids
        self._first, self._unknown, self._last = ids[0], ids[1], ids[-1]
        self._is_cased = self._cut("A") != self._cut("a")
        self._of_word = lru_cache(50_000)(self._cut)

    def of(self, *passages: Passage) -> tuple[list[int], list[int]]:
        """The ids of each passage in turn, and the bounds of each one's words among them all."""
        ids: list[int] = []
        bounds: list[int] = []
        for passage in passages:
            words = _as_written(passage) if self._is_cased else passage.words
            pieces = list(map(self._of_word, map(_SHORTENED, words)))
            own = list(chain.from_iterable(pieces))
            if len(own) > MOST_PIECES:
                pieces = [word[: MOST_PIECES // len(words)] for word in pieces]
                own = list(chain.from_iterable(pieces))
            bounds += accumulate(map(len, pieces), initial=len(ids) + 1)
            ids += self._first, *own, self._last
        return ids, bounds

    def _cut(self, word: str) -> tuple[int, ...]:
        encoded = self._tokenizer.encode(
            word, add_special_tokens=False, padding=None, truncation=None
        )
        return tuple(encoded.ids[:_MOST_PIECES_A_WORD]) or (self._unknown,)


def _as_written(passage: Passage) -> list[str]:
    """Each word with the capitals that mean something, and the space before it."""
    before = [-1, *passage.ends]
    return [
        " " * (start > end) + _CAPITALS.get(case, str)(word)
        for word, case, start, end in zip(
            passage.words, passage.cases, passage.starts, before, strict=False
        )
    ]
