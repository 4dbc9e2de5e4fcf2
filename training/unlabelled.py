"""Plain text for `large` to label, from NLTK's corpora and WordNet. Their own labels go unread."""

import html
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from polyseme.corpora.detokenize import TextBuilder
from polyseme.lexicon.wordnet import wordnet

EXCERPT_WORDS = 1000
_BOOKS = ("chesterton", "bryant", "burgess", "carroll", "melville", "edgeworth")
_OVERLAP = 10  # words in a row
_FRAMENET_EXAMPLE = re.compile(r"<sentence (?![^>]*corpID)[^>]*>\s*<text>([^<]*)")


def excerpts(corpora: Path, data: Path) -> list[str]:
    """Over five million words that overlap no test set, shuffled."""
    chance = random.Random(0)
    in_semcor = tuple(f"c{path.name[3:6]}" for path in data.glob("train/semcor/brown[12]/*/*"))

    def read(pattern: str) -> Iterator[str]:
        for path in sorted(corpora.glob(pattern)):
            if not path.name.startswith(("wsj", *in_semcor)):
                yield path.read_text("utf-8", "ignore")

    # Each source, with the most excerpts to take from it.
    sources: list[tuple[Iterable[str], int]] = [
        ((_untagged(text, "/") for text in read("brown/c[a-r][0-9][0-9]")), 700),
        ((_untagged(text, "_") for text in read("masc_tagged/*/*.txt")), 600),
        (read("abc/*.txt"), 700),
        (read("state_union/*.txt"), 250),
        (map(_joined, read("europarl_raw/english/*.en")), 400),
        ((text for text in read("reuters/training/*") if _is_prose(text)), 400),
        ((text for author in _BOOKS for text in read(f"gutenberg/{author}-*")), 450),
        (map(_joined, read("movie_reviews/*/*.txt")), 450),
        ((re.sub(r"<[^>]*>|&\w+;", " ", text) for text in read("pil/*.sgml")), 120),
        (_examples(read("framenet_v17/lu/*.xml"), chance), 1400),
        (_definitions(), 700),
    ]
    chosen = []
    for texts, most in sources:
        found = list(_packed(texts))
        chosen += chance.sample(found, min(most, len(found)))
    chance.shuffle(chosen)
    tests = (
        path for name in ("senses", "induction", "retrieval") for path in data.glob(f"{name}/**/*")
    )
    in_tests = {run for path in tests if path.is_file() for run in _runs(path.read_text("latin-1"))}
    return [excerpt for excerpt in chosen if in_tests.isdisjoint(_runs(excerpt))]


def _runs(text: str) -> Iterator[int]:
    words = re.findall("[a-z]+", html.unescape(re.sub("<[^<>]*>", " ", text)).lower())
    return map(hash, zip(*(words[skipped:] for skipped in range(_OVERLAP)), strict=False))


def _packed(texts: Iterable[str]) -> Iterator[str]:
    lines, words = [], 0
    for line in (line for text in texts for line in [*text.splitlines(), ""]):
        lines.append(line)
        words += len(line.split())
        if words >= EXCERPT_WORDS:
            yield "\n".join(lines)
            lines, words = [], 0


def _joined(tokenised: str) -> str:
    """Running text for tokenised lines."""
    lines = []
    for line in filter(str.split, tokenised.splitlines()):
        text = TextBuilder()
        for token in re.sub(r"' (s|re|ll|ve|d|m|t)\b", r"'\1", line).split():
            text.add(token)
        lines.append(str(text))
    return "\n".join(lines)


def _untagged(tagged: str, separator: str) -> str:
    return _joined(re.sub(rf"{separator}[^\s{separator}]+(?!\S)", "", tagged))


def _is_prose(story: str) -> bool:
    return len(story) > 1000 and sum(map(str.isdigit, story)) < len(story) / 50


def _examples(lexical_units: Iterable[str], chance: random.Random) -> list[str]:
    """FrameNet's sentences from the British National Corpus, which show many uses of each word."""
    found = [_FRAMENET_EXAMPLE.findall(unit) for unit in lexical_units]
    sentences = [s for own in found for s in chance.sample(own, min(len(own), 12))]
    chance.shuffle(sentences)
    return [_joined(html.unescape(sentence)) for sentence in sentences]


def _definitions() -> Iterator[str]:
    for synset in wordnet().all_synsets():
        yield f"{synset.words[0]}: {synset.definition}."
