"""What a glossary of 10,000 senses costs; a part of own_senses.py."""

import os
import random
import time
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from plumbing import markdown_table

from polyseme import Tagger, wordnet
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.text.readers import read_documents

ENTRIES = 10_000
DOCUMENTS = 300


def glossaries() -> dict[str, Glossary]:
    """WordNet's own definitions, for nouns at random and for the words that are used most."""
    senses, counts = defaultdict(list), Counter()
    for sense in wordnet().all_senses():
        if sense.word.islower():
            senses[sense.word].append(sense)
            counts[sense.word] += sense.count
    nouns = [word for word, own in senses.items() if own[0].pos == "noun"]
    random.Random(0).shuffle(nouns)

    def glossary(words: list[str]) -> Glossary:
        entries = (Entry(w, s.synset, s.definition) for w in words for s in senses[w][:2])
        return Glossary(islice(entries, ENTRIES))

    common = [word for word, _ in counts.most_common()]
    return {"random nouns": glossary(nouns), "the commonest words": glossary(common)}


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def speed(data: Path, model: str) -> str:
    """The two taggers take turns, so that a busy machine slows both alike."""
    documents = list(islice(read_documents([data / "retrieval/scifact/corpus.jsonl"]), DOCUMENTS))
    rows = []
    for name, glossary in glossaries().items():
        with TemporaryDirectory() as folder, patch.dict(os.environ, XDG_CACHE_HOME=folder):
            glossary.save(file := Path(folder, "glossary.csv"))
            _, first = timed(Tagger, model, file, threads=1)
            plain, plain_load = timed(Tagger, model, threads=1)
            glossed, load = timed(Tagger, model, file, threads=1)
        seconds, own, total = {plain: 0.0, glossed: 0.0}, 0, 0
        for number, document in enumerate(documents):
            for tagger in (plain, glossed) if number % 2 else (glossed, plain):
                mentions, taken = timed(tagger.tag, document)
                seconds[tagger] += taken
                own += sum(any(s.in_glossary for s, _ in m.candidates[:1]) for m in mentions)
                total += len(mentions) * (tagger is glossed)
        loads = (f"{taken - plain_load:.2f} s" for taken in (first, load))
        slower = seconds[glossed] / seconds[plain] - 1
        rows.append([name, f"{own / total:.0%}", *loads, f"{slower:.1%}"])
    header = ["10,000 senses of", "mentions", "first load", "later loads", "tagging is slower by"]
    return markdown_table(header, rows)
