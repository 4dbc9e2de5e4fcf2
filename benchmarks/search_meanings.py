"""Fit the rule by which `polyseme meanings` merges groups, for polyseme/search/grouping.py.

    python benchmarks/search_meanings.py DATA [--model NAME] [--write]

It learns from short stretches of senses/coarsewsd-10's training half, and from words with one
meaning in the development collections. Some stretches get one name in place of their own word,
which makes a name with many meanings. So do short texts with one name as their title, which
hold such a stretch, or list what is relevant to some query of dbpedia_titles. AMBIENT is not used.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from merging_rule import Word, fit, mean_scores
from model_settings import add_model_options, weights_key, write_section
from plumbing import markdown_table
from search import common_options

from polyseme import Document, Index
from polyseme.corpora.judgments import read_judgments
from polyseme.methods.neural.settings import section_of
from polyseme.search.engine import searched_text
from polyseme.search.grouping import RULE
from polyseme.tagging.models import load_model
from polyseme.text.readers import read_documents

NAME, HEADING, TITLES = "orion", "trafalgar", ["atlas", "valhalla", "nautilus", "kilimanjaro"]
OWN, RENAMED, REACH = 50, 30, 16  # stretches of each sense, and words on each side
PLAIN = {
    "cranfield": "wing cylinder temperature nozzle velocity",
    "cacm": "compiler algorithm storage polynomial user",
    "npl": "transistor ionosphere amplifier antenna voltage",
}
MOST_PLAIN = 150
FEW_LARGE, FEW_SMALL = [50, 25, 15, 10], [6, 4, 3]
MANY = [30, 18, 12, 8, 6, 4, 3, 2, 2, 1, 1, 1, 1, 1]


def stretches(folder: Path) -> Iterator[Document]:
    word, seen = folder.name, Counter()
    files = ((folder / f"train.{kind}.txt").read_text().splitlines() for kind in ("data", "gold"))
    lines = list(zip(*files, strict=True))
    for line, sense in random.Random(0).sample(lines, len(lines)):
        place, *tokens = line.split()
        tokens = tokens[max(int(place) - REACH, 0) : int(place) + REACH]
        seen[sense] += 1
        if seen[sense] <= OWN:
            yield Document(f"{word} {sense} {seen[sense]}", " ".join(tokens))
        elif seen[sense] <= OWN + RENAMED:
            text = " ".join(NAME if token.startswith(word) else token for token in tokens)
            yield Document(f"{NAME} {word}{sense} {seen[sense]}", text)
            titled = text.replace(NAME, HEADING).capitalize()
            yield Document(f"{HEADING} {word}{sense} {seen[sense]}", titled, HEADING.title())


def listings(folder: Path) -> Iterator[Document]:
    names = {d.id: d.text for d in read_documents(folder / "corpus.jsonl")}
    chance, judged = random.Random(0), read_judgments(folder / "qrels/test.tsv").values()
    topics = [[names[id] for id in grades if grades[id] > 0] for grades in judged]
    for title in TITLES:
        for topic, own in enumerate(chance.sample([t for t in topics if len(t) >= 40], len(MANY))):
            for number in range(RENAMED):
                first, *others = chance.sample(own, chance.randint(3, 6))
                others.insert(chance.randrange(len(others)), title.title())
                text = f"{title.title()}: {', '.join(others)}."
                yield Document(f"{title} {topic} {number}", text, f"{title.title()} - {first}")


def plain_uses(folder: Path, word: str) -> Iterator[Document]:
    having = (d for d in read_documents(folder / "corpus.jsonl") if word in d.text.lower().split())
    for number, document in enumerate(islice(having, MOST_PLAIN)):
        yield Document(f"{word} 0 {number}", searched_text(document))


def labelled(index: Index, word: str) -> Word:
    grouping = index.view().grouping(word)
    ids = [id.split() for id in grouping.found.snapshot.ids(grouping.found.rows)]
    places = np.flatnonzero([id[0] == word for id in ids])
    senses = np.unique([ids[at][1] for at in places], return_inverse=True)[1]
    return Word(senses, grouping.views(places))


def word_sets(data: Path, index: Index) -> dict[str, list[Word]]:
    chance = np.random.default_rng(0)

    def some(word: Word, sizes: list[int]) -> Word:
        senses = zip(chance.permutation(word.senses.max() + 1), sizes, strict=False)
        places = [chance.permutation(np.flatnonzero(word.senses == s))[:n] for s, n in senses]
        return word.take(np.concatenate(places))

    folders = sorted(path for path in (data / "senses/coarsewsd-10").iterdir() if path.is_dir())
    index.add(document for folder in folders for document in stretches(folder))
    index.add(listings(data / "retrieval/dbpedia_titles"))
    fields = [(data / "retrieval" / name, word) for name in PLAIN for word in PLAIN[name].split()]
    index.add(document for field in fields for document in plain_uses(*field))
    titles, heading = [labelled(index, title) for title in TITLES], labelled(index, HEADING)
    words, name = [labelled(index, folder.name) for folder in folders], labelled(index, NAME)
    plains = [labelled(index, word) for _, word in fields]
    return {
        "large": [some(word, FEW_LARGE) for word in words * 3],
        "small": [some(word, FEW_SMALL) for word in words * 4],
        "many": [some(name, MANY) for _ in range(30)],
        "titles": [some(t, sizes) for t in titles for sizes in [*[MANY] * 10, FEW_SMALL, [30]]],
        "headings": [some(heading, sizes) for sizes in [MANY, MANY, FEW_LARGE] * 10],
        "one sense": [some(word, [size]) for word in words for size in (8, 40)],
        "one field": [some(word, [size]) for word in plains for size in (10, MOST_PLAIN)],
    }


def main() -> None:
    options = add_model_options(common_options(__doc__)).parse_args()
    path = options.indexes / weights_key(options.model) / "meanings"
    sets = word_sets(options.data, Index(path, None if path.exists() else options.model))
    in_use = RULE._replace(**section_of(load_model(options.model), "meanings"))
    rule = fit(sets, in_use.mix)
    rules = {"in use": in_use, "fitted": rule}
    rules |= {f"{step:+}": rule._replace(bias=rule.bias + step) for step in (-0.4, 0.4)}
    rows = [[name, *mean_scores(sets, each)] for name, each in rules.items()]
    print(rule, markdown_table(["ARI", *sets], rows), sep="\n\n")
    if options.write:
        write_section(options.model, "meanings", rule._asdict())


if __name__ == "__main__":
    main()
