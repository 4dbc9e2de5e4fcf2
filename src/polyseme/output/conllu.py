"""CoNLL-U: a line for each token, with senses in the MISC column."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from polyseme.output.tagged import Tagged, by_sentence
from polyseme.tagging.mention import Mention
from polyseme.text.display import one_line
from polyseme.text.passages import Sentence

_ESCAPES = str.maketrans({"|": "%7C", ",": "%2C", "=": "%3D", " ": "%20"})


def render_conllu(tagged: Tagged) -> Iterator[str]:
    for document, mentions in tagged:
        id = one_line(document.id)
        heading, prefix = f"# newdoc id = {id}\n", id.replace(" ", "_")
        for number, (sentence, inside) in enumerate(by_sentence(document, mentions), 1):
            text = one_line(document.text[sentence.starts[0] : sentence.ends[-1]])
            tokens = "".join(_token_lines(document.text, sentence, inside))
            yield f"{heading}# sent_id = {prefix}-{number}\n# text = {text}\n{tokens}\n"
            heading = ""


def _token_lines(text: str, sentence: Sentence, mentions: list[Mention]) -> Iterator[str]:
    _, starts, ends = sentence
    beginning: dict[int, list[Mention]] = defaultdict(list)
    heads: dict[int, int] = {}
    for mention in mentions:
        first = bisect_right(ends, mention.start)
        beginning[first].append(mention)
        if mention.parts or mention.end > ends[first]:
            for start, end in mention.parts or ((mention.start, mention.end),):
                covered = range(bisect_right(ends, start), bisect_left(starts, end))
                heads.update((at, first) for at in covered if at != first)

    for at, (start, end) in enumerate(zip(starts, ends, strict=True)):
        lemma, upos, misc = "_", "_", ""
        if here := beginning.get(at):
            lemma, misc = one_line(here[0].lemma).strip() or "_", _senses(here)
            upos = here[0].sense.pos.upper() if here[0].sense else "_"
        if at in heads:
            misc += f"PartOf={heads[at] + 1}|"
        if text[end : end + 1].strip():
            misc += "SpaceAfter=No|"
        form = one_line(text[start:end])
        yield f"{at + 1}\t{form}\t{lemma}\t{upos}\t_\t_\t_\t_\t_\t{misc}TokenRange={start}:{end}\n"


def _senses(mentions: list[Mention]) -> str:
    """Only given targets can start at the same token; their values are then listed together."""
    keys = ",".join([_value(m.sense.key) if m.sense else "None" for m in mentions])
    synsets = ",".join([_value(m.sense.synset) if m.sense else "None" for m in mentions])
    confidences = ",".join([str(m.confidence) for m in mentions])
    return f"Sense={keys}|Synset={synsets}|Confidence={confidences}|"


def _value(id: str) -> str:
    return one_line(id).translate(_ESCAPES)
