"""From a corpus to a glossary of one word's senses."""

import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np

from polyseme.encoder.encoder import Floats
from polyseme.errors import InputError
from polyseme.induction.clues import content_term
from polyseme.induction.clustering import by_size
from polyseme.induction.describe import InducedSense, describe_senses
from polyseme.induction.inducers import DEFAULT_INDUCER, INDUCERS, MOST_OCCURRENCES, load_inducer
from polyseme.induction.layout import lay_out
from polyseme.induction.method import UNASSIGNED, Corpus, Grouping, Inducer, Sample
from polyseme.induction.occurrences import Occurrence, find_occurrences
from polyseme.induction.uses import Uses, compared, read_uses
from polyseme.lexicon.glossary import Glossary
from polyseme.lexicon.overlay import OwnSenses
from polyseme.lexicon.sense import Sense
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.neural.model import neural_part
from polyseme.output.tagged import Tagged
from polyseme.tagging.mention import Candidate, Mention
from polyseme.tagging.models import load_model
from polyseme.text.documents import Document
from polyseme.text.passages import passages
from polyseme.text.tokens import spelling

ENOUGH_OCCURRENCES = 20
MOST_SENSES = 100
# This share of `most` is encoded while the rest are found. The draw may yet leave them out.
_READ_EARLY = 0.25

Track = Callable[[Iterable[Occurrence]], Iterable[Occurrence]]


@dataclass(frozen=True, slots=True)
class Induction:
    """All that was found. `grouping.labels` are places in `senses`, which are commonest first.
    `uses()` gives what the neural model makes of the occurrences."""

    word: str
    occurrences: Sequence[Occurrence]
    grouping: Grouping
    senses: list[InducedSense]
    uses: Callable[[], Uses]

    @property
    def glossary(self) -> Glossary:
        return Glossary(sense.entry for sense in self.senses)

    def points(self) -> Floats:
        """A place in the plane for each occurrence."""
        return lay_out(self.uses().vectors, self.grouping.labels)

    def tagged(self, documents: Iterable[Document], explain: bool = False) -> Tagged:
        """Each of the documents that were searched, with a mention for each occurrence."""
        listed = OwnSenses(self.glossary, wordnet()).entries(spelling(self.word))
        found = defaultdict(list)
        for place, occurrence in enumerate(self.occurrences):
            found[id(occurrence.document)].append(place)
        for document in documents:
            given = {span: at for at, span in enumerate((None, *(document.targets or ())))}
            places = sorted(
                found.get(id(document), ()), key=lambda p: given[self.occurrences[p].span]
            )
            yield document, [self._mention(place, listed, explain) for place in places]

    def _mention(self, place: int, listed: Sequence[Sense], explain: bool) -> Mention:
        occurrence, label = self.occurrences[place], int(self.grouping.labels[place])
        start, end, span = occurrence.start, occurrence.end, occurrence.span
        sense = None if label == UNASSIGNED else listed[label]
        confidence = round(float(self.grouping.confidences[place]), 4) if sense else 0.0
        return Mention(
            occurrence.document.text[start:end],
            start,
            end,
            listed[0].lemma,
            (span and span.pos) or listed[0].pos,
            sense,
            confidence,
            (Candidate(sense, confidence),) if sense else (),
            span.parts if span else (),
            tuple(self._evidence(place, sense)) if explain and sense else (),
        )

    def _evidence(self, place: int, sense: Sense) -> Sequence[str]:
        if self.grouping.evidence:
            return self.grouping.evidence(place)
        near = set(map(content_term, self.occurrences[place].passage.words))
        return [clue for clue in sense.clues if content_term(clue) in near]


def induce(
    word: str,
    texts: Iterable[str | Document],
    *,
    method: str = DEFAULT_INDUCER,
    senses: int | None = None,
    model: str | Path = "base",
    options: Mapping[str, object] | None = None,
    most: int = MOST_OCCURRENCES,
    threads: int | None = None,
) -> Glossary:
    """The senses that `word` has in `texts`, commonest first.

    Their number is chosen unless `senses` gives it. Of more than `most` occurrences, that many
    are drawn at random. `options` are the method's.
    """
    return find_induction(
        word,
        texts,
        method=method,
        senses=senses,
        model=model,
        options=options,
        most=most,
        threads=threads,
    ).glossary


