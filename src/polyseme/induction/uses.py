"""What the neural model makes of each occurrence, by which the uses of a word are compared."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from polyseme.encoder.encoder import Floats
from polyseme.induction.clustering import Labels
from polyseme.induction.merging import Rule, mixed
from polyseme.induction.occurrences import Occurrence
from polyseme.lexicon.candidates import Candidates, Target
from polyseme.lexicon.forms import look_up
from polyseme.lexicon.sense import Sense
from polyseme.lexicon.wordnet import wordnet
from polyseme.methods.batch import Batch
from polyseme.methods.neural import uses as neural_uses
from polyseme.methods.neural.model import NeuralModel
from polyseme.methods.neural.network import Answer
from polyseme.methods.neural.settings import section_of
from polyseme.methods.neural.uses import unit
from polyseme.methods.work import Work
from polyseme.tagging.threads import results_of, usable_cores

# For the base model's `Views`, from benchmarks/induction_rule.py --every 3.
RULE = Rule(
    mix=(1, 0.5, 5, 2, 2),
    between=(0, 0, 3.51, -3.08, 8.73),
    gap=(0, -6.46, 0, -7.25, 0),
    share=-0.98,
    bias=-3.74,
)
_LEAST_FIT = 0.5


class Views(NamedTuple):
    """Each has a row for each occurrence. WordNet only helps to tell uses apart: a word or a
    sense that it lacks is still seen in the last three."""

    shares: Floats  # the probability of each WordNet sense and, last, of none
    fits: Floats  # its square root, from the context alone and whatever the senses' frequencies
    meanings: Floats  # the word's place among the model's sense vectors
    topics: Floats  # the sentence's and the passage's vectors
    company: Floats  # the words around it, above all those that are related to it


class Uses(NamedTuple):
    """`senses` are the WordNet senses of any form that occurs, in the order of `views.shares`.
    `rule` is the one for the model that read them."""

    views: Views
    senses: Sequence[Sense]
    rule: Rule

    @property
    def vectors(self) -> Floats:
        return mixed(self.views, self.rule)

    def take(self, places: Labels) -> "Uses":
        return self._replace(views=Views(*(view[places] for view in self.views)))

    def nearest(self) -> Sense | None:
        """The WordNet sense that these uses have on the whole, if one fits."""
        shares = self.views.shares.mean(axis=0)
        best = int(shares.argmax())
        return self.senses[best] if best < len(self.senses) and shares[best] >= _LEAST_FIT else None


class Use(NamedTuple):
    """What the model makes of one occurrence."""

    occurrence: Occurrence
    senses: Sequence[Sense]
    scores: Floats  # for each of them, and last for none
    query: Floats
    topic: Floats
    company: Floats


def encode_uses(
    model: NeuralModel, occurrences: Iterable[Occurrence], threads: int | None = None
) -> Uses:
    """For one or more occurrences."""
    return compared(model, read_uses(model, occurrences, threads))


def read_uses(
    model: NeuralModel, occurrences: Iterable[Occurrence], threads: int | None = None
) -> list[Use]:
    """Reads them while more are still being found. Neighbours in a passage share its encoding."""
    works = (_work(model, job) for job in _jobs(occurrences, model.batch_tokens))
    return list(chain.from_iterable(results_of(works, threads or usable_cores())))


def compared(model: NeuralModel, uses: Sequence[Use]) -> Uses:
    """One or more uses, in views that they share."""
    senses = {sense.row: sense for use in uses for sense in use.senses}
    columns = {row: at for at, row in enumerate(senses)}
    scores = np.full((len(uses), len(senses) + 1), -np.inf, np.float32)
    for own, use in zip(scores, uses, strict=True):
        np.logaddexp.at(own, [*(columns[sense.row] for sense in use.senses), -1], use.scores)
    queries = np.array([use.query for use in uses])
    fits = queries @ model.sense_vectors(list(senses)).T if senses else np.zeros_like(scores)
    topics = unit(np.array([use.topic for use in uses]))
    company = np.array([use.company for use in uses])
    shares, fits = softmax(scores, axis=1), np.sqrt(softmax(fits, axis=1))
    views = Views(shares, fits, unit(queries), topics, company)
    return Uses(views, list(senses.values()), rule_for(model))


def rule_for(model: NeuralModel) -> Rule:
    return RULE._replace(**section_of(model, "induce"))


def _jobs(occurrences: Iterable[Occurrence], size: int) -> Iterator[list[list[Occurrence]]]:
    """The occurrences in each passage, for about `size` tokens at a time."""
    job, tokens = [], 0
    for _, group in groupby(occurrences, lambda occurrence: id(occurrence.passage)):
        job.append(list(group))
        tokens += len(job[-1][0].passage.words)
        if tokens >= size:
            yield job
            job, tokens = [], 0
    if job:
        yield job


def _work(model: NeuralModel, job: list[list[Occurrence]]) -> Work[list[Use]]:
    batch = Batch((group[0].passage, list(map(_target, group))) for group in job)
    return model.answering(batch).then(partial(_uses_in, chain(*job)))


def _uses_in(occurrences: Iterable[Occurrence], answer: Answer) -> list[Use]:
    batch, scores = answer.batch, answer.scores
    words, sentences, wholes = unit(answer.contexts[:, -3:]).swapaxes(0, 1)
    apart = zip(
        batch.questions, answer.encoding.apart(batch.first_tokens), batch.slices(), strict=True
    )
    company = (
        neural_uses.topics(passage, own, targets, words[at])
        for (passage, targets), own, (at, _) in apart
    )
    outcomes = map(np.append, np.split(scores.senses, batch.senses.firsts[1:]), scores.none)
    parts = batch.listed, outcomes, answer.queries, sentences + wholes, chain(*company)
    return list(map(Use, occurrences, *parts))


def _target(occurrence: Occurrence) -> Target:
    form = " ".join(occurrence.passage.words[at] for at in occurrence.tokens)
    return Target(occurrence.tokens, _candidates(form))


@lru_cache(1000)
def _candidates(written: str) -> Candidates:
    form = written.replace(" - ", " ")
    return Candidates(form, tuple(look_up(wordnet(), form)))
