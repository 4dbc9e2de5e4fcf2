"""Cross-validation: how a learner does on examples that it was not fitted on."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from polyseme.lexicon.candidates import Target
from polyseme.methods.batch import Batch
from polyseme.methods.learner import Learner, Lesson
from polyseme.methods.method import Scores
from polyseme.tagging.choice import choose
from polyseme.tagging.trained import combined


class Accuracy(NamedTuple):
    """Shares of a word's held-out examples that get the right answer: from the `commonest` sense
    in the other folds, from the model `before` training, and from the `trained` one."""

    word: str
    examples: int
    commonest: float
    before: float
    trained: float


def word_of(target: Target, right: tuple[int, ...]) -> str:
    return target.candidates.senses[right[0] if right else 0].lemma


def split(lessons: Sequence[Lesson], folds: int) -> list[list[Lesson]]:
    """Seeded folds with a like share of each sense. A text stays in one fold, unless there are
    too few texts. Fewer than two lessons give no folds."""
    by_text = defaultdict(list)
    for lesson in lessons:
        by_text[lesson.passage.text].append(lesson)
    groups = list(by_text.values()) if len(by_text) >= folds else [[one] for one in lessons]
    random.Random(0).shuffle(groups)
    groups.sort(key=lambda group: _label(group[0].targets[0], group[0].right[0]))
    folds = min(folds, len(groups))
    if folds < 2:
        return []
    return [[lesson for group in groups[at::folds] for lesson in group] for at in range(folds)]


def cross_validate(
    folds: Sequence[Sequence[Lesson]],
    scored: Sequence[Sequence[Lesson]],
    fit: Callable[[list[Lesson]], Learner],
) -> list[Accuracy]:
    """The accuracy for each word in the `scored` folds, those with the most examples first."""
    outcomes: dict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)
    for held_out in scored:
        rest = [lesson for fold in folds if fold is not held_out for lesson in fold]
        learner = fit(rest)
        counts = Counter(
            _label(*pair) for s in rest for pair in zip(s.targets, s.right, strict=True)
        )
        for lesson in held_out:
            passage, targets, right, prior = lesson
            scores = combined(targets, prior.scores, learner.judge(passage, targets, prior))
            answers = _are_right(lesson, prior.scores), _are_right(lesson, scores)
            for target, places, before, after in zip(targets, right, *answers, strict=True):
                every = range(len(target.candidates.senses))
                commonest = max(every, key=lambda place: counts[_label(target, (place,))])
                outcomes[word_of(target, places)].append((commonest in places, before, after))
    words = [
        Accuracy(word, len(rows), *(sum(column) / len(rows) for column in zip(*rows, strict=True)))
        for word, rows in outcomes.items()
    ]
    return sorted(words, key=lambda accuracy: (-accuracy.examples, accuracy.word))


def overall(words: Sequence[Accuracy], by_word: bool = False) -> Accuracy:
    """The accuracy over all examples or, with `by_word`, the mean over words."""
    weights = [1 if by_word else word.examples for word in words]
    shares = [
        sum(weight * share for weight, share in zip(weights, column, strict=True)) / sum(weights)
        for column in list(zip(*words, strict=True))[2:]
    ]
    name = "mean over words" if by_word else "all"
    return Accuracy(name, sum(word.examples for word in words), *shares)


def _label(target: Target, right: tuple[int, ...]) -> tuple[str, str]:
    return word_of(target, right), target.candidates.senses[right[0]].key if right else ""


def _are_right(lesson: Lesson, scores: Scores) -> Iterator[bool]:
    (mentions,) = choose(Batch([(lesson.passage, lesson.targets)]), [scores])
    for target, right, mention in zip(lesson.targets, lesson.right, mentions, strict=True):
        senses = [target.candidates.senses[place] for place in right]
        yield mention.sense in senses if senses else mention.sense is None
