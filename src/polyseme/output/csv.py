"""CSV: a row for each mention."""

import csv
import io
from collections.abc import Iterable, Iterator

from polyseme.corpora.labelled_table import NO_SENSE
from polyseme.lexicon.sense import Sense
from polyseme.output.tagged import Tagged, batches
from polyseme.tagging.mention import Mention
from polyseme.text.display import cell

COLUMNS = "id start end text lemma pos sense synset definition confidence parts".split()


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Users' text must have been through `polyseme.text.display.cell`."""
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(rows)
    return lines.getvalue()


def render_csv(tagged: Tagged) -> Iterator[str]:
    described: dict[tuple[str, str], str] = {}

    def meaning(mention: Mention) -> str:
        sense = mention.sense
        if sense is None:
            return f"{_cell(mention.lemma)},{mention.pos or ''},,,"
        if (id := (sense.key, sense.synset)) not in described:
            fields = sense.lemma, sense.pos, sense.key, sense.synset, sense.definition
            described[id] = csv_lines([map(cell, fields)])[:-1]
        return described[id]

    header = csv_lines([COLUMNS])  # held back, so that unreadable input prints nothing
    for document, mentions in tagged:
        id = _cell(document.id)
        for batch in batches(mentions):
            rows = [
                f"{id},{m.start},{m.end},{_cell(m.text)},{meaning(m)},{m.confidence},{_parts(m)}\n"
                for m in batch
            ]
            yield header + "".join(rows)
            header = ""
    yield header


def _cell(text: str) -> str:
    """One cell as CSV. A plain word, the common case, needs no guard and no quotes."""
    return text if text.isalnum() or not text else csv_lines([[cell(text), ""]])[:-2]


def _parts(mention: Mention) -> str:
    return " ".join(f"{start}:{end}" for start, end in mention.parts) if mention.parts else ""


def render_examples(tagged: Tagged) -> Iterator[str]:
    """Sentences as a corpus to correct in a spreadsheet, which `polyseme train` reads."""
    yield csv_lines([["word", "sense", "example", "confidence", "choices", "id"]])
    for document, mentions in tagged:
        for m in mentions:
            start, end, text = m.start, m.end, document.text
            example = f"{text[:start]}[{text[start:end]}]{text[end:]}"
            word = (m.sense or m.candidates[0].sense).word
            choices = " | ".join(f"{_name(s)}: {s.definition}".strip(": ") for s, _ in m.candidates)
            cells = map(cell, (word, _name(m.sense) if m.sense else NO_SENSE, example))
            yield csv_lines([[*cells, m.confidence, cell(choices), cell(document.id)]])


def _name(sense: Sense) -> str:
    return sense.key if sense.in_glossary else sense.synset
