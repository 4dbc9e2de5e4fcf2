"""Each model's targets, and the table that benchmarks/tagging.py prints."""

from collections.abc import Iterator
from typing import NamedTuple

from plumbing import markdown_table

Figures = dict[str, dict[str, float]]  # by system, and then by a name in ROWS

LABELS = {
    "nltk-tagged": "NLTK: tokenise, tag, `lesk`",
    "nltk": "NLTK: `lesk` alone",
    "pywsd": "pywsd 1.2.5",
    "minilm": "bare MiniLM-L6, int8",
    "roberta": "bare roberta-base, fp32 PyTorch",
}
# A row's title, the format of its figures, and their names.
ROWS = [
    ("F1 on ALL, targets given", ".1f", "f1"),
    ("its 95% interval, ±", ".1f", "f1_margin"),
    ("F1 on ALL, raw text", ".1f", "f1_raw"),
    ("calibration error, given and raw", ".3f", "calibration calibration_raw"),
    ("F1 on ALLamended", ".1f", "f1_amended"),
    ("F1 on unseen senses", ".1f", "f1_unseen"),
    ("model-labelled user cases, of 35", ".0f", "cases"),
    ("words timed", ",.0f", "speed_words"),
    ("words a second, start-up taken off", ",.0f", "speed"),
    ("the same, start-up included", ",.0f", "speed_with_start"),
    ("first answer from a cold process, s", ".2f", "start"),
    ("peak MB, one sentence", ",.0f", "sentence_mb"),
    ("words in the long input", ",.0f", "memory_words"),
    ("peak MB for it, in many documents and in one", ",.0f", "many_mb one_mb"),
]


class Goal(NamedTuple):
    """`rivals` are the peers that read the same text, each with the speed wanted as a multiple of
    its own, if any. The words are as many as the slowest of them reads in about 15 seconds."""

    speed_words: int
    memory_words: int
    rivals: dict[str, float | None]
    targets: dict[str, str]


GOALS = {
    "fast": Goal(300_000, 1_000_000, {"nltk-tagged": 3, "nltk": None}, {"f1": "≥ 70"}),
    "base": Goal(
        80_000,
        1_000_000,
        {"pywsd": 2, "minilm": 0.75},
        {
            "f1": "≥ 76.5",
            "f1_raw": "≥ 72",
            "calibration": "≤ 0.05",
            "cases": "≥ 29",
            "start": "≤ 1.5",
            "many_mb": "≤ 400",
        },
    ),
    "large": Goal(15_000, 100_000, {"roberta": 2}, {"f1": "≥ 80", "f1_raw": "≥ 75"}),
}
_OTHER = Goal(300_000, 100_000, {}, {})


def goal_of(system: str) -> Goal:
    """A model's goal or, for a peer, the sizes of its rival's."""
    rivals = (
        goal._replace(rivals={}, targets={}) for goal in GOALS.values() if system in goal.rivals
    )
    return GOALS.get(system) or next(rivals, _OTHER)


def table(figures: Figures) -> str:
    rows = [
        [title, *(_cell(system, own, format, names.split()) for system, own in figures.items())]
        for title, format, names in ROWS
    ]
    header = ["measure (target)", *(LABELS.get(system, f"`{system}`") for system in figures)]
    return markdown_table(header, [row for row in (*rows, *_ratios(figures)) if any(row[1:])])


def _cell(system: str, own: dict[str, float], format: str, names: list[str]) -> str:
    shown = ", ".join(f"{own[name]:{format}}" for name in names if name in own)
    return _beside(shown, goal_of(system).targets.get(names[0]))


def _ratios(figures: Figures) -> Iterator[list[str]]:
    for model, own in figures.items():
        for rival, wanted in goal_of(model).rivals.items():
            theirs = figures.get(rival, {})
            if "speed" in own and "speed" in theirs and own["speed_words"] == theirs["speed_words"]:
                ratio = _beside(f"{own['speed'] / theirs['speed']:.2f}", wanted and f"≥ {wanted}")
                yield [f"speed over {LABELS[rival]}", *(ratio * (s == model) for s in figures)]


def _beside(shown: str, target: str | None) -> str:
    return f"{shown} ({target})" if shown and target else shown
