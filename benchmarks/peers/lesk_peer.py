"""Runs in a peer's own venv: lesk_peer.py PEER SENTENCES.jsonl [FUNCTION TIMES.json].

Each line has a sentence's `text` and, perhaps, `targets` as [start, end, lemma, pos letter].
For each, a line is written with [start, end, synset id or null] for every answer.
FUNCTION names the peer's Lesk function that answers targets. TIMES then gets the CPU seconds of
starting, of answering, and of answering again.
"""

import json
import re
import sys
import time
from pathlib import Path

WORD = re.compile(r"\w+(?:['-]\w+)*")
LETTERS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


def name(synset):
    return synset and f"{synset.offset()}-{synset.pos()}"


def with_pos(lesk, words, word, pos):
    """To NLTK's `lesk`, satellite adjectives are another part of speech."""
    return name(lesk(words, word, pos) or (pos == "a" and lesk(words, word, "s")) or None)


def nltk_peer(function="lesk"):
    from nltk import wsd
    from nltk.corpus import stopwords

    lesk = getattr(wsd, function)
    stopped = set(stopwords.words("english"))

    def choose(text, lemma, pos):
        return with_pos(lesk, WORD.findall(text), lemma, pos)

    def tag(text):
        words = WORD.findall(text)
        return [
            (word, None if word.lower() in stopped else name(lesk(words, word))) for word in words
        ]

    return choose, tag


def tagged_nltk_peer():
    """NLTK's own tokeniser and part-of-speech tagger, and then `lesk` for each content word."""
    from nltk import PerceptronTagger, word_tokenize
    from nltk.wsd import lesk

    tagger = PerceptronTagger()  # `pos_tag` would look for its files on every call

    def sense(words, word, pos):
        return pos and with_pos(lesk, words, word, pos)

    def choose(text, lemma, pos):
        return sense(word_tokenize(text, preserve_line=True), lemma, pos)

    def tag(text):
        words = word_tokenize(text, preserve_line=True)
        return [(w, sense(words, w, LETTERS.get(tag[:2]))) for w, tag in tagger.tag(words)]

    return choose, tag


def pywsd_peer(function="simple_lesk"):
    from pywsd import disambiguate, lesk

    def choose(text, lemma, pos):
        if function == "original_lesk":  # takes no part of speech
            return name(lesk.original_lesk(text, lemma))
        return name(getattr(lesk, function)(text, lemma, pos))

    def tag(text):
        return [(word, name(synset)) for word, synset in disambiguate(text)]

    return choose, tag


PEERS = {"nltk": nltk_peer, "nltk-tagged": tagged_nltk_peer, "pywsd": pywsd_peer}


def placed(text, tagged):
    done = 0
    for word, synset in tagged:
        start = text.find(word, done)
        if start >= 0:
            done = start + len(word)
            if synset:
                yield start, done, synset


def attempt(call, *arguments):
    """A crash on one sentence is a missing answer, and not the end of the run."""
    try:
        return call(*arguments)
    except (KeyError, IndexError, ValueError, TypeError, AttributeError):
        return None


def answer_lines(path, choose, tag):
    with Path(path).open(encoding="utf-8") as lines:
        for sentence in map(json.loads, lines):
            text = sentence["text"]
            if "targets" in sentence:
                answers = [
                    (a, b, attempt(choose, text, *asked)) for a, b, *asked in sentence["targets"]
                ]
            else:
                answers = list(placed(text, attempt(tag, text) or []))
            yield json.dumps(answers) + "\n"


def main(peer, path, function=None, times=None):
    choose, tag = PEERS[peer](function) if function else PEERS[peer]()
    if not times:
        sys.stdout.writelines(answer_lines(path, choose, tag))
        return
    choose("a river bank", "bank", "n")  # WordNet loads on first use
    seconds = [time.process_time()]
    for _ in range(2):
        lines = list(answer_lines(path, choose, tag))
        seconds.append(time.process_time() - sum(seconds))
    Path(times).write_text(json.dumps(seconds))
    sys.stdout.writelines(lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
