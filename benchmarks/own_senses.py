"""Accuracy and speed with a user's own senses: glossaries, and `polyseme train`.

    python benchmarks/own_senses.py DATA [--parts coarsewsd samples names speed] [--model NAME]

DATA holds senses/coarsewsd-10, senses/hard-interest-line-serve, induction/ambient and, as text to
time, retrieval/scifact. With `base`, on one core, the parts take about 3, 1, 0.5 and 2 minutes.
"""

import argparse
import csv
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from own_senses_speed import speed
from plumbing import hardware, markdown_table

from polyseme import Document, Tagger
from polyseme.corpora.labelled import read_labelled
from polyseme.evaluation.answers import answer
from polyseme.evaluation.senses import calibration_error
from polyseme.lexicon.examples import locate
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.methods.method import Scores
from polyseme.methods.neural.model import NeuralModel
from polyseme.methods.work import Work
from polyseme.tagging.training import train

DEFINITIONS = Path(__file__).with_name("own_senses_definitions.csv")
DRAWS = 3
REMEMBERED = 200
LEFT_OUT = "a definition and three examples, without the rarest sense"


@contextmanager
def reading_once() -> Iterator[None]:
    """Many taggers ask the same model about the same sentences."""
    work, known = NeuralModel.work, {}

    def remembering(model, batch):
        asked = tuple(
            (passage.text, passage.end, *((t.tokens, t.candidates.senses) for t in targets))
            for passage, targets in batch.questions
        )
        if asked not in known:
            known[asked] = list(map(with_its_vectors, work(model, batch).result()))
        return Work(lambda: known[asked], list)

    def with_its_vectors(scores: Scores) -> Scores:
        return replace(scores, vectors=scores.vectors(range(len(scores.none))).__getitem__)

    with patch.object(NeuralModel, "work", remembering):
        yield


def label(document: Document) -> str:
    return document.targets[0].senses[0]


def relabelled(document: Document, names: dict[str, str]) -> Document:
    return replace(
        document, targets=(replace(document.targets[0], senses=(names[label(document)],)),)
    )


def marked(document: Document) -> str:
    text, span = document.text, document.targets[0]
    return f"{text[: span.start]}[{text[span.start : span.end]}]{text[span.end :]}"


def taggers(model: str, word: str, definitions: dict[str, str], examples: list[Document]):
    """Each setting's name, with a tagger for each draw of examples."""
    base = Tagger(model).method
    by_sense = {name: [d for d in examples if label(d) == name] for name in definitions}
    rarest = min(by_sense, key=lambda name: len(by_sense[name]))

    def glossed(drawn, defined: bool, without: str = "", step: int = 1, share=None) -> Tagger:
        entries = [
            Entry(word, name, definitions[name] * defined, tuple(map(marked, drawn.get(name, ()))))
            for name in definitions
            if name != without
        ]
        return Tagger(base, Glossary(replace(e, share=share) for e in entries[::step]), threads=1)

    def trained(corpus) -> Tagger:
        return Tagger(train(corpus, model=model, folds=0, threads=1).model, threads=1)

    yield "a definition", glossed({}, True)
    for draw in range(DRAWS):
        three = {name: random.Random(draw).sample(own, 3) for name, own in by_sense.items()}
        yield "three examples", glossed(three, False)
        yield "three examples, equal shares", glossed(three, False, share=1 / len(three))
        yield "three examples, senses listed in reverse", glossed(three, False, step=-1)
        yield "three examples, by `train`", trained([d for own in three.values() for d in own])
    yield "one example", glossed({name: own[:1] for name, own in three.items()}, False)
    yield "a definition and three examples", glossed(three, True)
    yield LEFT_OUT, glossed(three, True, rarest)
    yield "all training data, by `train`", trained(examples)


