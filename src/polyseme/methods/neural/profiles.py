"""A user's sense as a profile: weights that say how well a use of the word fits it.

The settings were chosen on coarsewsd-10's training half and on Senseval's lexical samples.
benchmarks/own_senses_fit.py fits a `Scale` there.
"""

import re
from typing import NamedTuple

import numpy as np

from polyseme.encoder.encoder import Floats
from polyseme.lexicon.candidates import CandidateFinder, Target, candidates_of
from polyseme.lexicon.examples import locate
from polyseme.lexicon.forms import look_up
from polyseme.lexicon.glossary import Entry
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.neural.definitions import definition_passage
from polyseme.methods.neural.model import NeuralModel
from polyseme.methods.neural.settings import section_of
from polyseme.methods.neural.uses import ONE, UNLISTED, Columns, unit
from polyseme.text.documents import Span
from polyseme.text.passages import passages

MOST_EXAMPLES = 200
SLOPE = 0.5  # of the log-odds that a use has a sense at all, by its fit
DEFINITION, _NAME = 2.0, 1.0  # what these are worth, in examples
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_EMPTY_NAMES = ("sense", "meaning", "class", "label", "other", "cluster", "group")


class Scale(NamedTuple):
    """How a use's fit to a sense is made from each part's cosine, in log-odds."""

    query: float = 17.8
    leaning: float = 8.1
    topic: float = 12.5
    # A use is less like one example than like the mean of many, and less still like a definition.
    handicap: float = 6.6
    even: float = 28.7  # is taken off, so that at 0 another meaning is just as likely


class Description(NamedTuple):
    """A definition or a name, as if it were `worth` examples with this vector."""

    vector: Floats
    worth: float


def profiles(
    columns: Columns, scale: Scale, sums: Floats, examples: float | Floats, described: float
) -> Floats:
    """A row for each of `sums`, which add up so many examples' vectors and a description that is
    worth so many. A use's fit is its dot product with a row, over the columns that rows have."""
    rows = np.zeros((len(sums), columns.topic.stop), np.float32)
    for part, weight in zip(columns, (scale.query, scale.leaning, scale.topic), strict=True):
        rows[:, part] = weight * unit(sums[:, part])
    # Where either side has no listed senses to lean to, that counts as agreement.
    leans = rows[:, columns.leaning].any(axis=1)
    rows[:, UNLISTED] = scale.leaning * leans
    handicap = scale.handicap * (1 + described) / (examples + described)
    rows[:, ONE] = scale.leaning * ~leans + handicap - scale.even
    return rows


def odds_of_own(fit: Floats) -> Floats:
    """The log-odds that a use with this fit has the sense, if other meanings are as common."""
    return SLOPE * fit


class Profiler:
    """Reads entries with a model. Several threads may call it at once."""

    def __init__(self, model: NeuralModel) -> None:
        self.model, self.columns = model, model.columns
        self.scale = Scale(**section_of(model, "glossary"))
        self._finder = CandidateFinder(wordnet())

    def profile(self, entry: Entry) -> Floats:
        uses = [self.use(entry, example) for example in entry.examples[:MOST_EXAMPLES]]
        found = [use for use in uses if use is not None]
        vector, worth = self.description(entry, has_examples=bool(found))
        total = np.sum([worth * vector, *found], axis=0, keepdims=True)
        return np.asarray(profiles(self.columns, self.scale, total, len(found), worth)[0])

    def description(self, entry: Entry, has_examples: bool) -> Description:
        """The definition or, failing that, what the sense's name and its clues say."""
        text = entry.definition or _telling_name(entry)
        if has_examples and not text:
            return Description(np.zeros(self.columns.topic.stop, np.float32), 0.0)
        if not (has_examples or entry.definition):
            text = ", ".join(filter(None, [text, *entry.clues]))
        passage, length = definition_passage([entry.word], text)
        target = Target(tuple(range(length)), candidates_of(wordnet(), entry.word, pos=entry.pos))
        encoding = self.model.encoder.encode(passage)
        scores = self.model.read(passage, [target], encoding)[0]
        assert scores.vectors
        query, _, topic = self.columns
        vector = scores.vectors([0])[0, : topic.stop]
        vector[query] = unit(unit(self.model.defined_by(encoding, length)) + 0.3 * vector[query])
        vector[topic] = unit(unit(encoding.passage_vector) + vector[topic])
        return Description(vector, DEFINITION if entry.definition else _NAME)

    def use(self, entry: Entry, example: str) -> Floats | None:
        """The example's vector, if it has the word."""
        if (found := locate(entry.word, example)) is None:
            return None
        text, span = found
        passage = next(passage for passage in passages(text) if passage.end > span.start)
        target = self._finder.given(passage, Span(span.start, span.end, entry.word, entry.pos))
        scores = self.model.read(passage, [target], self.model.encoder.encode(passage))[0]
        assert scores.vectors
        return np.asarray(scores.vectors([0])[0, : self.columns.topic.stop])


def _telling_name(entry: Entry) -> str:
    """The words of a name such as "programming_language", and nothing for "2" or "sense b"."""
    empty = (*_EMPTY_NAMES, *entry.word.lower().split())
    words = _NAME_WORD.findall(entry.sense.lower())
    is_telling = "%" not in entry.sense and any(
        word not in empty and look_up(wordnet(), word) for word in words
    )
    return " ".join(words) if is_telling else ""
