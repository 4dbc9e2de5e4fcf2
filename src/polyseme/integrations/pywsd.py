"""pywsd's functions, answered by the default model. Options that only tune Lesk's word overlap
are taken and have no effect."""

from collections.abc import Callable, Iterable
from typing import Any

from polyseme.corpora.detokenize import TextBuilder
from polyseme.extras import needs_extra
from polyseme.integrations.synsets import Synset, ranked, synset_of, synsets_of, with_pos
from polyseme.lexicon.function_words import FUNCTION_WORDS, PARTICLES
from polyseme.lexicon.wordnet import wordnet
from polyseme.tagging.mention import Mention
from polyseme.tagging.tagger import tag
from polyseme.text.passages import sentences

with needs_extra("nltk", "giving NLTK's synsets"):
    from nltk.tokenize import NLTKWordTokenizer

__all__ = ["adapted_lesk", "cosine_lesk", "disambiguate", "simple_lesk"]

_UNLISTED, _STOPPED = "#NOT_IN_WN#", "#STOPWORD/PUNCTUATION#"


def simple_lesk(
    context_sentence: str,
    ambiguous_word: str,
    pos: str | None = None,
    lemma: bool = True,
    stem: bool = False,
    hyperhypo: bool = True,
    stop: bool = True,
    context_is_lemmatized: bool = False,
    nbest: bool = False,
    keepscore: bool = False,
    normalizescore: bool = False,
    from_cache: bool = True,
) -> Any:
    """The word's synset, or None if it has none. `nbest` gives them all, best first, and
    `keepscore` gives each as (probability, synset)."""
    listed = synsets_of(ambiguous_word)
    if not listed:
        return None
    results = ranked(context_sentence, ambiguous_word, with_pos(listed, pos) or listed)
    answers = [tuple(result) if keepscore else result.synset for result in results]
    return answers if nbest else answers[0]


adapted_lesk = simple_lesk


def cosine_lesk(
    context_sentence: str,
    ambiguous_word: str,
    pos: str | None = None,
    lemma: bool = True,
    stem: bool = True,
    hyperhypo: bool = True,
    stop: bool = True,
    context_is_lemmatized: bool = False,
    nbest: bool = False,
    from_cache: bool = True,
) -> Any:
    """Like `simple_lesk`, but `nbest` gives (probability, synset) pairs."""
    return simple_lesk(context_sentence, ambiguous_word, pos, nbest=nbest, keepscore=nbest)


def word_tokenize(text: str) -> list[str]:
    """Treebank tokens, as pywsd's, without the need for NLTK's sentence model."""
    ends = [end for s in sentences(text) if text[(end := s.ends[-1]) : end + 1].isspace()]
    split = NLTKWordTokenizer().tokenize
    return [
        t for a, b in zip([0, *ends], [*ends, None], strict=True) for t in split(text[a:b].strip())
    ]


def disambiguate(
    sentence: str,
    algorithm: Callable[..., Any] = simple_lesk,
    context_is_lemmatized: bool = False,
    similarity_option: str = "path",
    keepLemmas: bool = False,
    prefersNone: bool = True,
    from_cache: bool = True,
    tokenizer: Callable[[str], Iterable[str]] = word_tokenize,
) -> list[tuple[Any, ...]]:
    """(word, synset) for each token or, with `keepLemmas`, (word, lemma, synset). Without
    `prefersNone`, a word that has no synset has pywsd's marker in place of None."""
    words, builder = list(tokenizer(sentence)), TextBuilder()
    places = list(map(builder.add, words))
    text = str(builder)
    starting = {
        at: (mention, end)
        for mention in tag(text)
        for start, end in mention.parts or ((mention.start, mention.end),)
        for at in range(start, end)
    }
    tagged = []
    for word, (start, end) in zip(words, places, strict=True):
        letters = [at for at in range(start, end) if text[at].isalnum()]
        mention, reach = starting.get(letters[0], (None, 0)) if letters else (None, 0)
        lemma, answer = _answer(word, mention if letters and reach > letters[-1] else None)
        if prefersNone and isinstance(answer, str):
            answer = None
        tagged.append((word, lemma, answer) if keepLemmas else (word, answer))
    return tagged


def _answer(word: str, mention: Mention | None) -> tuple[str, Synset | str]:
    word = word.lower()
    if mention and "_" in mention.lemma and (word in FUNCTION_WORDS or word in PARTICLES):
        return word, _STOPPED  # as in pywsd, the "up" of "look up" has no synset
    if mention and mention.sense:
        return mention.lemma, synset_of(mention.sense)
    is_listed = word in FUNCTION_WORDS or wordnet().entries(word) or wordnet().irregular(word)
    if mention or (any(map(str.isalnum, word)) and not is_listed and "'" not in word):
        return word, _UNLISTED
    return next((b for b, pos in wordnet().irregular(word) if pos == "verb"), word), _STOPPED