def coarsewsd(data: Path, model: str) -> str:
    glossary = Glossary.load(DEFINITIONS)
    outcomes = defaultdict(lambda: defaultdict(list))  # by setting and word
    for word in dict.fromkeys(entry.word for entry in glossary):
        # Numbers for names, so that a sense's name tells nothing.
        own = [entry for entry in glossary if entry.word == word]
        names = {entry.sense: str(number) for number, entry in enumerate(own)}
        folder = data / "senses" / "coarsewsd-10" / word
        examples, tests = (
            [relabelled(d, names) for d in read_labelled(folder / f"{split}.data.txt")]
            for split in ("train", "test")
        )
        definitions = {names[entry.sense]: entry.definition for entry in own}
        settings = list(taggers(model, word, definitions, examples))
        for start in range(0, len(tests), REMEMBERED):
            some = tests[start : start + REMEMBERED]
            with reading_once():
                answers = [list(answer(tagger, some)) for _, tagger in settings]
            for (setting, tagger), given in zip(settings, answers, strict=True):
                listed = {s.key for s in tagger.inventory.entries(word)}
                for document, (senses, confidence) in zip(some, given, strict=True):
                    name = setting if label(document) in listed else "... on that sense"
                    outcome = senses == (label(document),), not senses, confidence
                    outcomes[name][word].append(outcome)
    return summary(outcomes)


def summary(outcomes) -> str:
    rows = []
    for setting, words in outcomes.items():
        each = {word: np.array(own, float).T for word, own in words.items()}
        right, none = np.mean([own[:2].mean(axis=1) for own in each.values()], axis=0)
        worst = min(each, key=lambda word: each[word][0].mean())
        credit, _, confidences = np.hstack(list(each.values()))
        shares = (f"{100 * share:.1f}" for share in (right, none))
        lowest = f"{worst} {100 * each[worst][0].mean():.1f}"
        rows.append([setting, *shares, lowest, f"{calibration_error(confidences, credit):.3f}"])
    return markdown_table(["given", "accuracy", "no sense", "worst", "calibration error"], rows)


def samples(data: Path, model: str) -> str:
    rows, scores = [], []
    for file in sorted((data / "senses" / "hard-interest-line-serve").glob("*.pos")):
        start = time.process_time()
        (word,) = train(file, model=model, threads=1).words
        scores.append(word.trained)
        shares = (f"{100 * share:.1f}" for share in (word.commonest, word.trained))
        rows.append(
            [word.word, f"{word.examples:,}", *shares, f"{time.process_time() - start:.0f}"]
        )
    rows.append(["mean", "", "", f"{100 * np.mean(scores):.1f}", ""])
    return markdown_table(["word", "examples", "commonest", "trained", "CPU seconds"], rows)


def names(data: Path, model: str) -> str:
    """AMBIENT's search results, with the descriptions of the subtopics that occur as a glossary."""

    def table(name: str) -> list[list[str]]:
        with (data / "induction" / "ambient" / name).open(encoding="utf-8") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    descriptions = dict(table("subTopics.txt"))
    texts = {id: ". ".join(fields) for id, _, *fields in table("results.txt")}
    right = defaultdict(list)
    for subtopic, id in table("STRel.txt"):
        right[id].append(subtopic)
    base, outcomes = Tagger(model).method, {}
    for topic, word in table("topics.txt"):
        found = {id: locate(word, texts[id]) for id in right if id.startswith(f"{topic}.")}
        found = {id: place for id, place in found.items() if place}
        senses = sorted({sense for id in found for sense in right[id]})
        tagger = Tagger(base, Glossary(Entry(word.lower(), s, descriptions[s]) for s in senses))
        for id, (text, span) in found.items():
            mention = tagger.choose(text, span.start, span.end, word)
            key, confidence = (
                (mention.sense.key, mention.confidence) if mention.sense else ("", None)
            )
            outcomes.setdefault(word, []).append((key in right[id], not key, confidence))
    return summary({"a definition": outcomes})


PARTS = {part.__name__: part for part in (coarsewsd, samples, names, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", default="base", help="a name or a folder")
    options = parser.parse_args()
    print(hardware())
    for part in options.parts:
        print(f"\n{part}\n\n{PARTS[part](options.data, options.model)}", flush=True)


if __name__ == "__main__":
    main()
