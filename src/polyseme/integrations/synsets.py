"""Ranking NLTK's synsets for a word in a text, by the default model."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from polyseme.encoder.encoder import Encoding
from polyseme.errors import InputError
from polyseme.extras import needs_extra
from polyseme.lexicon.candidates import CandidateFinder, Candidates
from polyseme.lexicon.forms import base_forms, look_up
from polyseme.lexicon.sense import Sense
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.batch import Batch
from polyseme.methods.neural.corrections import corrected
from polyseme.methods.neural.model import neural_part
from polyseme.tagging.tagger import default_tagger, passages_with
from polyseme.text.documents import PARTS_OF_SPEECH, Span
from polyseme.text.passages import Passage
from polyseme.text.tokens import TOKEN, fold, spelling

with needs_extra("nltk", "giving NLTK's synsets"):
    from nltk.corpus import wordnet as nltk_wordnet

Synset = Any  # NLTK has no type annotations


class Ranked(NamedTuple):
    probability: float
    synset: Synset


def synset_of(sense: Sense) -> Synset:
    """By offset, since releases of NLTK name satellite adjectives differently."""
    letter = "r" if sense.pos == "adv" else sense.pos[0]
    return nltk_wordnet.synset_from_pos_and_offset(letter, sense.offset)


def synsets_of(word: str, lang: str = "eng") -> list[Synset]:
    """What NLTK lists for a word or phrase, and what only our own look-up finds: "looked up"."""
    listed = nltk_wordnet.synsets(word.replace(" ", "_"), lang=lang)
    if listed or lang != "eng":
        return list(listed)
    return list(map(synset_of, look_up(wordnet(), word)))


def with_pos(synsets: Iterable[Synset], pos: str | None) -> list[Synset]:
    """As in `wordnet.synsets`, "a" stands for satellite adjectives too."""
    return [s for s in synsets if not pos or s.pos() == pos or (pos, s.pos()) == ("a", "s")]


def ranked(text: str, word: str, synsets: Iterable[Synset]) -> list[Ranked]:
    """The synsets, likeliest first, for the first occurrence of a word in any of its forms."""
    own = {sense.key: sense for sense in look_up(wordnet(), word)}
    senses = {synset: _sense_in(synset, own) for synset in synsets}
    known = sorted(filter(None, senses.values()), key=_listed_order)
    chances = dict(zip(known, _probabilities(text, word, known), strict=True)) if known else {}
    results = [Ranked(chances[sense] if sense else 0.0, s) for s, sense in senses.items()]
    return sorted(results, key=lambda result: -result.probability)


def _sense_in(synset: Synset, own: dict[str, Sense]) -> Sense | None:
    """The word's sense in a synset, or else another word's. Keys outlast WordNet's versions."""
    keys = [lemma.key() for lemma in synset.lemmas()]
    for key in sorted(keys, key=lambda key: key not in own):
        with suppress(InputError):
            return own.get(key) or wordnet().sense(key)
    return None


def _listed_order(sense: Sense) -> tuple[int, str, int]:
    return PARTS_OF_SPEECH.index(sense.pos), sense.lemma, sense.number


def _probabilities(text: str, word: str, senses: Sequence[Sense]) -> list[float]:
    if len(senses) == 1:
        return [1.0]
    span = _occurrence(text, word)
    if span is None:  # Lesk needs only a bag of words, so callers may leave the word out
        text = f"{text} {word.replace('_', ' ')}"
        span = Span(len(text) - len(word), len(text))
    ((passage, _),) = passages_with(text, (span,))
    target = _finder().given(passage, span)
    form = " ".join(passage.words[at] for at in target.tokens if passage.words[at] != "-")
    target = target._replace(candidates=Candidates(form, tuple(senses)))
    model = neural_part(default_tagger().method)
    scores = model.read(passage, [target], _encoding(tuple(passage.words)))[0]
    fits = corrected(Batch([(passage, [target])]), scores).senses
    odds = np.exp(fits - fits.max(), dtype=np.float64)
    return list(map(float, odds / odds.sum()))


def _occurrence(text: str, word: str) -> Span | None:
    """Where the word is written: just so, or else in another case, or else inflected."""
    wanted = spelling(word).split()
    if not wanted:
        return None
    tokens = [token for token in TOKEN.finditer(text) if token[0] != "-"]
    found = []
    for at in range(len(tokens) - len(wanted) + 1):
        run = tokens[at : at + len(wanted)]
        if all(_bases(fold(t[0])) & _bases(w) for t, w in zip(run, wanted, strict=True)):
            start, end = run[0].start(), run[-1].end()
            written = text[start:end]
            found.append((written != word, spelling(written).split() != wanted, start, end))
    return Span(*min(found)[2:]) if found else None


@lru_cache(20_000)
def _bases(word: str) -> frozenset[str]:
    listed = (base for base, _ in base_forms(wordnet(), word) if wordnet().entries(base))
    return frozenset([word, *listed])


@lru_cache(1)
def _finder() -> CandidateFinder:
    return CandidateFinder(wordnet())


@lru_cache(8)
def _encoding(words: tuple[str, ...]) -> Encoding:
    """Programs ask about each word of a sentence in turn, and the encoder need read it once."""
    return neural_part(default_tagger().method).encoder.encode(
        Passage("", [*words], [], [], [], [])
    )
