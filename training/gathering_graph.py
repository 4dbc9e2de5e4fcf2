"""Writing gathering.onnx, which has no weights: python -m training.gathering_graph

It does in one call what would take NumPy dozens, and after each a thread must win back the GIL.
"""

import onnx

from polyseme.methods.neural.features import GATHERING

# Without `steps`, `scales` and `rows` it gathers no sense vectors.
GRAPH = """
<ir_version: 9, opset_import: ["" : 18, "local" : 1]>
gathering (
    float[?, ?, ?] states,
    int64[?] word_pieces, int64[?] word_owners, int64[?] word_sizes,
    int64[?] run_pieces, int64[?] run_owners, int64[?] run_sizes,
    int64[?, 2] around,
    int8[?, ?] steps, float[?] scales, int64[?] rows
) => (float[?, ?, ?] contexts, float[?, ?] vectors)
<int8[1, 1] steps = {0}, float[1] scales = {0}, int64[0] rows = {}>
{
    one = Constant <value_ints = [1]> ()
    last = Constant <value_ints = [-1]> ()
    words = local.means(states, word_pieces, word_owners, word_sizes)
    last_layer = Gather <axis = 1> (states, last)
    runs = local.means(last_layer, run_pieces, run_owners, run_sizes)
    flat_runs = Squeeze(runs, one)
    surroundings = Gather(flat_runs, around)
    contexts = Concat <axis = 1> (words, surroundings)

    own_steps = Gather(steps, rows)
    own_scales = Gather(scales, rows)
    column = Unsqueeze(own_scales, one)
    floats = Cast <to = 1> (own_steps)
    vectors = Mul(floats, column)
}

<domain: "local", opset_import: ["" : 18]>
means (states, pieces, owners, sizes) => (means)
{
    one = Constant <value_ints = [1]> ()
    one_and_two = Constant <value_ints = [1, 2]> ()
    groups = Shape(sizes)
    each = Shape <start = 1> (states)
    shape = Concat <axis = 0> (groups, each)
    zeros = ConstantOfShape(shape)
    places = Unsqueeze(owners, one)
    terms = Gather(states, pieces)
    sums = ScatterND <reduction = "add"> (zeros, places, terms)
    counts = Cast <to = 1> (sizes)
    divisors = Unsqueeze(counts, one_and_two)
    means = Div(sums, divisors)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(GRAPH), GATHERING)
