"""Rebuild the models: python -m training DATA CORPORA WORK. It can go on after a stop."""

import argparse
from pathlib import Path

from polyseme.tagging.models import SHIPPED
from training import large, students, supervised
from training.runs import Run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds train/, and the test sets to stay clear of")
    parser.add_argument("corpora", type=Path, help="the folder corpora/ of NLTK's data")
    parser.add_argument("work", type=Path, help="for caches and checkpoints, about 12 GB")
    parser.add_argument("--models", nargs="+", choices=MAKERS, default=list(MAKERS))
    parser.add_argument("--output", type=Path, default=SHIPPED, help="gets a folder for each model")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    run = Run(options.data, options.corpora, options.work, options.seed)
    first = supervised.train(run)
    for name in options.models:
        MAKERS[name](run, first, options.output / name)


MAKERS = {"large": large.make, "base": students.make_base, "fast": students.make_fast}

if __name__ == "__main__":
    main()
