"""What every format is given, and two ways to walk through it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from polyseme.tagging.mention import Mention
from polyseme.text.documents import Document
from polyseme.text.passages import Sentence, sentences

Item = TypeVar("Item")
Tagged = Iterable[tuple[Document, Iterable[Mention]]]  # as `Tagger.stream` gives it


def batches(items: Iterable[Item], size: int = 128) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def in_text_order(document: Document, mentions: Iterable[Mention]) -> Iterable[Mention]:
    """Found mentions are in order already, and may be too many to hold."""
    return sorted(mentions, key=lambda mention: mention.start) if document.targets else mentions


def by_sentence(
    document: Document, mentions: Iterable[Mention]
) -> Iterator[tuple[Sentence, list[Mention]]]:
    """The tokens of each sentence, with the mentions that start in it."""
    waiting = iter(in_text_order(document, mentions))
    mention = next(waiting, None)
    for sentence in sentences(document.text):
        inside, end = [], sentence.ends[-1]
        while mention and mention.start < end:
            inside.append(mention)
            mention = next(waiting, None)
        yield sentence, inside
