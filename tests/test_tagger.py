"""The contract that every built-in model keeps, and what the default one gets right."""

import gc
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme
from polyseme import Document, Span, Tagger
from polyseme.errors import InputError, ModelError
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.methods.method import batch_tokens
from polyseme.tagging.models import MODELS, SHIPPED
from polyseme.text.passages import passages

PIECES = (
    "bank|Bank|BANKS|look|it|up|took|place|well|known|café|cafe\u0301|İ|ﬁsh|😀|\ud800|U.S.|3.5|’s|"
    "'|“|-|_|.|,|\n|\r\n|\n\n|\0|\u200b|\u00ad|\u00a0| | | | "
).split("|")
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=40)
TEXTS = [
    "She sat on the bank of the river and looked the word up.",
    "",
    "The bank raised its rates. Its customers left. " * 30,
    "Plants need light.",
]
BATCHING = [name for name in MODELS if name in ("fast", "first-sense")]

pytestmark = pytest.mark.filterwarnings("ignore:sentences that are not in English")


@pytest.fixture(params=MODELS)
def tagger(request, tagger_for):
    return tagger_for(request.param)


def pieces(mention):
    return mention.parts or ((mention.start, mention.end),)


def sense_at(tagger, text, word):
    start = text.index(word)
    return next((m.sense for m in tagger.tag(text) if m.start <= start < m.end), None)


@settings(max_examples=30)
@given(texts)
def test_offsets_are_exact_and_mentions_do_not_overlap(tagger, text):
    mentions = tagger.tag(text)
    assert all(m.text and text[m.start : m.end] == m.text for m in mentions)
    assert [m.start for m in mentions] == sorted(m.start for m in mentions)
    spans = sorted(piece for mention in mentions for piece in pieces(mention))
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))


@settings(max_examples=30)
@given(texts.filter(bool), st.data())
def test_any_targets_get_one_mention_each_in_order(tagger, text, data):
    bounds = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    asked = data.draw(st.lists(bounds, max_size=4))
    mentions = tagger.tag(Document("", text, targets=tuple(Span(*span) for span in asked)))
    assert [[m.start, m.end] for m in mentions] == asked


def test_confidences_are_probabilities_best_first(tagger):
    mentions = tagger.tag(TEXTS[0])
    assert {"sat", "bank", "river"} <= {mention.text for mention in mentions}
    for mention in mentions:
        confidences = [candidate.confidence for candidate in mention.candidates]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 < mention.confidence <= 1 and sum(confidences) <= 1.001
        if mention.sense:
            assert mention.candidates[0] == (mention.sense, mention.confidence)
            assert (mention.lemma, mention.pos) == (mention.sense.lemma, mention.sense.pos)


def test_a_result_depends_on_no_neighbour_and_no_thread(tagger):
    alone = [tagger.tag(text) for text in TEXTS]
    assert list(tagger.pipe(TEXTS)) == alone
    assert list(Tagger(tagger.method, threads=3).pipe(TEXTS[::-1])) == alone[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(tagger.tag, TEXTS)) == alone


@pytest.mark.parametrize("glossary", [None, Glossary([Entry("bank", "shore", "a river's edge")])])
@pytest.mark.parametrize("name", BATCHING)
def test_a_batch_gives_what_its_texts_give_alone(tagger_for, name, glossary):
    tagger = Tagger(tagger_for(name).method, glossary, threads=2, explain=True)
    assert batch_tokens(tagger.method)
    asked = Document("", "They looked it up at the bank.", targets=(Span(25, 29), Span(5, 11)))

    @settings(max_examples=20)
    @given(st.lists(texts | st.sampled_from([*TEXTS, asked, "bank"]), max_size=12))
    def check(documents):
        assert list(tagger.pipe(documents)) == list(map(tagger.tag, documents))

    check()


@pytest.mark.parametrize("threads", [1, 2])
def test_the_documents_before_a_faulty_one_are_answered(threads):
    results = Tagger("first-sense", threads=threads).pipe([*["A river."] * 5, None])
    assert [len(next(results)) for _ in range(5)] == [1] * 5
    with pytest.raises(InputError, match="must be a string"):
        next(results)


def test_pipe_reads_only_a_little_ahead(first_sense):
    endless = (f"River {number}." for number in count())
    assert len(list(islice(first_sense.pipe(endless), 3000))) == 3000
    assert int(next(endless)[6:-1]) < 50_000


def test_a_document_may_be_left_unread(first_sense):
    documents = [Document("long", "A river. " * 2000), Document("short", "A lake.")]
    results = first_sense.stream(documents)
    assert next(next(results)[1]).text == "river"
    assert [(d.id, [m.text for m in mentions]) for d, mentions in results] == [("short", ["lake"])]


def test_a_mention_is_a_plain_record(first_sense):
    (mention,) = first_sense.tag("banks")
    assert isinstance(mention.candidates, tuple) and len(mention.candidates) == 5
    assert replace(mention) == mention and replace(mention).to_dict() == mention.to_dict()
    fewer = replace(mention, candidates=mention.candidates[1:3])
    assert (
        fewer != mention and fewer.to_dict()["candidates"] == mention.to_dict()["candidates"][1:3]
    )


def test_a_given_lemma_and_pos_are_kept(tagger):
    mention = tagger.choose("The leaves fall.", 4, 10, lemma="leave", pos="verb")
    assert {(c.sense.lemma, c.sense.pos) for c in mention.candidates} == {("leave", "verb")}


