"""`polyseme induce`, `polyseme.induce` and `polyseme evaluate induction`."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme
from polyseme import Document, PolysemeError, Span, Tagger
from polyseme.corpora.pseudowords import conflate, draw_groups
from polyseme.evaluation.clusters import agreement
from polyseme.induction.describe import example_text
from polyseme.induction.induce import find_induction
from polyseme.induction.layout import lay_out
from polyseme.induction.merging import merge_senses
from polyseme.induction.occurrences import find_occurrences
from polyseme.induction.uses import RULE
from polyseme.lexicon.examples import locate
from polyseme.lexicon.glossary import Glossary
from polyseme.text.readers import read_documents

BIOLOGY = [
    f"{start} {end}"
    for start in (
        "Under the microscope, each cell",
        "In the tissue sample, a cell",
        "A living cell",
        "During mitosis the cell",
    )
    for end in (
        "has a nucleus and a membrane.",
        "makes protein from its genes.",
        "copies its DNA and divides.",
        "absorbs glucose through its membrane.",
    )
]
PRISON = [
    f"{start} {end}"
    for start in (
        "The guard locked the prisoner",
        "The police held the thief",
        "They put the convict",
    )
    for end in (
        "in a cell overnight.",
        "in a dark cell of the jail.",
        "in his cell before the trial.",
    )
]
TEXTS = BIOLOGY + PRISON
RIGHT = ["biology"] * len(BIOLOGY) + ["prison"] * len(PRISON)
QUICK = "--threads", "1"


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def cell():
    return polyseme.induce("cell", iter(TEXTS), threads=1)


@pytest.fixture
def corpus(write):
    records = [{"id": str(n), "text": text} for n, text in enumerate([*TEXTS, "No such word."])]
    return write("corpus.jsonl", json_lines(records))


def test_each_sense_is_described(cell):
    biology, prison = cell
    assert (biology.share, prison.share) == (0.64, 0.36)
    assert biology.nearest == "cell.n.02"
    assert prison.nearest in ("cell.n.01", "cell.n.07")  # any small compartment, or a prison's
    assert "membrane" in biology.clues and {"jail", "prisoner"} <= set(prison.clues)
    assert biology.sense == "-".join(biology.clues[:2])
    for entry, texts in (biology, BIOLOGY), (prison, PRISON):
        assert len(set(entry.examples)) == 6
        assert {example.replace("[cell]", "cell") for example in entry.examples} <= set(texts)


def test_the_glossary_tags_new_text_after_renaming(cell, folder):
    cell.save("cell.yaml")
    text = Path("cell.yaml").read_text("utf-8")
    for entry, name in zip(cell, ("biology", "prison"), strict=True):
        text = text.replace(entry.sense, name)
    Path("cell.yaml").write_text(text, "utf-8")
    tagger = Tagger(glossary="cell.yaml", threads=1)
    assert tagger.choose("Cancer cells grow in the liver.", 7, 12).sense.key == "biology"
    assert (
        tagger.choose("His cell had bars, and the warden had the key.", 4, 8).sense.key == "prison"
    )


def test_a_word_with_one_sense_gets_one():
    texts = [text.replace("cell", "bacterium") for text in BIOLOGY * 2]
    (entry,) = polyseme.induce("bacterium", texts, threads=1)
    assert entry.share == 1 and "membrane" in entry.clues


def test_a_word_that_wordnet_lacks_has_senses_but_no_nearest():
    texts = [text.replace("cell", "quorp") for text in TEXTS]
    glossary = polyseme.induce("quorp", texts, senses=2, threads=1)
    assert [(entry.share, entry.nearest) for entry in glossary] == [(0.64, None), (0.36, None)]


def test_too_little_data_is_said(run, write):
    ran = run("induce", "cell", write("few.txt", "\n\n".join(BIOLOGY[:3])), *QUICK)
    assert "too little data: 'cell' occurs only 3 times" in ran.err
    assert ran.out.startswith("cell: 1 sense in 3 occurrences\n")


def test_of_too_many_occurrences_some_are_drawn(run, corpus):
    ran = run("induce", "cell", corpus, "--most", 20, "--format", "jsonl", *QUICK)
    assert "using 20 of 25 occurrences" in ran.err
    assert sum(len(line["mentions"]) for line in ran.records) == 20


def test_reading_some_occurrences_early_changes_nothing(corpus):
    texts = [document.text for document in read_documents([corpus])]
    some, every = (find_induction("cell", texts, most=most) for most in (25, 1000))
    assert np.array_equal(some.uses().vectors, every.uses().vectors)


@given(st.lists(st.sampled_from(["A cell.", "(cells)", "cellar", " ", "\n", "\r\n", "\n\n", "é"])))
def test_every_occurrence_is_found_in_its_place(pieces):
    text = " ".join(pieces)
    found = [(o.start, o.end) for o in find_occurrences("cell", [Document("", text)])]
    assert found == [match.span() for match in re.finditer(r"\bcells?\b", text)]


def test_the_command_shows_saves_and_draws(run, corpus, cell):
    ran = run("induce", "cell", corpus, "-o", "cell.csv", "--plot", "cell.svg", *QUICK)
    assert ran.out.startswith(
        f"cell: 2 senses in 25 occurrences\n   1. {cell.entries[0].sense}  64%"
    )
    assert "nearest: cell.n.02, (biology) the basic structural" in ran.out
    assert Glossary.load("cell.csv") == cell
    assert all(entry.sense in Path("cell.svg").read_text("utf-8") for entry in cell)


def test_json_lines_are_a_labelled_corpus(run, corpus, cell):
    assert run("induce", "cell", corpus, "-o", "out.jsonl", *QUICK).status == 0
    *lines, last = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert last == {"id": "25", "text": "No such word.", "mentions": []}
    mentions = [(line["text"], mention) for line in lines for mention in line["mentions"]]
    assert all(text[m["start"] : m["end"]] == m["text"] == "cell" for text, m in mentions)
    assert [m["sense"] for _, m in mentions] == [cell.entries[r == "prison"].sense for r in RIGHT]
    found, one, _ = run("evaluate", "induction", "out.jsonl", "--format", "jsonl", *QUICK).records
    assert (found["system"], found["adjusted_rand"], found["groups"]) == ("neural", 1, 2)
    assert (one["v_measure"], one["paired_f"]) == (0, pytest.approx(2 * 156 / (156 + 300)))


def test_only_the_given_targets_count_and_keep_their_order(run, write):
    spans = [{"start": 22, "end": 27}, {"start": 12, "end": 16}, {"start": 2, "end": 6}]
    write(
        "in.jsonl", json_lines([{"text": "A cell, the wall, two cells, a cell", "targets": spans}])
    )
    (line,) = run("induce", "cell", "in.jsonl", "--format", "jsonl", *QUICK).records
    assert [(m["start"], m["text"]) for m in line["mentions"]] == [(22, "cells"), (2, "cell")]


@pytest.mark.parametrize(
    "word, text, written",
    [
        ("goose", "Geese, a goose; gooseberry.", ["Geese", "goose"]),
        ("hot dog", "Hot-dogs, a hot  dog, a hot day.", ["Hot-dogs", "hot  dog"]),
        ("IT", "It is what IT does with it.", ["IT"]),
        ("Java", "JAVA or java", ["JAVA", "java"]),
        ("cafe", "a Café", ["Café"]),
    ],
)
def test_the_forms_that_are_found(word, text, written):
    assert [text[o.start : o.end] for o in find_occurrences(word, [Document("", text)])] == written


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["zebra"], "'zebra' does not occur"),
        (["?!"], "is no word"),
        (["cell", "--senses", "30"], "occurs only 25 times, too few for 30 senses"),
        (["cell", "--method", "magic"], "use one of neural, context-groups"),
        (["cell", "--option", "depth=2"], "has no option 'depth'"),
        (["cell", "--model", "first-sense"], "needs a model with an encoder"),
        (["cell", "--plot", "cell.bmp"], "end it in .png, .svg or .pdf"),
        (["cell", "-o", "cell.doc"], "name a .yaml or .csv file"),
        (["cell", "-o", "corpus.jsonl"], "is also an input"),
        (["cell", "-o", "terms.csv"], "has senses of 'bank', which would be lost"),
        (["cell", "-o", "mine.csv"], "has senses of 'cell', which would be lost"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, write, corpus, arguments, message):
    write("terms.csv", "word,sense,definition,example\nbank,river,a shore,\n")
    write("mine.csv", "word,sense,definition,example\ncell,prison,a locked room,\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run("induce", arguments[0], corpus, *arguments[1:]).error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_lone_string_is_not_taken_for_its_letters():
    with pytest.raises(PolysemeError, match="put a single one in a list"):
        polyseme.induce("cell", "a cell")


PIECES = st.lists(st.sampled_from(["cell", "[", "]", " ", "\n\n", ". ", "é", "door ", "😀", "a "]))


@given(PIECES, PIECES)
def test_an_example_marks_its_occurrence(before, after):
    text = "".join([*before * 4, " Cells ", *after * 4])
    for occurrence in find_occurrences("cell", [Document("", text)]):
        example = example_text(occurrence)
        plain, span = locate("cell", example)
        assert example[span.start] == "[" and "\n" not in example
        assert plain[span.start : span.end] == text[occurrence.start : occurrence.end]


def scattered(sizes, noise=0.1):
    chance = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return (np.eye(32)[labels] + chance.normal(0, noise, (len(labels), 32))).astype("f4"), labels


def find_senses(rows, senses=None):
    unlisted, rows = np.ones((len(rows), 1), "f4"), rows / np.linalg.norm(rows, axis=1)[:, None]
    return merge_senses([unlisted, unlisted, rows, rows, rows], RULE, senses)


@pytest.mark.parametrize("sizes", [[20], [500], [12, 8], [190, 10], [60, 50, 40, 30], [3200, 40]])
def test_the_number_of_senses_is_chosen(sizes):
    rows, labels = scattered(sizes)
    assert find_senses(rows).tolist() == labels.tolist()


def test_an_outlier_is_no_sense():
    rows, labels = scattered([30, 20, 1])
    found = find_senses(rows)
    assert found.max() == 1 and found[:50].tolist() == labels[:50].tolist()


@given(st.lists(st.integers(1, 15), min_size=1, max_size=4), st.integers(1, 5))
def test_a_given_number_of_senses_is_kept_to(sizes, senses):
    rows, _ = scattered(sizes)
    assert find_senses(rows, senses).max() + 1 == min(senses, len(rows))


def test_a_repeated_sentence_is_no_sense_of_its_own():
    glossary = polyseme.induce("cell", TEXTS + BIOLOGY[:1] * 75, threads=1)
    assert [entry.share for entry in glossary] == [0.91, 0.09]


def test_the_lines_of_one_file_do_not_blur_each_other():
    mixed = "\n".join(random.Random(0).sample(TEXTS, len(TEXTS)))
    found = polyseme.induce("cell", [mixed], threads=1)
    assert [entry.share for entry in found] == [0.64, 0.36]


def test_a_sense_without_clues_is_named_after_its_neighbours():
    with pytest.warns(UserWarning, match="too little data"):
        (entry,) = polyseme.induce("cell", ["A damp cell door creaked."], threads=1)
    assert (entry.sense, entry.clues) == ("damp-door", ())


def test_the_layout_keeps_a_rare_sense_apart():
    rows, labels = scattered([300, 5], noise=0.2)
    across = lay_out(rows, labels)[:, 0]
    assert np.abs(across).max() <= 1
    assert abs(across[300:].mean() - across[:300].mean()) > 4 * across[:300].std()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=30))
def test_the_measures_agree_with_scikit_learn_and_their_definitions(pairs):
    from sklearn import metrics

    senses, groups = map(np.array, zip(*pairs, strict=True))
    found = agreement(senses, groups)
    assert found.v_measure == pytest.approx(metrics.v_measure_score(senses, groups), abs=1e-9)
    assert found.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(senses, groups))
    right, ours = senses[:, None] == senses, groups[:, None] == groups
    both, in_right, in_ours = (np.triu(same, 1).sum() for same in (right & ours, right, ours))
    assert found.paired_f * (in_right + in_ours) == pytest.approx(2 * both)
    precision, recall = (np.mean((right & ours).sum(1) / same.sum(1)) for same in (ours, right))
    assert found.b_cubed == pytest.approx(2 * precision * recall / (precision + recall))


@given(PIECES)
def test_pseudo_words_can_be_undone(pieces):
    original = "".join(pieces)
    (document,) = conflate([Document("1", original)], [("cell", "door")])
    text = document.text
    for span in reversed(document.targets):
        assert text[span.start : span.end] == span.lemma == "celldoor"
        text = text[: span.start] + span.senses[0] + text[span.end :]
    assert text == original


def test_pseudo_words_are_drawn_from_frequent_nouns():
    documents = [Document("", "the door quickly opened doors, banana; " * 5 + "tulip")]
    assert sorted(draw_groups(documents, 1, least=5)[0]) == ["banana", "door"]
    with pytest.raises(PolysemeError, match="need 4 nouns that occur 5 times, and the text has 2"):
        draw_groups(documents, 2, least=5)


def test_evaluating_on_pseudo_words(run, write):
    texts = [text.replace("cell", "dungeon") for text in PRISON] + BIOLOGY
    write("plain.txt", "\n".join(random.Random(0).sample(texts, len(texts))))
    start = "evaluate", "induction", "plain.txt", "--input-format", "lines", *QUICK
    named = run(*start, "--pseudo-word", "cell,dungeon", "--by-word", "--senses", 2)
    rows = [line.split() for line in named.out.splitlines()]
    assert rows[1] == ["celldungeon", "25", "2.0", "2.0", *["100.0"] * 4, "1.000"]
    assert [row[0] for row in rows[2:]] == ["neural", "one", "random"]
    drawn = run(*start, "--pseudo-words", 1, "--least", 9, "--senses", 2, "--format", "jsonl")
    assert drawn.records[0]["instances"] == 25
    assert "'zebra' does not occur" in run(*start, "--pseudo-word", "cell,zebra").error
    assert "not a sense-tagged corpus" in run(*start).error


def test_reading_semeval_2010(run, write):
    from polyseme.evaluation.induction import read_induction_corpus

    contexts = ["We analyze.<TargetSentence>And she analysed it .</TargetSentence>Yes ."]
    contexts.append("<TargetSentence>Analysts are analyzing .</TargetSentence>")
    instances = "".join(f"<analyze.v.{n}>{c}</analyze.v.{n}>" for n, c in enumerate(contexts))
    write("set/test_data/nouns/README", "")
    path = write(
        "set/test_data/verbs/analyze.v.xml", f"<analyze.v.test>{instances}</analyze.v.test>"
    )
    write("set/evaluation/unsup_eval/keys/all.key", "analyze.v analyze.v.1 a\r\n\r\n")
    first, second = read_induction_corpus(Path("set"))
    assert first.targets == (Span(20, 28, "analyze", "verb", None, "analyze.v.0"),)
    assert second.targets == (Span(14, 23, "analyze", "verb", ("a",), "analyze.v.1"),)
    write(path, "<analyze.v.test>")
    assert "analyze.v.xml: broken XML" in run("evaluate", "induction", "set").error
