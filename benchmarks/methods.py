"""The table of every method: its score, its speed, and its paper's own figure.

    python benchmarks/methods.py DATA [--families knowledge trained induction] [--write]

Each family is a module methods_FAMILY.py whose `rows(data: Path)` yields `methods_row.Row`s.
With --write, the families that were run replace their tables in docs/methods.md.
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from methods_row import Row
from plumbing import hardware, markdown_table, put_in_page

FAMILIES = ("knowledge", "trained", "induction")


def family_table(family: str, data: Path) -> str:
    rows = []
    for row in import_module(f"methods_{family}").rows(data):
        print(*filter(None, row[:5]), sep="; ", file=sys.stderr)
        rows.append(row._replace(method=f"`{row.method}`"))
    return markdown_table(Row._fields, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=FAMILIES)
    parser.add_argument("--write", action="store_true", help="put the tables in docs/methods.md")
    options = parser.parse_args()
    print(hardware())
    for family in options.families:
        table = family_table(family, options.data)
        print(f"\n{table}", flush=True)
        if options.write:
            put_in_page("methods.md", family, table)


if __name__ == "__main__":
    main()
