"""What the scoring head is told about targets and candidates. Training uses the same code."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from math import log, log1p
from operator import attrgetter
from pathlib import Path
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.encoder.encoder import Floats, passage_edges, pieces_of
from polyseme.encoder.groups import Groups, Ints
from polyseme.encoder.onnx import open_graph
from polyseme.lexicon.candidates import Candidates
from polyseme.methods.batch import Batch
from polyseme.text.documents import PARTS_OF_SPEECH
from polyseme.text.passages import Case

GATHERING = Path(__file__).with_name("gathering.onnx")  # from training/gathering_graph.py
# The head's outcomes besides the senses.
FUNCTION_WORD, APART, NAME, UNLISTED = range(4)
# A target's shape is its first token's Case within one of three kinds: word, multiword, split.
SHAPES = 3 * len(Case)
# The columns of `sense_facts`. Those from FACTS on feed the head's prior. ROW is -1 for a
# sense that is not WordNet's.
ROW, POS, RANK, FACTS = range(4)
FACT_COLUMNS = 12
_LEMMA = attrgetter("lemma", "pos")
_COUNT = attrgetter("count")
_pack_row = Struct(f"{FACT_COLUMNS}f").pack


def sense_facts(candidates: Candidates, counts: Sequence[int] | None = None) -> bytes:
    """A row for each candidate, of what holds whatever the context. Bytes are quick to join."""
    counts = counts or list(map(_COUNT, candidates.senses))
    rows = []
    end = 0
    for (lemma, pos), group in groupby(candidates.senses, _LEMMA):
        listed = list(group)
        own = counts[end : (end := end + len(listed))]
        total = sum(own)
        log_total, log_senses, smoothed = log1p(total), log(len(own)), total + 0.5 * len(own)
        pos_number = PARTS_OF_SPEECH.index(pos)
        is_inflected = lemma.replace("_", " ").replace("-", " ") != candidates.form
        for at, sense in enumerate(listed):
            count, word = own[at], sense.word
            row = _pack_row(
                sense.row if sense.inventory.is_wordnet else -1,
                pos_number,
                log(sense.number),
                log1p(count),
                log((count + 0.5) / smoothed),
                log_total,
                log_senses,
                count == 0,
                is_inflected,
                word.lower() != word,
                word.isupper(),
                sense.is_name,
            )
            rows.append(row)
    return b"".join(rows)


def facts_table(facts: Iterable[bytes]) -> Floats:
    return np.frombuffer(b"".join(facts), np.float32).reshape(-1, FACT_COLUMNS)


def shapes(batch: Batch) -> Ints:
    kinds = np.where(batch.is_split, 2, batch.words.sizes > 1)
    return np.asarray(kinds * len(Case) + batch.cases)


def open_outcomes(batch: Batch) -> NDArray[np.bool_]:
    """For each target, which of FUNCTION_WORD, APART, NAME and UNLISTED may apply. A user who
    names the lemma or the part of speech has ruled some out."""
    is_open = np.ones((len(batch.targets), 4), bool)
    is_open[:, FUNCTION_WORD] = batch.words.sizes == 1
    is_open[:, APART] = (batch.words.sizes > 1) & ~batch.is_given
    for at in np.flatnonzero(batch.is_given).tolist():
        if (span := batch.targets[at].span) and (span.lemma or span.pos):
            is_open[at, FUNCTION_WORD], is_open[at, NAME] = False, not (span.lemma and span.pos)
    return is_open


def sentence_numbers(batch: Batch) -> Ints:
    """Each target's place in `batch.sentences`."""
    starts = np.array([first for first, _ in batch.sentences])
    return starts.searchsorted(batch.heads, "right") - 1


def gathering(batch: Batch, bounds: Ints) -> dict[str, Ints]:
    """Which pieces `gather` is to average: those of each target, and the runs that are a sentence
    or a passage."""
    word_pieces, words = pieces_of(bounds, batch.tokens, batch.words)
    (firsts, ends), edges = bounds[batch.sentences].T, passage_edges(bounds, batch.first_tokens)
    runs = Groups(np.concatenate([ends - firsts, edges[1:] - edges[:-1]]))
    return {
        "word_pieces": word_pieces,
        "word_owners": words.owners,
        "word_sizes": words.sizes,
        "run_pieces": runs.counting_from(np.concatenate([firsts, edges[:-1]])),
        "run_owners": runs.owners,
        "run_sizes": runs.sizes,
        "around": np.array(
            [sentence_numbers(batch), len(firsts) + batch.by_passage.owners]
        ).T.copy(),
    }


def gather(states: Floats, inputs: Mapping[str, np.ndarray]) -> list[Floats]:
    """The contexts, which hold each target's own vectors, its sentence's mean and its passage's;
    and, where `inputs` also has int8 `steps` and their `scales`, the vectors at its `rows`."""
    return list(_gathering_graph().run(None, {"states": states, **inputs}))


@cache
def _gathering_graph() -> Any:
    return open_graph(GATHERING, accelerators=())  # or each call would copy all senses to a GPU
