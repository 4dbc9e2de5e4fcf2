"""JSON Lines: a line for each document, which can be read back as a labelled corpus."""

from collections.abc import Iterator

import orjson

from polyseme.output.tagged import Tagged, batches

_OURS = ("id", "title", "text", "targets", "mentions")


def json_line(record: object) -> str:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode()


def render_jsonl(tagged: Tagged) -> Iterator[str]:
    for document, mentions in tagged:
        fields: dict[str, object] = {"id": document.id}
        if document.title:
            fields["title"] = document.title
        fields["text"] = document.text
        for name, value in document.metadata.items():
            fields[f"input_{name}" if name in _OURS else name] = value
        # The line is left open, since a long document's mentions would not fit in memory.
        yield orjson.dumps(fields).decode()[:-1] + ',"mentions":['
        comma = ""
        for batch in batches(mentions):
            yield comma + orjson.dumps([mention.to_dict() for mention in batch]).decode()[1:-1]
            comma = ","
        yield "]}\n"
