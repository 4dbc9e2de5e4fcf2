"""The default format: each sentence, and under it the meaning of each of its words."""

from collections.abc import Iterator

from polyseme.output.tagged import Tagged, by_sentence
from polyseme.output.terminal import BOLD, CYAN, DIM, GREEN, YELLOW, Look
from polyseme.tagging.markup import UNSURE
from polyseme.tagging.mention import Mention
from polyseme.text.display import one_line

# Wide enough for most words, so that the columns seldom move between sentences.
_WORD_WIDTH, _SENSE_WIDTH = 12, 16


def render_table(tagged: Tagged, look: Look | None = None, named: bool = True) -> Iterator[str]:
    """With `named`, each document starts with its id and title."""
    look = look or Look()
    definitions: dict[str, str] = {}
    gap = ""
    for document, mentions in tagged:
        if named:
            name = one_line("  ".join(filter(None, (document.id, document.title))))
            yield gap + look.paint(f"── {name}", DIM) + "\n"
            gap = ""
        is_empty = True
        for sentence, inside in by_sentence(document, mentions):
            if inside:
                text = one_line(document.text[sentence.starts[0] : sentence.ends[-1]])
                rows = "".join(_rows(document.text, inside, look, definitions))
                yield f"{gap}{look.paint(look.wrap(text), BOLD)}\n{rows}"
                gap, is_empty = "\n", False
        if is_empty:
            yield look.paint("(no words to tag)", DIM) + "\n"
            gap = "\n"


def _rows(
    text: str, mentions: list[Mention], look: Look, definitions: dict[str, str]
) -> Iterator[str]:
    words = [
        one_line(" … ".join(text[start:end] for start, end in m.parts) if m.parts else m.text)
        for m in mentions
    ]
    names = [one_line(m.sense.synset) if m.sense else "–" for m in mentions]
    word_width = max(_WORD_WIDTH, *map(len, words))
    name_width = max(_SENSE_WIDTH, *map(len, names))
    for mention, word, name in zip(mentions, words, names, strict=True):
        if sense := mention.sense:
            if sense.synset not in definitions:
                definitions[sense.synset] = one_line(sense.definition)
            meaning = definitions[sense.synset]
        else:
            meaning = "(none of its listed senses)" if mention.candidates else "(not listed)"
        name, percent = name.ljust(name_width), f"{mention.confidence:4.0%}"
        if look.width:
            meaning = look.wrap(meaning, word_width + name_width + 12)
        if look.colour:
            name = look.paint(name, CYAN)
            percent = look.paint(percent, YELLOW if mention.confidence < UNSURE else GREEN)
            meaning = meaning if sense else look.paint(meaning, DIM)
        yield f"  {word.ljust(word_width)}  {name}  {percent}  {meaning}\n"
        if mention.evidence:
            because = "because: " + one_line("; ".join(mention.evidence))
            yield " " * (word_width + 4) + look.paint(because, DIM) + "\n"
