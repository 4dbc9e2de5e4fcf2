"""The answer for one occurrence of a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from struct import Struct
from typing import Any, NamedTuple

from polyseme.lexicon.sense import Sense
from polyseme.tagging.markup import STYLE, marked_up
from polyseme.text.documents import Pos

# Most callers never read a mention's candidates, and objects for them would take most of its
# time and memory. So `ranked` packs each one's place in the shared `listed`, and its confidence.
RANKED = Struct("=Id")


class Candidate(NamedTuple):
    """A sense that a mention may have, and the probability that it does."""

    sense: Sense
    confidence: float


@dataclass
class Mention:
    """A word or multiword of a text, with its sense or None for "none of these".

    `confidence` is the probability that this answer is right. `candidates` holds the best few
    senses, best first. A split phrasal verb has its verb as `start` and `end`, and every piece
    in `parts`. `pos` is None only for a word that the inventory lacks. `evidence` says what
    spoke for the sense, where the tagger was asked to explain and the method can.
    """

    text: str
    start: int
    end: int
    lemma: str
    pos: Pos | None
    sense: Sense | None
    confidence: float
    candidates: tuple[Candidate, ...]
    parts: tuple[tuple[int, int], ...] = ()
    evidence: tuple[str, ...] = ()

    @property  # type: ignore[no-redef]
    def candidates(self) -> tuple[Candidate, ...]:  # noqa: F811
        return tuple([Candidate(self.listed[at], p) for at, p in RANKED.iter_unpack(self.ranked)])

    @candidates.setter
    def candidates(self, best: Sequence[Candidate]) -> None:
        self.listed: Sequence[Sense] = tuple([sense for sense, _ in best])
        self.ranked = b"".join([RANKED.pack(at, p) for at, (_, p) in enumerate(best)])

    def __repr__(self) -> str:
        meaning = self.sense.synset if self.sense else "no sense"
        return f"<Mention {self.text!r} {self.start}:{self.end} {meaning} {self.confidence:.0%}>"

    def to_dict(self) -> dict[str, Any]:
        """The mention as it stands in JSON Lines output."""
        listed, sense = self.listed, self.sense
        fields = {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "lemma": self.lemma,
            "pos": self.pos,
            "sense": sense and sense.key,
            "synset": sense and sense.synset,
            "confidence": self.confidence,
            "candidates": [
                {"sense": listed[at].key, "confidence": p}
                for at, p in RANKED.iter_unpack(self.ranked)
            ],
        }
        if self.parts:
            fields["parts"] = [{"start": start, "end": end} for start, end in self.parts]
        if self.evidence:
            fields["evidence"] = list(self.evidence)
        return fields


def ranked_mention(
    text: str,
    start: int,
    end: int,
    listed: Sequence[Sense],
    ranked: bytes,
    senseless: float,
    parts: tuple[tuple[int, int], ...],
) -> Mention:
    """The mention for one or more RANKED places in `listed`, and the chance that none is right."""
    place, confidence = RANKED.unpack_from(ranked)
    sense, mention = listed[place], object.__new__(Mention)
    mention.text, mention.start, mention.end = text, start, end
    mention.lemma, mention.pos = sense.lemma, sense.pos
    mention.sense, mention.confidence = sense, confidence
    mention.listed, mention.ranked = listed, ranked
    mention.parts, mention.evidence = parts, ()
    if senseless > 0.5:
        mention.sense, mention.confidence = None, senseless
    return mention


class Mentions(list[Mention]):
    """The mentions of one text: a list that a notebook shows as the marked-up text."""

    def __init__(self, text: str, mentions: list[Mention]) -> None:
        super().__init__(mentions)
        self.text = text

    def _repr_html_(self) -> str:
        in_order = sorted(self, key=lambda mention: mention.start)
        return f"<style>{STYLE}</style>{''.join(marked_up(self.text, in_order))}"