def find_induction(
    word: str,
    texts: Iterable[str | Document],
    *,
    method: str = DEFAULT_INDUCER,
    senses: int | None = None,
    model: str | Path = "base",
    options: Mapping[str, object] | None = None,
    most: int = MOST_OCCURRENCES,
    threads: int | None = None,
    track: Track = iter,
) -> Induction:
    """Like `induce`, with the sense of each occurrence. `track` may watch them being encoded."""
    if isinstance(texts, str):
        raise InputError("induce takes several texts; put a single one in a list")
    word, inducer = " ".join(word.split()), load_inducer(method, options)
    encoder = neural_part(load_model(model))
    documents: Iterable[Document] = (
        text if isinstance(text, Document) else Document("", text) for text in texts
    )
    if INDUCERS[method].reads_corpus:
        documents = list(documents)
    if most < 1:
        raise InputError(f"most must be 1 or more, not {most}")
    coming = find_occurrences(word, documents)
    first = islice(coming, int(most * _READ_EARLY) * INDUCERS[method].reads_uses)
    early = read_uses(encoder, track(first), threads)
    occurrences = _drawn(chain((use.occurrence for use in early), coming), most)
    _check_enough(word, len(occurrences), senses)

    @cache
    def uses() -> Uses:
        read = {id(use.occurrence): use for use in early}
        late = read_uses(encoder, track(o for o in occurrences if id(o) not in read), threads)
        read |= {id(use.occurrence): use for use in late}
        return compared(encoder, [read[id(occurrence)] for occurrence in occurrences])

    grouping = group(inducer, Sample(word, occurrences, senses, corpus_of(documents), uses))
    known = uses() if uses.cache_info().currsize else None
    found = describe_senses(encoder, word, occurrences, grouping.labels, known, grouping.clues)
    return Induction(word, occurrences, grouping, found, uses)


def corpus_of(documents: Iterable[Document]) -> Corpus:
    return lambda: (passage for document in documents for passage in passages(document.text))


def group(inducer: Inducer, sample: Sample) -> Grouping:
    """A method's groups, numbered from 0 by size. Where it finds none, there is one."""
    if sample.senses is not None and not 1 <= sample.senses <= MOST_SENSES:
        raise InputError(f"cannot find {sample.senses} senses; ask for 1 to {MOST_SENSES}")
    grouping = inducer(sample)
    labels = np.array(grouping.labels, np.int64)
    is_assigned = labels != UNASSIGNED
    if not is_assigned.any():
        warnings.warn(
            f"the method finds too little to go on around {sample.word!r}, and so gives it one "
            "sense; give more text, or use the default method",
            stacklevel=2,
        )
        return Grouping(np.zeros_like(labels), np.ones(len(labels)))
    labels[is_assigned] = by_size(labels[is_assigned])
    renumbered = dict(zip(grouping.labels.tolist(), labels.tolist(), strict=True))
    clues = {renumbered[n]: words for n, words in (grouping.clues or {}).items() if n in renumbered}
    return grouping._replace(labels=labels, clues=clues)


def _drawn(occurrences: Iterable[Occurrence], most: int) -> list[Occurrence]:
    """All of them or a seeded sample, in order, without ever holding more than `most`."""
    chance, kept, number = random.Random(0), [], 0
    for number, occurrence in enumerate(occurrences, 1):
        if number <= most:
            kept.append((number, occurrence))
        elif (place := chance.randrange(number)) < most:
            kept[place] = number, occurrence
    if number > most:
        warnings.warn(
            f"using {most:,} of {number:,} occurrences, drawn at random; to label them all, "
            "raise --most, or tag with the glossary",
            stacklevel=4,
        )
    return [occurrence for _, occurrence in sorted(kept, key=lambda pair: pair[0])]


def _check_enough(word: str, count: int, senses: int | None) -> None:
    times = "once" if count == 1 else f"{count} times"
    if not count:
        raise InputError(f"{word!r} does not occur in the text; check its spelling")
    if senses and count < senses:
        raise InputError(f"{word!r} occurs only {times}, too few for {senses} senses; add text")
    if count < ENOUGH_OCCURRENCES:
        warnings.warn(
            f"too little data: {word!r} occurs only {times}, so senses may be missed or mixed; "
            f"give text with at least {ENOUGH_OCCURRENCES} occurrences",
            stacklevel=4,
        )
