"""The methods that `polyseme induce --method` knows by name."""

from collections.abc import Mapping
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from polyseme.errors import InputError
from polyseme.methods.options import bind_options

if TYPE_CHECKING:
    from polyseme.induction.method import Inducer

DEFAULT_INDUCER = "neural"
MOST_OCCURRENCES = 20_000


class Listed(NamedTuple):
    """`home` is "module:function" under `polyseme.induction`, and is imported on first use.
    Only for a method that `reads_corpus` are the documents without the word kept in memory.
    For one that `reads_uses`, encoding starts while occurrences are still being found."""

    description: str
    home: str
    reads_corpus: bool = False
    reads_uses: bool = False


INDUCERS = {
    "neural": Listed(
        "clusters of the encoder's vectors; the default", "neural:cluster_uses", reads_uses=True
    ),
    "context-groups": Listed(
        "Schütze: clusters of second-order vectors", "classic.context_groups:context_groups", True
    ),
    "naive-bayes-em": Listed(
        "Pedersen and Bruce: local features, fitted by EM", "classic.naive_bayes:naive_bayes_em"
    ),
    "naive-bayes-gibbs": Listed(
        "Pedersen and Bruce: local features, by Gibbs sampling",
        "classic.naive_bayes:naive_bayes_gibbs",
    ),
    "senseclusters": Listed(
        "Purandare and Pedersen: first- or second-order contexts",
        "classic.senseclusters:senseclusters",
    ),
    "zernik": Listed("Zernik: near words, part of speech and form", "classic.zernik:zernik"),
    "triplets": Listed("Bordag: what three words share", "classic.triplets:triplets", True),
    "hyperlex": Listed("Véronis: hubs of a co-occurrence graph", "classic.hubs:hyperlex"),
    "graph-pagerank": Listed("the same graph's hubs, by PageRank", "classic.hubs:graph_pagerank"),
    "lin": Listed("Lin: the tree of similar words", "classic.lin:lin", True),
    "committees": Listed(
        "Pantel and Lin: clustering by committee", "classic.committees:committees", True
    ),
}


def load_inducer(name: str, options: Mapping[str, object] | None = None) -> "Inducer":
    """The induction method with this name, with its options set."""
    if name not in INDUCERS:
        raise InputError(f"no induction method is named {name!r}; use one of {', '.join(INDUCERS)}")
    function = resolve_name(f"polyseme.induction.{INDUCERS[name].home}")
    return partial(function, **bind_options(function, options or {}, name))
