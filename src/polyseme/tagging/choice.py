"""From any method's scores to mentions: probabilities, the choice, and overlapping multiwords."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, islice, pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from polyseme.encoder.groups import Groups, Ints
from polyseme.lexicon.candidates import Target
from polyseme.methods.batch import Batch
from polyseme.methods.method import Floats, Scores
from polyseme.tagging.mention import RANKED, Mention, ranked_mention
from polyseme.text.passages import Passage

CANDIDATES_SHOWN = 5
_DECIMALS = 4
_RULED_OUT = -1e9
_RANKED = np.dtype([("place", np.uint32), ("confidence", np.float64)])  # as RANKED reads it

Flags = NDArray[np.bool_]


def choose(batch: Batch, scores: Sequence[Scores], explain: bool = False) -> list[list[Mention]]:
    """For each passage, a mention for each given target; of found ones, for those that hold and
    do not overlap."""
    if not batch.targets:
        return [[] for _ in scores]
    senses, none, skip = (
        np.concatenate(list(map(attrgetter(name), scores)), dtype=np.float64)
        for name in ("senses", "none", "skip")
    )
    owners, order = batch.senses.owners, _best_first(senses.astype(np.float32), batch.senses)
    none = np.maximum(none, _RULED_OUT)
    top = np.maximum(none, skip)
    np.maximum.at(top, owners, senses)
    senses, none, skip = np.exp(senses - top[owners]), np.exp(none - top), np.exp(skip - top)
    total = np.bincount(owners, senses, len(top)) + none + skip
    senseless = ((none + skip) / total).round(_DECIMALS)
    skipped = (skip > none) & (none + skip > total / 2)
    kept = _holding(batch, skipped, senseless, _own(batch, order, senseless))

    shown = Groups(np.minimum(batch.senses.sizes[kept], CANDIDATES_SHOWN))
    best = order[shown.counting_from(batch.senses.firsts[kept])]
    holders = kept[shown.owners]
    places = best - batch.senses.firsts[holders]
    ranked = np.empty(len(best), _RANKED)
    ranked["place"], ranked["confidence"] = places, (senses[best] / total[holders]).round(_DECIMALS)
    packed, edges = ranked.tobytes(), (shown.bounds * RANKED.size).tolist()
    answers = zip(
        map(batch.targets.__getitem__, kept.tolist()),
        [packed[start:end] for start, end in pairwise(edges)],
        senseless[kept].tolist(),
        strict=True,
    )
    numbers = batch.by_passage.owners[kept]
    sizes = np.bincount(numbers, minlength=len(scores)).tolist()
    mentions = [
        list(_mentions(passage, islice(answers, size)))
        for passage, size in zip(batch.passages, sizes, strict=True)
    ]
    if explain:
        every = (mention for found in mentions for mention in found)
        own_places = (kept - batch.by_passage.firsts[numbers]).tolist()
        for mention, number, at, first in zip(
            every, numbers, own_places, shown.firsts, strict=True
        ):
            if mention.sense and (evidence := scores[number].evidence):
                mention.evidence = tuple(evidence(at, int(places[first])))
    return mentions


def _best_first(scores: Floats, groups: Groups) -> Ints:
    """`np.lexsort((-scores, groups.owners))`, several times as fast. A float's bits sort as it
    does, but backwards below zero."""
    bits = (0 - scores).view(np.int32)
    keys = (groups.owners << 32) + np.where(bits < 0, bits ^ 0x7FFFFFFF, bits)
    return np.asarray(keys.argsort(kind="stable"), np.int64)


def _own(batch: Batch, order: Ints, senseless: NDArray[np.float64]) -> Flags:
    """Which targets get a user's own sense."""
    own = np.zeros(len(senseless), bool)
    for at in compress(count(), map(attrgetter("beneath"), batch.candidates)):
        if senseless[at] <= 0.5:
            first = batch.senses.firsts[at]
            own[at] = batch.listed[at][order[first] - first].in_glossary
    return own


def _holding(batch: Batch, skipped: Flags, senseless: NDArray[np.float64], own: Flags) -> Ints:
    """Of overlapping targets one with a user's own sense wins; then the longest, or the surest.
    Given targets all hold."""
    words, is_given = batch.words, batch.is_given
    is_claim = ~(skipped | is_given) & (own | (words.sizes > 1))
    claims = np.flatnonzero(is_claim)
    claims = claims[np.lexsort((senseless[claims], -words.sizes[claims], ~own[claims]))]
    taken: set[int] = set()
    winners = []
    for at, first, end in np.stack([claims, *words.bounds[[claims, claims + 1]]], 1).tolist():
        if taken.isdisjoint(tokens := batch.tokens[first:end].tolist()):
            taken.update(tokens)
            winners.append(at)
    is_free = np.ones(batch.first_tokens[-1], bool)
    is_free[list(taken)] = False
    holds = is_given | (~(skipped | is_claim) & is_free[batch.heads])
    holds[winners] = True
    return np.flatnonzero(holds)


def _mentions(
    passage: Passage, answers: Iterable[tuple[Target, bytes, float]]
) -> Iterator[Mention]:
    text, starts, ends = passage.text, passage.starts, passage.ends
    parts: tuple[tuple[int, int], ...]
    for (tokens, candidates, span, split), ranked, senseless in answers:
        if span:
            start, end, parts = span.start, span.end, span.parts
        elif split:
            parts = tuple((passage.starts[token], passage.ends[token]) for token in tokens)
            start, end = parts[0]
        else:
            start, end, parts = starts[tokens[0]], ends[tokens[-1]], ()
        written = text[start:end]
        if ranked:
            yield ranked_mention(written, start, end, candidates.senses, ranked, senseless, parts)
        else:
            lemma, pos = (span and span.lemma) or written.lower(), span.pos if span else None
            yield Mention(written, start, end, lemma, pos, None, 1.0, (), parts)
