"""The default induction method: clusters of the neural model's vectors."""

import numpy as np
from scipy.special import softmax

from polyseme.induction.clustering import centres
from polyseme.induction.merging import merge_senses, nearness
from polyseme.induction.method import Grouping, Sample
from polyseme.tagging.threads import one_blas_thread

_SHARPNESS = 25  # at which confidence matched accuracy on development words


@one_blas_thread()
def cluster_uses(sample: Sample) -> Grouping:
    uses = sample.uses()
    labels, vectors = merge_senses(uses.views, uses.rule, sample.senses), uses.vectors
    shares = softmax(_SHARPNESS * nearness(vectors, centres(vectors, labels)), axis=1)
    return Grouping(labels, shares[np.arange(len(labels)), labels])
