"""Corrections to the head's scores, for what its training data teaches wrongly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from polyseme.encoder.groups import Groups
from polyseme.lexicon.function_words import DETERMINERS, PRONOUNS
from polyseme.lexicon.sense import Sense
from polyseme.methods.batch import Batch
from polyseme.methods.method import Floats, Scores
from polyseme.text.passages import Case, Passage

# The shortest texts in training are WordNet's examples, in which rare senses are as common as
# any, so the head takes shortness itself for a sign of one.
_LONGEST_FRAGMENT = 24  # tokens
_WORDS_FOR_HALF_TRUST = 1
# SemCor often tags only the verb of a split phrasal verb, as in "called him back".
_SPLIT_VERB_LOG_ODDS = 3
# SemCor gives most names no sense, even those that WordNet lists. For a surname that is right;
# for "Abraham Lincoln" or "NASA" it is not.
_FULL_NAME_LOG_ODDS, _ACRONYM_LOG_ODDS = 4.5, 3
# A multiword that is wrongly joined costs each of its words a sense.
_APART_LOG_ODDS = 1


def corrected(batch: Batch, scores: Scores) -> Scores:
    """For the scores of a whole batch."""
    for at in np.flatnonzero(batch.is_split).tolist():
        passage, tokens = batch.passages[batch.by_passage.owners[at]], batch.targets[at].tokens
        if _ends_its_clause(passage.words, tokens[0], tokens[-1]):
            scores.skip[at] -= _SPLIT_VERB_LOG_ODDS
            scores.none[at] -= _SPLIT_VERB_LOG_ODDS
    is_joined, cases = (batch.words.sizes > 1) & ~batch.is_split, batch.cases
    scores.skip[is_joined] += _APART_LOG_ODDS
    for at in np.flatnonzero((is_joined & (cases != Case.LOWER)) | (cases == Case.UPPER)).tolist():
        log_odds = _name_log_odds(batch.listed[at], is_joined[at])
        scores.none[at] -= log_odds
        scores.skip[at] -= log_odds * is_joined[at]
    trust = list(map(_trust, batch.passages))
    if min(trust) == 1:
        return scores
    return replace(scores, senses=_tempered(batch, scores.senses, np.array(trust)))


def _name_log_odds(senses: Sequence[Sense], is_multiword: bool) -> float:
    if not senses or not senses[0].word[0].isupper():
        return 0
    return _FULL_NAME_LOG_ODDS if is_multiword else _ACRONYM_LOG_ODDS * senses[0].word.isupper()


def _ends_its_clause(words: list[str], verb: int, particle: int) -> bool:
    """Whether an object stands between the two, and no word follows."""
    has_object = not (DETERMINERS | PRONOUNS).isdisjoint(words[verb + 1 : verb + 2])
    return has_object and not "".join(words[particle + 1 : particle + 2]).isalnum()


def _trust(passage: Passage) -> float:
    """The weight of the head's scores against the senses' frequencies: 0 for a lone word."""
    if len(passage.words) > _LONGEST_FRAGMENT:
        return 1
    others = max(sum([word[0].isalnum() for word in passage.words]) - 1, 0)
    return others / (others + _WORDS_FOR_HALF_TRUST)


def _tempered(batch: Batch, senses: Floats, trust: np.ndarray) -> Floats:
    """The scores, moved towards the senses' frequencies as far as each passage is not trusted.
    The chance that a target has a listed sense at all stays as it is."""
    trust = trust[batch.by_passage.owners]
    is_moved = trust < 1
    moved = Groups(batch.senses.sizes[is_moved])
    places = moved.counting_from(batch.senses.firsts[is_moved])
    listed = chain.from_iterable(compress(batch.listed, is_moved.tolist()))
    prior, trust = np.log([sense.frequency for sense in listed]), trust[is_moved][moved.owners]
    mixed = trust.astype(np.float32) * senses[places] + (1 - trust) * prior
    before, after = np.full((2, len(moved.sizes)), -np.inf)
    np.logaddexp.at(before, moved.owners, senses[places].astype(np.float64))
    np.logaddexp.at(after, moved.owners, mixed)
    senses = senses.copy()
    senses[places] = mixed + before[moved.owners] - after[moved.owners]
    return senses
