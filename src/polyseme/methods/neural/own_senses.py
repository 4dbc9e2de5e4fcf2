"""Scoring a glossary's senses against each other, and against the word's other meanings."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import log
from typing import NamedTuple

import numpy as np

from polyseme.lexicon.candidates import CACHED_FORMS, Candidates, Target
from polyseme.lexicon.function_words import GRAMMAR_WORDS
from polyseme.lexicon.glossary import Entry
from polyseme.lexicon.overlay import OwnSenses
from polyseme.lexicon.sense import Sense
from polyseme.methods.batch import Batch
from polyseme.methods.method import Method, Scores, batch_tokens, work_of
from polyseme.methods.neural.model import Mapper, neural_part
from polyseme.methods.neural.profile_store import profile_table
from polyseme.methods.neural.profiles import odds_of_own
from polyseme.methods.work import Work
from polyseme.text.passages import Case, Passage

# Log-odds, before the context is seen, that a use has one of the glossary's senses: and not a
# sense that it keeps; and not one that it leaves out, for a word with one sense or with several.
AGAINST_KEPT, LONE, SEVERAL = 0.3, 1.0, 2.2
_TERM = 1.5  # more for an abbreviation, a multiword, or a word with at most one other sense
_ONLY_A_NAME, _ONE_EXAMPLE = 8.0, 2.0
ORDER = 0.7  # senses are listed commonest first
_LEAST_SHARE = 0.02
_WRONG_CAPITALS = 1.5
# What becomes of a sense beneath the glossary.
_REPLACED, _RIVAL, _APART = range(3)


class _Plan(NamedTuple):
    """What holds for a form in every context."""

    beneath: Candidates
    rows: list[int]  # of its own senses
    priors: tuple[list[float], ...]  # for each Case, the log of each own sense's share
    fates: list[int]  # for each sense beneath
    kept: list[int]  # the places beneath of the candidates that follow its own
    against_unlisted: float
    may_be_grammar: bool


class OwnSenseScorer:
    """Leaves every other word to `fallback`."""

    def __init__(self, fallback: Method, own: OwnSenses, mapper: Mapper) -> None:
        self.fallback, self.own = fallback, own
        self.batch_tokens = batch_tokens(fallback)
        self._profiles = profile_table(neural_part(fallback), own.glossary.entries, mapper)
        self._plan = lru_cache(CACHED_FORMS)(self._read_plan)

    def score(self, passage: Passage, targets: Sequence[Target]) -> Scores:
        lower, plans = self._lowered(targets)
        return self._shared_out(passage, lower, plans, self.fallback.score(passage, lower))

    def work(self, batch: Batch) -> Work[list[Scores]]:
        lower, plans = zip(*(self._lowered(targets) for _, targets in batch.questions), strict=True)
        beneath = Batch(zip(batch.passages, lower, strict=True)) if any(plans) else batch
        return work_of(self.fallback, beneath).then(
            lambda scores: list(map(self._shared_out, batch.passages, lower, plans, scores))
        )

    def _lowered(self, targets: Sequence[Target]) -> tuple[list[Target], dict[int, _Plan]]:
        """The targets as they are beneath the glossary, and the plans of those that differ."""
        plans = {
            at: self._plan(candidates)
            for at, (_, candidates, _, _) in enumerate(targets)
            if candidates.beneath and candidates.senses[0].inventory is self.own
        }
        lower = list(targets)
        for at, plan in plans.items():
            lower[at] = Target(targets[at].tokens, plan.beneath, *targets[at][2:])
        return lower, plans

    def _shared_out(
        self, passage: Passage, lower: list[Target], plans: dict[int, _Plan], scores: Scores
    ) -> Scores:
        """A word's own senses take their share from its rivals, and from "none of these", to
        which the replaced senses go. Other parts of speech keep theirs."""
        if not plans:
            return scores
        assert scores.vectors
        sizes = [len(target.candidates.senses) for target in lower]
        cases = [passage.cases[lower[at].tokens[0]] for at in plans]
        places, each = list(plans), list(plans.values())
        numbers, counts = np.arange(len(each)), [len(plan.rows) for plan in each]
        owners = np.repeat(numbers, counts)
        uses = scores.vectors(places)[owners, : self._profiles.shape[1]]
        fits = np.einsum("ij,ij->i", uses, self._profiles[[r for p in each for r in p.rows]])
        fits += [p for plan, case in zip(each, cases, strict=True) for p in plan.priors[case]]
        best = np.logaddexp.reduceat(fits, [0, *accumulate(counts[:-1])])

        firsts = [0, *accumulate(sizes)]
        below = np.array([i for at in places for i in range(firsts[at], firsts[at + 1])], np.int64)
        holders = np.repeat(numbers, [sizes[at] for at in places])
        fates = np.array([fate for plan in each for fate in plan.fates], np.int64)
        masses = np.full((3, len(each)), -np.inf, np.float32)
        masses[_REPLACED] = scores.none[places]
        np.logaddexp.at(masses, (fates, holders), scores.senses[below])
        priors = [[plan.against_unlisted for plan in each], [AGAINST_KEPT] * len(each)]
        odds = odds_of_own(best) + np.array(priors, np.float32)
        left = -np.logaddexp(0, odds)
        taken = np.logaddexp.reduce(masses[:_APART] + odds + left)

        senses = np.concatenate([scores.senses, fits + (taken - best)[owners]])
        senses[below] += (fates == _RIVAL) * left[_RIVAL, holders]
        none, skip = scores.none.copy(), scores.skip.copy()
        none[places] = masses[_REPLACED] + left[_REPLACED]
        skip[[at for at in places if not plans[at].may_be_grammar]] = -np.inf
        return Scores(
            senses[_order(firsts, plans)], none, skip, scores.encoding, vectors=scores.vectors
        )

    def _read_plan(self, candidates: Candidates) -> _Plan:
        beneath = candidates.beneath
        assert beneath
        own = [sense for sense in candidates.senses if sense.inventory is self.own]
        entries = list(map(self.own.entry, own))
        fates, kept = [_REPLACED] * len(beneath.senses), []
        for sense in candidates.senses[len(own) :]:
            kept.append(place := beneath.senses.index(sense))
            fates[place] = _APART if is_apart(sense, own) else _RIVAL
        is_grammar = candidates.form.rpartition(" ")[2] in GRAMMAR_WORDS  # "can", "look up"
        may_be_grammar = is_grammar and bool(beneath.senses) and not entries[0].cased_tokens
        prior = against_unlisted(candidates, len(own)) + _vagueness(entries)
        rows = [sense.row for sense in own]
        return _Plan(beneath, rows, _priors(entries), fates, kept, prior, may_be_grammar)


def _order(firsts: list[int], plans: dict[int, _Plan]) -> list[int]:
    """Where each candidate's score is, if the own senses' follow all the fallback's."""
    order: list[int] = []
    done, own = 0, firsts[-1]
    for at, plan in plans.items():
        order += range(done, firsts[at])
        order += range(own, own := own + len(plan.rows))
        order += [firsts[at] + place for place in plan.kept]
        done = firsts[at + 1]
    return [*order, *range(done, firsts[-1])]


