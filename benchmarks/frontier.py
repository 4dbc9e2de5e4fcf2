"""The plot of accuracy against speed.

python benchmarks/tagging.py DATA --parts accuracy speed --json FIGURES.json
python benchmarks/frontier.py FIGURES.json [-o docs/images/frontier.svg]
"""

import argparse
import json
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from plumbing import DOCS
from tagging_table import GOALS, LABELS, Figures

PICTURE = DOCS / "images" / "frontier.svg"
PUBLISHED = {"GlossBERT": 76.9, "BEM": 79.0, "ESC": 80.7, "ConSeC": 82.0}
OURS, OTHERS, QUOTED = "#0b62a4", "#555555", "#a8601a"


def plot(figures: Figures, hardware: str) -> Figure:
    points = {
        s: (own["speed"], own["f1"]) for s, own in figures.items() if {"speed", "f1"} <= {*own}
    }
    figure = Figure((7.6, 5.2), layout="constrained")
    axes = figure.subplots()
    speeds = [speed for speed, _ in points.values()]
    axes.set(xscale="log", xlim=(min(speeds) / 1.8, max(speeds) * 2.2), ylim=(34, 86))
    axes.set(xlabel=f"words a second, log scale ({hardware})", ylabel="F1 on ALL, targets given")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)

    margin = {"xycoords": ("axes fraction", "data"), "va": "center", "color": QUOTED, "size": 9}
    axes.annotate("published;\nnot timed by us", (1.01, 85), style="italic", **margin)
    for name, f1 in PUBLISHED.items():
        axes.axhline(f1, color=QUOTED, linestyle=(0, (4, 4)), linewidth=0.6, zorder=1)
        axes.annotate(f"{name} {f1}", (1.01, f1), **margin)

    ours = sorted(points[model] for model in GOALS if model in points)
    axes.plot(*zip(*ours, strict=True), "o-", color=OURS, label="Polyseme's models, measured")
    others = [point for system, point in points.items() if system not in GOALS]
    axes.plot(*zip(*others, strict=True), "s", color=OTHERS, label="baseline and peers, measured")
    for system, point in points.items():
        is_above = system in ("nltk", "pywsd")  # clear of the other NLTK's label
        axes.annotate(
            f"{LABELS.get(system, system).replace('`', '')}  {point[1]:.1f}",
            point,
            (0, 8 if is_above else -15),
            textcoords="offset points",
            ha="center",
            color=OURS if system in GOALS else OTHERS,
            weight="bold" if system in GOALS else "normal",
            bbox={"color": "white", "pad": 0.5},
            zorder=1.5,
        )
    axes.legend(loc="center left")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("figures", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=PICTURE, help=".svg or .png")
    options = parser.parse_args()
    saved = json.loads(options.figures.read_text())
    cores = saved["hardware"].partition(", Python")[0]
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "frontier"}):
        plot(saved["figures"], cores).savefig(options.output, dpi=110, metadata={"Date": None})


if __name__ == "__main__":
    main()
