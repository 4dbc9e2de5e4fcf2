"""Text to time things on: Project Gutenberg's novels, as NLTK's data has them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

BOOK = "austen-persuasion"
BOOK_WORDS = 83_308
OTHER_BOOKS = (
    "chesterton-brown austen-sense chesterton-ball edgeworth-parents chesterton-thursday "
    "austen-emma melville-moby_dick bryant-stories carroll-alice"
).split()
SENTENCE = "She had no time to sit on the bank and look the word up."
DOCUMENT_WORDS = 200


def books(words: int, names: Iterable[str] = (BOOK, *OTHER_BOOKS)) -> list[str]:
    """Whole books, and the start of one more, with about so many words in all."""
    if "NLTK_DATA" not in os.environ:
        raise SystemExit("set NLTK_DATA to a folder that holds corpora/gutenberg")
    texts = []
    for name in names:
        path, kept = Path(os.environ["NLTK_DATA"], "corpora/gutenberg", f"{name}.txt"), []
        for paragraph in path.read_text("latin-1").split("\n\n"):
            if words > 0:
                kept.append(paragraph)
                words -= count_words([paragraph])
        texts.append("\n\n".join(kept))
    return list(filter(None, texts))


def in_documents(texts: Iterable[str]) -> Iterator[str]:
    """The same text as short documents of whole paragraphs."""
    for text in texts:
        held: list[str] = []
        for paragraph in text.split("\n\n"):
            if count_words(held) >= DOCUMENT_WORDS:
                yield "\n\n".join(held)
                held = []
            held.append(paragraph)
        yield "\n\n".join(held)


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)
