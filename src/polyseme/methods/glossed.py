"""Any method, made to score a glossary's senses too."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from polyseme.lexicon.candidates import Target
from polyseme.lexicon.glossary import Glossary
from polyseme.lexicon.overlay import Overlay, inventory_of
from polyseme.lexicon.sense import Inventory
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.batch import Batch
from polyseme.methods.clues import with_clues
from polyseme.methods.method import Method, Scores, batch_tokens, innermost, work_of
from polyseme.methods.work import Work
from polyseme.text.passages import Passage

if TYPE_CHECKING:
    from polyseme.methods.neural.model import Mapper


def inventory_for(method: Method) -> Inventory:
    """The senses that a method scores: WordNet's, unless it carries a glossary."""
    return getattr(method, "inventory", None) or wordnet()


def with_glossary(method: Method, glossary: Glossary, mapper: "Mapper" = map) -> Method:
    """The method with a glossary laid over its senses. A trained one takes the glossary in
    beneath what it has learned, so that it still judges the senses that it knows."""
    if hasattr(method, "falling_back_on") and hasattr(method, "fallback"):
        trained: Method = method.falling_back_on(with_glossary(method.fallback, glossary, mapper))
        return trained
    return Glossed(method, glossary, mapper)


class Glossed:
    """`fallback` with a glossary. A method without an encoder is handed the glossary's senses
    like any others. `mapper` may spread the encoding of the glossary over threads."""

    def __init__(self, fallback: Method, glossary: Glossary, mapper: "Mapper" = map) -> None:
        self.fallback = fallback
        self.inventory = inventory_of(glossary, inventory_for(fallback))
        self._has_clues = any(entry.clues for entry in glossary)
        self._scorer, self.batch_tokens = fallback, batch_tokens(fallback)
        if glossary.entries and hasattr(innermost(fallback), "encoder"):
            from polyseme.methods.neural.own_senses import OwnSenseScorer

            assert isinstance(self.inventory, Overlay)
            self._scorer = OwnSenseScorer(fallback, self.inventory.own, mapper)

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        return self._clued(passage, targets, self._scorer.score(passage, targets))

    def work(self, batch: Batch) -> Work[list[Scores]]:
        return work_of(self._scorer, batch).then(partial(batch.each, self._clued))

    def _clued(self, passage: Passage, targets: Sequence[Target], scores: Scores) -> Scores:
        return with_clues(passage, targets, scores) if self._has_clues else scores