def test_function_words_and_unknown_words_get_no_sense(tagger):
    assert not any(mention.sense for mention in tagger.tag("I and they, or us, with qzxv."))


def test_another_language_gets_no_senses(tagger):
    with pytest.warns(UserWarning, match="not in English"):
        assert tagger.tag("Le pain est sur la table et le chat dort dans le coin.") == []


@given(texts)
def test_passages_hold_every_letter_once(text):
    spans = [span for p in passages(text, 8) for span in zip(p.starts, p.ends, strict=True)]
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("The geese flew south.", "geese", "goose"),
        ("THE GEESE FLEW SOUTH.", "FLEW", "fly"),
        ("The “dog’s” bowl is empty.", "dog", "dog"),
        ("He is a well-known writer.", "known", "well-known"),
        ("The oak drops its leaves in autumn.", "leaves", "leaf"),
        ("The train leaves at noon.", "leaves", "leave"),
        ("The meeting took place on Monday.", "place", "take_place"),
        ("She looked the word up.", "looked", "look_up"),
        ("We flew to Paris.", "Paris", "paris"),
        ("The speaker quoted Abraham Lincoln.", "Lincoln", "abraham_lincoln"),
        ("The probe was built for NASA last year.", "NASA", "nasa"),
        ("We lent the ladder to Jack last week.", "Jack", None),
        ("Prices may rise next year.", "may", None),
    ],
)
def test_the_context_chooses_the_lemma(base, text, word, lemma):
    sense = sense_at(base, text, word)
    assert (sense and sense.lemma) == lemma


def test_each_occurrence_gets_its_own_answer():
    text = "The bank approved my loan and raised its interest rate. We fished from the river bank."
    first, second = (m.sense.synset for m in polyseme.tag(text) if m.text == "bank")
    assert (first, second) == ("depository_financial_institution.n.01", "bank.n.01")


def test_most_user_cases_are_right(base):
    lines = (Path(__file__).parent / "data" / "user-cases.jsonl").read_text().splitlines()
    wrong = []
    for case in map(json.loads, lines):
        mentions = base.tag(case["text"])
        sense = next((m.sense for m in mentions if m.start <= case["start"] < m.end), None)
        if (sense and sense.key) not in (case["expected"] or [None]):
            wrong.append((case["text"], sense))
    assert len(lines) - len(wrong) >= 29, wrong


def test_mentions_display_in_a_notebook(first_sense):
    mentions = first_sense.tag("A <b>river")
    assert repr(mentions[0]) == "<Mention 'river' 5:10 river.n.01 100%>"
    assert 'A &lt;b&gt;<mark class="noun" title="river.n.01: a large' in mentions._repr_html_()


@pytest.mark.parametrize("span", [Span(-1, 2), Span(2, 2), Span(0, 99), Span(0, 4, pos="n")])
def test_a_bad_target_is_refused(span):
    with pytest.raises(InputError, match="target"):
        Document("", "bank", targets=(span,))


@pytest.mark.parametrize("damage", ["missing", "cut", "flipped"])
@pytest.mark.parametrize("name", ["model.json", "encoder.onnx", "senses.npy", "tokenizer.json"])
def test_a_damaged_model_is_refused(tmp_path, name, damage):
    path = shutil.copytree(SHIPPED / "base", tmp_path / "model") / name
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content[:50] if damage == "cut" else content)
    if damage == "missing":
        path.unlink()
    with pytest.raises(ModelError, match=f"{name}.*missing or damaged"):
        Tagger(path.parent)
    shutil.rmtree(path.parent)


@pytest.mark.parametrize("word", ["table", "light", "plant", "run"])
def test_a_lone_word_gets_its_commonest_sense(base, first_sense, word):
    assert base.tag(word)[0].sense == first_sense.tag(word)[0].sense


def test_a_fragment_is_read_by_both_context_and_frequency(base):
    assert sense_at(base, "a river bank", "bank").synset == "bank.n.01"
    assert sense_at(base, "a wireless mouse", "mouse").synset == "mouse.n.04"


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("I was struck by the way he spoke.", "way", "way"),
        ("At any rate you should leave now.", "rate", "at_any_rate"),
        ("It was late. She looked the word up, put her coat on and left.", "looked", "look_up"),
        ("She looked up the hill.", "looked", "look"),
    ],
)
def test_context_decides_whether_words_are_a_multiword(base, text, word, lemma):
    assert sense_at(base, text, word).lemma == lemma


def test_a_noun_with_a_clause_is_no_part_of_an_adverb(base):
    mentions = base.tag("You may run at any rate you choose.")
    assert [m.lemma for m in mentions if "rate" in m.text] == ["rate"]


def test_a_split_verb_is_not_taken_for_a_new_meaning(base):
    text = "It was late. She looked the word up, put her coat on and left."
    assert sense_at(base, text, "looked").synset == "consult.v.02"


def test_overlapping_runs_leave_numpy_and_python_their_settings():
    from threadpoolctl import threadpool_info, threadpool_limits

    tagger = Tagger("first-sense", threads=2)
    with threadpool_limits(2):
        before = threadpool_info(), gc.get_threshold(), sys.getswitchinterval()
        first, second = (tagger.pipe(["A river."] * 20) for _ in range(2))
        for results in first, second:
            next(results), next(results)
        assert len(list(first)) == len(list(second)) == 18
        assert (threadpool_info(), gc.get_threshold(), sys.getswitchinterval()) == before