def is_apart(sense: Sense, own: Sequence[Sense]) -> bool:
    """Whether its part of speech alone tells it from the user's senses."""
    return all(
        sense.pos != ours.pos and (sense.lemma != ours.lemma or not ours.open_pos) for ours in own
    )


def against_unlisted(candidates: Candidates, own: int) -> float:
    """The prior log-odds that a form has one of its `own` senses, and none that is left out."""
    assert candidates.beneath
    is_term = candidates.is_cased or " " in candidates.form or len(candidates.beneath.senses) < 2
    return (LONE if own == 1 else SEVERAL) + _TERM * is_term


def _vagueness(entries: list[Entry]) -> float:
    """More log-odds for the glossary where it says too little to rule a use out."""
    undefined = [entry for entry in entries if not entry.definition]
    if any(not (entry.examples or entry.clues) for entry in undefined):
        return _ONLY_A_NAME
    if len(entries) == 1 or not undefined:
        return 0.0
    return _ONE_EXAMPLE / min(len(entry.examples) or 1 for entry in undefined)


def log_shares(entries: Sequence[Entry], order: float = 0.0) -> list[float]:
    """How common each of a word's senses is. Without shares, they fall off by `order`."""
    if any(entry.share is not None for entry in entries):
        shares = [1 / len(entries) if entry.share is None else entry.share for entry in entries]
    else:
        shares = [number**-order for number in range(1, len(entries) + 1)]
    total = sum(shares := [max(share, _LEAST_SHARE) for share in shares])
    return [log(share / total) for share in shares]


def _priors(entries: list[Entry]) -> tuple[list[float], ...]:
    logs = log_shares(entries, ORDER)
    capitals = [entry.word[0].isupper() for entry in entries]
    if len(set(capitals)) == 1:
        return (logs,) * len(Case)
    # The glossary has both "Apple" and "apple".
    wrong = {Case.LOWER: True, Case.CAPITALISED: False}
    return tuple(
        [p - _WRONG_CAPITALS * (c is wrong.get(case)) for p, c in zip(logs, capitals, strict=True)]
        for case in Case
    )
