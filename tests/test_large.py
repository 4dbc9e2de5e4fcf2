"""What is particular to `large`. test_tagger.py holds it to the contract of every model."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from polyseme import Index, Tagger

TEXT = "The idea of the raffle is to pay for a new roof. We sat on the bank of the river."


@pytest.fixture
def large(tagger_for):
    return tagger_for("large")


def answers(tagger):
    return [mention.to_dict() for mention in tagger.tag(TEXT)]


def offline(*arguments, **variables):
    command = [sys.executable, "-m", "polyseme", "tag", "--text", "A river.", *arguments]
    environment = os.environ | {"HF_HUB_OFFLINE": "1"} | {k: str(v) for k, v in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_it_reads_with_its_own_encoder(large, base):
    assert answers(large) != answers(base)
    assert large.choose(TEXT, 63, 67).sense.synset == "bank.n.01"


def test_later_runs_need_no_network(large, tmp_path):
    assert "river.n.01" in offline("--model", "large", HF_HUB_CACHE=tmp_path).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache on Linux")
def test_a_first_run_without_a_network_names_the_remedy(tmp_path):
    done = offline("--model", "large", XDG_CACHE_HOME=tmp_path, HF_HUB_CACHE=tmp_path)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "large:encoder=FOLDER" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache on Linux")
def test_a_named_folder_must_hold_the_very_encoder(large, tmp_path):
    from huggingface_hub import scan_cache_dir

    (tmp_path / "model.safetensors").write_bytes(b"another model")
    done = offline("--model", f"large:encoder={tmp_path}", XDG_CACHE_HOME=tmp_path)
    assert done.returncode == 1 and "another model's" in done.stderr

    repos = {repo.repo_id: repo for repo in scan_cache_dir().repos}
    if "FacebookAI/roberta-base" not in repos:
        pytest.skip("the hub's cache no longer holds roberta-base")
    right = next(iter(repos["FacebookAI/roberta-base"].revisions)).snapshot_path
    for _ in "first use", "after damage":
        done = offline("--model", f"large:encoder={right}", XDG_CACHE_HOME=tmp_path)
        assert "river.n.01" in done.stdout, done.stderr
        next(tmp_path.rglob("encoder.weights")).write_bytes(b"damaged")


def test_a_process_that_waits_for_another_says_so(large):
    command = [sys.executable, "-m", "polyseme", "tag", "--text", "A river.", "--model", "large"]
    with FileLock(large.method.folder.with_suffix(".lock")):
        waiting = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert b"waiting for another process" in waiting.stderr.readline()
    assert b"river.n.01" in waiting.communicate()[0]


def test_it_takes_a_glossary(large, write):
    write("terms.yaml", "java:\n  language: a programming language\n  island: an island\n")
    tagger = Tagger(large.method, glossary="terms.yaml")
    assert tagger.choose("We wrote the server in Java.", 23, 27).sense.key == "language"


def test_an_index_carries_it_whole(large, run, write):
    write("notes.jsonl", '{"id": "a", "text": "A muddy river."}\n{"id": "b", "text": "A loan."}\n')
    assert run("index", "notes.idx", "notes.jsonl", "--model", "large").status == 0
    assert Index("notes.idx").search("stream")[0].id == "a"
    (weights,) = Path("notes.idx").rglob("encoder.weights")
    assert answers(Tagger(weights.parents[1])) == answers(large)
