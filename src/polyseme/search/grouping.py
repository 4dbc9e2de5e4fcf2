"""Sorting a word's occurrences into its meanings, and the ids by which those are pinned."""

from functools import cached_property

import numpy as np

from polyseme.encoder.encoder import Floats
from polyseme.induction.clustering import by_size, centres
from polyseme.induction.merging import Rule, merge_senses, mixed, nearness
from polyseme.lexicon.forms import look_up
from polyseme.lexicon.sense import Sense
from polyseme.methods.neural.settings import section_of
from polyseme.methods.neural.uses import unit
from polyseme.search.columns import Array
from polyseme.search.engine import LIKELY
from polyseme.search.occurrences import Occurrences
from polyseme.search.terms import sense_number
from polyseme.tagging.tagger import Tagger

MOST_CLUSTERED = 600  # the other occurrences join the nearest meaning
# For the base model's `Grouping.views`, from benchmarks/search_meanings.py.
RULE = Rule(
    mix=(0.3, 1, 2),
    between=(1.25, -16.83, 16.63),
    gap=(-0.82, -21.3, -13.25),
    share=-0.39,
    bias=8.76,
)
_AT_ONCE = 5000
_CLEAR = 0.03  # how much nearer its own meaning an occurrence is, if its id may stand for that
_LEAST_AGREEMENT = 0.5


class Grouping:
    """`labels` gives each occurrence's meaning, numbered from 0, commonest first. A word of the
    index's glossary has the glossary's senses; any other is clustered. `alone` is the passage
    vector of the word by itself."""

    def __init__(self, found: Occurrences, tagger: Tagger, alone: Floats) -> None:
        self.found, self._alone = found, alone
        self.rule = RULE._replace(**section_of(tagger.method, "meanings"))
        self.listed = look_up(tagger.inventory, found.word)
        self._is_defined = any(sense.in_glossary for sense in self.listed)
        self.labels = np.zeros(len(found), np.int64)
        self._margins = np.ones(len(found))
        if self._is_defined:
            shares = self._sense_shares
            self.labels = by_size(np.where(shares.max(axis=1) >= LIKELY, shares.argmax(axis=1), -1))
        elif len(found):
            self._cluster()
        count = self.labels.max(initial=-1) + 1
        self.members = [np.flatnonzero(self.labels == label) for label in range(count)]

    def views(self, places: Array) -> list[Floats]:
        """The confidence in each listed sense and in none, the word's use, and its passage."""
        shares = self._sense_shares[places]
        rest = 1 - shares.sum(axis=1, keepdims=True)
        senses = np.hstack([shares, rest], dtype=np.float32)
        contexts = self.found.contexts(places)
        # The word itself would make all short passages with it alike.
        contexts -= np.outer(contexts @ self._alone, self._alone)
        return [senses, self.found.uses(places), unit(contexts)]

    def vectors(self, places: Array) -> Floats:
        """The vectors by which these occurrences are compared."""
        return mixed(self.views(places), self.rule)

    def sample(self, places: Array, most: int) -> Array:
        """Some of these occurrences: mostly the same ones as the collection grows."""
        return np.sort(places[np.argsort(self.found.keys[places])[:most]])

    @cached_property
    def senses(self) -> list[Sense | None]:
        """For each meaning, the listed sense that its occurrences were given, where no other
        meaning has a better claim to it."""
        if not self.listed or not self.members:
            return [None] * len(self.members)
        shares = np.array([self._sense_shares[places].mean(axis=0) for places in self.members])
        least = LIKELY if self._is_defined else _LEAST_AGREEMENT
        claims = shares * np.sqrt([[len(places)] for places in self.members])
        return [
            self.listed[best]
            if shares[label, best] >= least
            and (self._is_defined or claims[:, best].argmax() == label)
            else None
            for label, best in enumerate(shares.argmax(axis=1).tolist())
        ]

    def id(self, label: int) -> str:
        """A glossary's name for the sense. Otherwise the key of the meaning's earliest clear
        occurrence, which later stands for whichever meaning that occurrence is in."""
        if self._is_defined and (sense := self.senses[label]):
            return sense.key
        places = self.members[label]
        return f"m{self.found.keys[places[np.argmax(self._margins[places] >= _CLEAR)]]:08x}"

    def label_of(self, id: str) -> int | None:
        """The meaning for an id that was made from an occurrence."""
        try:
            key = int(id[1:], 16) if len(id) == 9 and id[0] in "mM" else -1
        except ValueError:
            return None
        return next(iter(self.labels[self.found.keys == key].tolist()), None)

    @cached_property
    def _sense_shares(self) -> Array:
        """The confidence in each listed sense, for each occurrence."""
        packed = self.found.snapshot.columns["senses"][self.found.words]
        shares = [((packed >> 8 == sense_number(s)) * (packed & 255)).sum(1) for s in self.listed]
        return np.asarray(np.reshape(shares, (len(self.listed), len(packed))).T / 255)

    def _cluster(self) -> None:
        every = np.arange(len(self.found))
        sample = self.sample(every, MOST_CLUSTERED)
        labels = merge_senses(self.views(sample), self.rule)
        middles = centres(self.vectors(sample), labels)
        for places in np.array_split(every, -(-len(every) // _AT_ONCE)):
            near = nearness(self.vectors(places), middles)
            self.labels[places] = near.argmax(axis=1)
            if len(middles) > 1:
                self._margins[places] = np.ptp(np.partition(near, -2, axis=1)[:, -2:], axis=1)
        self._margins[sample[self.labels[sample] != labels]] = 0
        self.labels[sample] = labels
        self.labels = by_size(self.labels)
