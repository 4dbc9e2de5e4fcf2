"""Training: from labelled examples to a model that `Tagger` loads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

from polyseme.corpora.labelled import read_any, read_labelled, with_keys
from polyseme.errors import InputError
from polyseme.lexicon.glossary import Glossary
from polyseme.lexicon.overlay import inventory_of
from polyseme.methods.glossed import inventory_for, with_glossary
from polyseme.methods.learner import Learner, Lesson, TrainingData
from polyseme.methods.options import bind_options
from polyseme.tagging.lessons import LazyPrior, example_documents, lessons_in, with_own_labels
from polyseme.tagging.models import load_model
from polyseme.tagging.threads import one_blas_thread, ordered_map, usable_cores
from polyseme.tagging.trained import Trained
from polyseme.tagging.trained_folder import check_destination, save_trained
from polyseme.tagging.trainers import DEFAULT_TRAINER, TRAINERS, learner_class
from polyseme.tagging.validation import Accuracy, cross_validate, overall, split, word_of
from polyseme.text.documents import Document
from polyseme.text.sources import StrPath

Corpus = StrPath | Iterable[StrPath | Document]
ONE_FOLD_ABOVE = 50_000  # examples; a fifth of so many gives the score to within a point


@dataclass(frozen=True, slots=True)
class Training:
    """What `train` made. `words` has each word's cross-validated accuracy, over `folds` folds."""

    model: Trained
    examples: int
    folds: int
    words: Sequence[Accuracy]

    @property
    def accuracy(self) -> float | None:
        """The cross-validated share of right answers, where there were examples enough."""
        return overall(self.words).trained if self.words else None


@one_blas_thread()  # on a busy machine, threads that wait for each other take ten times as long
def train(
    corpus: Corpus,
    output: StrPath | None = None,
    *,
    method: str = DEFAULT_TRAINER,
    glossary: StrPath | Glossary | None = None,
    model: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    folds: int = 5,
    gold: StrPath | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Training:
    """Fit `method` to a corpus: files, folders, or Documents whose targets have `senses`.

    `model` tags all that the method leaves open; each method has its default. The result's
    `model` goes to a `Tagger`, as does the folder `output`. `folds=0` leaves cross-validation
    out. `progress` is told of each few examples that have been read.
    """
    if folds == 1 or folds < 0:
        raise InputError(f"cannot cross-validate in {folds} folds; give 2 or more, or 0 for none")
    learner = learner_class(method)
    bound = bind_options(learner.fit, options or {}, method)
    if output is not None:
        check_destination(Path(output))
    model, threads = model or TRAINERS[method].fallback, threads or usable_cores()
    needs_labels = TRAINERS[method].needs_labels
    data = training_data(corpus, glossary, model, gold, needs_labels, threads)
    # A glossary's examples are part of the fallback, so they cannot be held out.
    glossed = {document.text for document in example_documents(data.glossary)}
    examples = [lesson for lesson in data.lessons if lesson.passage.text in glossed]
    parts = split([lesson for lesson in data.lessons if lesson.passage.text not in glossed], folds)
    reads_vectors = getattr(learner, "reads_vectors", False)

    def read(lesson: Lesson) -> int:
        assert isinstance(lesson.prior, LazyPrior)
        lesson.prior.load(reads_vectors)
        return len(lesson.targets)

    def fit(lessons: list[Lesson]) -> Learner:
        return learner.fit(replace(data, lessons=[*lessons, *examples]), **bound)

    labels = [word_of(*pair) for s in data.lessons for pair in zip(s.targets, s.right, strict=True)]
    scored = parts[:1] if len(labels) > ONE_FOLD_ABOVE else parts
    needed = data.lessons if reads_vectors else chain.from_iterable(scored)
    for count in ordered_map(read, needed, threads):
        if progress:
            progress(count)
    trained = Trained(learner.fit(data, **bound), data.fallback, sorted(set(labels)))
    result = Training(trained, len(labels), len(parts), cross_validate(parts, scored, fit))
    if output is not None:
        scores = {"examples": result.examples, "folds": result.folds, "accuracy": result.accuracy}
        facts = {"method": method, "options": bound, **scores}
        save_trained(Path(output), trained, model, data.glossary, facts)
    return result


def training_data(
    corpus: Corpus,
    glossary: StrPath | Glossary | None = None,
    model: str | Path = "base",
    gold: StrPath | None = None,
    needs_labels: bool = True,
    threads: int = 1,
) -> TrainingData:
    """What a learner's `fit` takes. `Trained(learner, data.fallback)` is then a Method."""
    given = Glossary() if glossary is None else Glossary.load(glossary)
    fallback = load_model(model)
    base = inventory_for(fallback)
    inventory = inventory_of(given, base)
    parts = [corpus] if isinstance(corpus, str | PathLike) else list(corpus)
    documents = list(with_keys((p for p in parts if isinstance(p, Document)), inventory))
    read = read_labelled if needs_labels else read_any
    for part in parts:
        if not isinstance(part, Document):
            documents += read(Path(part), Path(gold) if gold else None, inventory)
    documents, joined = with_own_labels(documents, given, base)
    if joined.entries or joined.wordnet_file:
        fallback = with_glossary(fallback, joined, partial(ordered_map, threads=threads))
    lessons = list(lessons_in([*documents, *example_documents(given)], fallback))
    if needs_labels and not lessons:
        raise InputError("no labelled examples to learn from; name a corpus that has some")
    texts = [replace(document, targets=None) for document in documents]
    return TrainingData(lessons, texts, inventory_for(fallback), joined, fallback)
