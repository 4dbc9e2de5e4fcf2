"""Finding a model by its name or its folder."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import ModelError
from polyseme.methods.method import Method
from polyseme.methods.options import bind_options, split_options

SHIPPED = Path(__file__).parent.parent / "models"
TRAINED_MANIFEST = "trained.json"  # marks a folder that `polyseme train` wrote


class BuiltIn(NamedTuple):
    """A model that `--model` knows by name. `maker` imports what it needs, and returns what
    makes the model; the keyword-only parameters of that are its options."""

    description: str
    maker: Callable[[], Callable[..., Method]]


def _neural(folder: Path) -> Method:
    from polyseme.methods.neural.model import NeuralModel

    return NeuralModel(folder)


def _large(*, encoder: Path | None = None) -> Method:
    from polyseme.methods.neural.assembly import assembled

    return assembled(SHIPPED / "base", SHIPPED / "large", encoder)


def _shipped(name: str, description: str) -> BuiltIn:
    return BuiltIn(description, lambda: lambda: _neural(SHIPPED / name))


def _method(place: str, description: str) -> BuiltIn:
    module, _, name = f"polyseme.methods.{place}".rpartition(".")
    return BuiltIn(description, lambda: getattr(import_module(module), name))


MODELS = {
    "fast": _shipped("fast", "no transformer; for whole books and large collections"),
    "base": _shipped("base", "a small transformer, in int8; the default"),
    "large": BuiltIn("the most accurate, and slower; downloads 500 MB once", lambda: _large),
    "first-sense": _method("first_sense.FirstSense", "the commonest sense, whatever the context"),
    "lesk": _method("knowledge.lesk.Lesk", "a definition against the neighbours' definitions"),
    "extended-lesk": _method(
        "knowledge.extended_lesk.ExtendedLesk", "the context against related senses' glosses"
    ),
    "expanded-lesk": _method(
        "knowledge.expanded_lesk.ExpandedLesk", "definitions expanded by co-occurrence (Wilks)"
    ),
    "annealing": _method(
        "knowledge.annealing.Annealing", "a whole sentence's definitions at once (Cowie)"
    ),
    "hood": _method("knowledge.hood.Hood", "the context's words in a sense's subtree (Voorhees)"),
    "distance": _method("knowledge.distance.Distance", "the shortest weighted paths (Sussna)"),
    "density": _method("knowledge.density.Density", "conceptual density (Agirre and Rigau)"),
    "walker": _method("knowledge.walker.Walker", "votes for subject categories (Walker)"),
    "pagerank": _method("knowledge.pagerank.PageRank", "personalised PageRank over WordNet"),
}


def is_built_in(model: str | Path) -> bool:
    """Whether it is a name in MODELS, perhaps with options: "hood:window=10,frequencies=no"."""
    return isinstance(model, str) and model.partition(":")[0] in MODELS


def load_model(model: str | Path) -> Method:
    """The built-in model of this name, or else the one in this folder."""
    if is_built_in(model):
        name, _, options = str(model).partition(":")
        pairs = options.split(",") if options else []
        if not all("=" in pair for pair in pairs):
            raise ModelError(f"an option of {model!r} has no value; write {name}:KEY=VALUE")
        make = MODELS[name].maker()
        return make(**bind_options(make, split_options(pairs), name))
    if (Path(model) / TRAINED_MANIFEST).is_file():
        from polyseme.tagging.trained_folder import load_trained

        return load_trained(Path(model))
    if Path(model).is_dir():
        return _neural(Path(model))
    raise ModelError(f"no model or folder is named {str(model)!r}; use one of {', '.join(MODELS)}")
