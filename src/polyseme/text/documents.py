"""A text to work on, and the spans in it that a user asks about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from polyseme.errors import InputError

Pos = Literal["noun", "verb", "adj", "adv"]
PARTS_OF_SPEECH: tuple[Pos, ...] = get_args(Pos)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a text to tag, in code points, with whatever is known about it.

    `senses` holds the right answers in a labelled corpus: any of them is right, an empty tuple
    means "none of these", and None means unlabelled. `parts` lists the pieces of a split phrase.
    """

    start: int
    end: int
    lemma: str | None = None
    pos: Pos | None = None
    senses: tuple[str, ...] | None = None
    id: str | None = None
    parts: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its id. With `targets`, exactly those spans are tagged."""

    id: str
    text: str
    title: str = ""
    metadata: Mapping[str, object] = field(default_factory=dict)
    targets: tuple[Span, ...] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a text must be a string, not {type(self.text).__name__}")
        for span in self.targets or ():
            for start, end in ((span.start, span.end), *span.parts):
                if not 0 <= start < end <= len(self.text):
                    raise InputError(
                        f"target {start}-{end} is empty or outside its text of {len(self.text)} "
                        "characters; count offsets in code points, from 0"
                    )
            if span.pos is not None and span.pos not in PARTS_OF_SPEECH:
                raise InputError(
                    f"target {span.start}-{span.end} has pos {span.pos!r}; "
                    "use noun, verb, adj or adv"
                )


def as_document(text: str | Document) -> Document:
    return text if isinstance(text, Document) else Document("", text)
