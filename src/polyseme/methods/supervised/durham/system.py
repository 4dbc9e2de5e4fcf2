"""The three sources added up, and a sentence's senses eliminated one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Literal, Self

import numpy as np

from polyseme.lexicon.candidates import Target
from polyseme.lexicon.sense import Inventory
from polyseme.methods.learner import State, TrainingData, Verdict
from polyseme.methods.method import Floats
from polyseme.methods.supervised.context import Context
from polyseme.methods.supervised.durham.clues import Clues
from polyseme.methods.supervised.durham.matrix import ContextualScores, Sentence, Slot
from polyseme.methods.supervised.frequencies import ANY_FORM, Frequencies, verdict_on
from polyseme.methods.supervised.words import (
    BySentence,
    Judge,
    Word,
    Words,
    commonness,
    lead,
    strongest,
)

BROAD = 1000  # words with examples, from which on it answers for all of WordNet


@dataclass
class Durham(BySentence):
    """Answers for words with examples, for words from outside WordNet, and after a broad
    training for all. `clues` and `scores` are None where that source is left out."""

    frequencies: Frequencies
    by_form: bool
    clues: Clues | None
    scores: ContextualScores | None
    inventory: Inventory
    _words: Words = field(init=False)

    def __post_init__(self) -> None:
        self._words = Words(self.inventory)

    @classmethod
    def fit(
        cls,
        data: TrainingData,
        *,
        frequency: Literal["form", "root"] = "form",
        clues: bool = True,
        context: bool = True,
    ) -> Self:
        frequencies = Frequencies.counted(data.lessons, Words(data.inventory))
        drawn = Clues.drawn_from(data) if clues else None
        model = cls(frequencies, frequency == "form", drawn, None, data.inventory)
        if context:
            model.scores = ContextualScores.learned(list(model._labelled_sentences(data)))
        return model

    def state(self) -> State:
        scores = self.scores
        return {
            "frequencies": self.frequencies.counts,
            "by_form": self.by_form,
            "clues": self.clues and self.clues.learned,
            "nodes": scores and scores.nodes,
            "matrix": scores and scores.matrix.astype(np.float16),
        }

    @classmethod
    def restore(cls, state: State, inventory: Inventory) -> Self:
        learned, nodes = state["clues"], state["nodes"]
        return cls(
            Frequencies(state["frequencies"]),
            state["by_form"],
            None if learned is None else Clues(learned),
            None if nodes is None else ContextualScores(nodes, state["matrix"].astype(np.float32)),
            inventory,
        )

    def _judge_of(self, context: Context, targets: list[Target]) -> Judge:
        asked = [
            (target, word)
            for target in targets
            for word in self._words.among(target.candidates)
            if self._answers_for(word)
        ]
        if not asked:
            return lambda target, word: None
        clues = [self._clues(context, *pair) for pair in asked]
        slots = []
        for (target, word), found in zip(asked, clues, strict=True):
            slot = self._slot(target, word)
            scores = slot.scores + np.array([weight for weight, _ in found], np.float32)
            # Words that only may be a multiword, or may be this word, are no context for others.
            likeliest = self._words.likeliest(context, target) or word
            speaks = context.is_unit(target) and word.name == likeliest.name
            slots.append(slot._replace(scores=scores, speaks=speaks))
        speakers = [target for (target, _), slot in zip(asked, slots, strict=True) if slot.speaks]
        sentence = _completed(context, slots, speakers)
        if self.scores:
            between = self.scores.between(sentence)
            scores = eliminate(sentence, between)
        else:
            between, scores = np.zeros([len(sentence.senses)] * 2, np.float32), sentence.scores
        places = {(target, word.name): at for at, (target, word) in enumerate(asked)}

        def evidence(at: int, sense: int) -> list[str]:
            (target, word), (weight, clue) = asked[at], clues[at][sense]
            gains = between[sentence.span(at)][:, sentence.behind(scores) == 0].T
            voices = sentence.owners[sentence.behind(scores) == 0]
            phrases = [f'goes with "{context.words[sentence.slots[v].token]}"' for v in voices]
            found = strongest([f"the clue {clue}", *phrases], np.append(weight, lead(gains, sense)))
            return [*found, self.frequencies.evidence(word, sense, self._form(target))]

        def judge(target: Target, word: Word) -> Verdict | None:
            at = places.get((target, word.name))
            if at is None:
                return None
            return verdict_on(word, scores[sentence.span(at)], partial(evidence, at))

        return judge

    def _labelled_sentences(self, data: TrainingData) -> Iterator[Sentence]:
        for lesson in data.lessons:
            context = Context(lesson.passage)
            labelled = self._words.labelled(lesson)
            for _, group in groupby(labelled, lambda own: context.sentence(own[0].tokens[0])):  # noqa: B023
                own = list(group)
                slots = [self._slot(*example) for example in own]
                yield _completed(context, slots, [target for target, _, _ in own])

    def _answers_for(self, word: Word) -> bool:
        is_broad = len(self.frequencies.counts) >= BROAD
        return is_broad or word in self.frequencies or not all(s.in_wordnet for s in word.senses)

    def _form(self, target: Target) -> str:
        return target.candidates.form if self.by_form else ANY_FORM

    def _slot(self, target: Target, word: Word, label: str | None = None) -> Slot:
        scores = np.log(self.frequencies.shares(word, self._form(target), without=label))
        right = None if label is None else self.frequencies.labels(word).index(label)
        return Slot(target.tokens[0], self.frequencies.outcomes(word), scores, right=right)

    def _clues(self, context: Context, target: Target, word: Word) -> list[tuple[float, str]]:
        labels = self.frequencies.labels(word)
        if self.clues is None:
            return [(0.0, "")] * len(labels)
        return self.clues.find(context, target, word, labels)


def eliminate(sentence: Sentence, between: Floats) -> Floats:
    """Strike out the sense that is furthest behind its word's best, let that word's other senses
    speak for it, and go on until each word has one. A sense's result is how far behind it was."""
    scores = sentence.scores.copy()
    beliefs = sentence.shares(scores)
    gains = between @ beliefs
    result = np.zeros_like(scores)
    is_open = np.bincount(sentence.owners)[sentence.owners] > 1
    for _ in range(len(scores) - len(sentence.slots)):
        behind = sentence.behind(scores + gains)
        worst = len(scores) - 1 - int(np.where(is_open, behind, np.inf)[::-1].argmin())
        result[worst], scores[worst] = min(behind[worst], -1e-4), -np.inf
        span = sentence.span(sentence.owners[worst])
        is_open[worst] = False
        if np.count_nonzero(is_open[span]) == 1:
            is_open[span] = False
        odds = np.exp(scores[span] - scores[span].max())
        gains += between[:, span] @ (odds / odds.sum() - beliefs[span])
        beliefs[span] = odds / odds.sum()
    return result


def _completed(context: Context, slots: list[Slot], given: Sequence[Target]) -> Sentence:
    """With a slot for each other content word of the sentence."""
    covered = {token for target in given for token in target.tokens}
    others = [
        Slot(token, senses, np.log(commonness(senses)))
        for token in context.sentence(slots[0].token)
        if token not in covered and (senses := context.senses(token))
    ]
    return Sentence([*slots, *others])
