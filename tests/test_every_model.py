"""Each feature that reads the encoder's vectors, with each shipped model."""

import json
import shutil

import pytest
from search_fixtures import EXAMPLES, NOTES

import polyseme
from polyseme import Index, Tagger
from polyseme.lexicon.glossary import Entry, Glossary
from polyseme.methods.neural.manifest import write_manifest
from polyseme.tagging.models import SHIPPED
from polyseme.tagging.training import train

GLOSSARY = """word,sense,definition,example
java,island,the Indonesian island on which Jakarta lies,The volcanoes of Java rise over rice fields.
java,language,a programming language for writing software,She writes Java code for the server.
cloud,computing,servers and data storage rented over the internet,
"""
CRANES = """word,sense,example
crane,bird,The crane flew over the marsh to its nest.
crane,bird,Cranes migrate south with the geese each autumn.
crane,bird,A grey crane caught a frog in its beak.
crane,machine,A crane lifted the steel beams onto the tower.
crane,machine,The port bought two cranes to unload containers.
crane,machine,A tall crane collapsed on the building site.
"""
BANKS = [note for note in NOTES if "bank" in note["text"]]
BY_TOPIC = {frozenset(note["id"] for note in notes) for notes in (BANKS[:5], BANKS[5:])}

pytestmark = pytest.mark.filterwarnings("ignore:too little data")


@pytest.fixture(scope="module", params=["fast", "base", "large"])
def model(request, tagger_for):
    tagger_for(request.param)  # skips if it cannot be downloaded
    return request.param


def keys(tagger, text):
    return {mention.text: mention.sense and mention.sense.key for mention in tagger.tag(text)}


def keys_by_command(run, text, *options):
    (record,) = run("tag", "--text", text, "--format", "jsonl", *options).records
    return {mention["text"]: mention["sense"] for mention in record["mentions"]}


def test_a_name_gets_no_sense(model, tagger_for):
    found = keys(tagger_for(model), "Yesterday Mr. Baker told the committee about the river.")
    assert found["Baker"] is None and found["river"] == "river%1:17:00::"


def test_a_glossary_gives_its_senses_and_none_for_another_meaning(model, tagger_for, run, write):
    tagger = Tagger(tagger_for(model).method, write("terms.csv", GLOSSARY))
    for text, word, sense in [
        ("Our ship sailed from Sumatra to Java.", "Java", "island"),
        ("The web application is written in Java and Python.", "Java", "language"),
        ("We moved our database and its backups to the cloud.", "cloud", "computing"),
        ("A dark cloud hid the sun, and it began to rain.", "cloud", None),
    ]:
        assert keys(tagger, text)[word] == sense
    assert keys_by_command(run, text, "-m", model, "-g", "terms.csv") == keys(tagger, text)


def test_it_can_be_trained(model, run, write):
    assert (
        run("train", write("c.csv", CRANES), "-o", "cranes", "-m", model, "--folds", 0).status == 0
    )
    tagger = Tagger("cranes")
    assert keys(tagger, "A crane waded among the herons and ducks.")["crane"] == "bird"
    assert keys(tagger, "The builders hired a crane to hoist concrete.")["crane"] == "machine"


def test_it_finds_a_words_senses(model, run):
    asked = "induce", "bank", EXAMPLES / "notes.jsonl", "-m", model, "--format", "jsonl"
    groups = {}
    for record in run(*asked).records:
        for mention in record["mentions"]:
            groups.setdefault(mention["sense"], set()).add(record["id"])
    assert set(map(frozenset, groups.values())) == BY_TOPIC
    glossary = polyseme.induce("bank", [note["text"] for note in BANKS], model=model)
    assert {entry.sense for entry in glossary} == set(groups)


def test_its_index_searches_by_meaning(model, run, write):
    write("banks.jsonl", "".join(json.dumps(note) + "\n" for note in BANKS))
    assert run("index", "idx", "banks.jsonl", "-m", model).status == 0
    index = Index("idx")
    assert {frozenset(meaning.documents) for meaning in index.meanings("bank")} == BY_TOPIC
    assert index.search("a bank beside a lake")[0].metadata["topic"] != "money"
    hits = run("search", "idx", "a bank that pays cash", "--format", "jsonl").records
    assert hits[0]["id"] in {note["id"] for note in BANKS if note["topic"] == "money"}


def test_a_models_own_settings_count_also_in_its_copies(folder, write):
    tuned = shutil.copytree(SHIPPED / "fast", folder / "tuned")
    sections = {
        "glossary": {"even": 1000},
        "induce": {"bias": 1000},
        "meanings": {"bias": 1000},
        "hybrid": {"passage": 1000},
    }
    write(tuned / "settings.json", json.dumps(sections))
    write_manifest(tuned)
    train(write("c.csv", CRANES), "trained", model=tuned, folds=0)
    shutil.rmtree(tuned)

    tagger = Tagger("trained", Glossary([Entry("river", "stream", "a large stream of water")]))
    assert keys(tagger, "Fish swim in the river.")["river"] is None
    assert len(polyseme.induce("bank", [n["text"] for n in BANKS], model="trained").entries) == 1
    index = Index("idx", "trained")
    index.add(BANKS)
    assert len(index.meanings("bank")) == 1
    assert index.search("the bank of a river")[0].score > 100
