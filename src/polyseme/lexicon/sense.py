"""A word's meaning, and what every inventory of meanings can be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING, Protocol

from polyseme.text.documents import Pos

if TYPE_CHECKING:
    from polyseme.lexicon.oewn import OewnIds


@dataclass(frozen=True, slots=True)
class Gloss:
    """What an inventory says about a sense. `relations` maps a relation to synset names."""

    definition: str
    examples: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    supersense: str = ""
    offset: int | None = None
    relations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    clues: tuple[str, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Sense:
    """One meaning of one word. Its gloss is read from the inventory when first asked for.

    A glossary's sense has the user's name for it as its `key`, which another word may share,
    and "word.name" as its `synset`, which none does.
    """

    key: str
    lemma: str = field(compare=False)
    word: str = field(compare=False)  # as written, with its capitals and spaces
    pos: Pos = field(compare=False)
    synset: str
    number: int = field(compare=False)  # from 1, commonest first
    count: int = field(compare=False)  # occurrences in the tagged corpus
    is_name: bool = field(compare=False)  # one entity, such as Paris
    row: int = field(compare=False)  # its synset's place in the inventory
    inventory: "Inventory" = field(compare=False)
    # Where a glossary names no part of speech, `pos` is a guess, and the word inflects as these.
    open_pos: tuple[Pos, ...] = field(default=(), compare=False)

    @property
    def in_wordnet(self) -> bool:
        """Whether it is WordNet 3.0's, so that `row` is a place in tables made from that."""
        return self.inventory.is_wordnet

    @property
    def in_glossary(self) -> bool:
        """Whether it is a user's own, from a glossary or from the labels of a corpus."""
        return self.inventory.is_glossary

    @property
    def frequency(self) -> float:
        """Its count, with a little more for being listed early, so that it is never 0."""
        return self.count + 1 / self.number

    @property
    def clues(self) -> tuple[str, ...]:
        return self.inventory.gloss(self).clues

    @property
    def definition(self) -> str:
        return self.inventory.gloss(self).definition

    @property
    def examples(self) -> tuple[str, ...]:
        return self.inventory.gloss(self).examples

    @property
    def synonyms(self) -> tuple[str, ...]:
        return tuple(word for word in self.inventory.gloss(self).words if word != self.word)

    @property
    def supersense(self) -> str:
        return self.inventory.gloss(self).supersense

    @property
    def offset(self) -> int | None:
        return self.inventory.gloss(self).offset

    @property
    def relations(self) -> Mapping[str, tuple[str, ...]]:
        return self.inventory.gloss(self).relations

    @property
    def oewn(self) -> "OewnIds | None":
        """Its ids in Open English WordNet, or None if it has none. It needs `wn` with that."""
        from polyseme.lexicon.oewn import oewn_ids

        return oewn_ids(self.key) if self.in_wordnet else None

    def related(self, relation: str) -> list["Sense"]:
        """The senses one step away by `relation`, such as "hypernym" or "antonym"."""
        return [self.inventory.sense(synset) for synset in self.relations.get(relation, ())]

    def __repr__(self) -> str:
        return f"<Sense {self.key} {self.synset}: {shorten(self.definition, 50)}>"

    def __str__(self) -> str:
        return self.key


class Inventory(Protocol):
    """A set of senses. A spelling is what `polyseme.text.tokens.spelling` returns."""

    is_wordnet: bool
    is_glossary: bool

    def entries(self, spelling: str) -> Sequence[Sense]:
        """The senses listed under exactly this spelling, commonest first within each lemma."""

    def followers(self, spelling: str) -> frozenset[str]:
        """The words that come next in the multiwords that begin with this spelling."""

    def irregular(self, spelling: str) -> Sequence[tuple[str, Pos]]:
        """The base forms of an irregular form, such as ("goose", "noun") for "geese"."""

    def sense(self, id: str) -> Sense:
        """The sense with this id. Raises InputError where there is none."""

    def gloss(self, sense: Sense) -> Gloss:
        """The definition, examples and relations of one of this inventory's senses."""
