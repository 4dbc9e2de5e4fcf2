"""Telling English from other languages, where "pain" is bread and "Gift" is poison."""

from collections.abc import Sequence

from polyseme.lexicon.function_words import FUNCTION_WORDS, USUALLY_FUNCTION_WORDS

_ALSO_FOREIGN = frozenset("a an i in no me on was so as do am he her will of is we 's".split())
_ENGLISH = (FUNCTION_WORDS | USUALLY_FUNCTION_WORDS) - _ALSO_FOREIGN
# The commonest function words of the larger languages in the Latin alphabet.
FOREIGN_WORDS = frozenset(
    "le la les un une des du de et est dans que qui pas sur avec je il elle nous vous sont ne au "
    "aux cette mais der das den dem ein eine einen und ist nicht ich sie mit auf zu von im sich "
    "auch es wir fur sind el los las una del en y por para con se su muy pero lo gli di che "
    "della sono una nel uma os nao da em het een niet zijn ik och att det som ar jest "
    "nie sie".split()
)


def is_foreign(words: Sequence[str], unknown: int) -> bool:
    """Whether a sentence's folded words are in another language. `unknown` counts those in
    lower case that the lexicon lacks."""
    foreign = len(FOREIGN_WORDS.intersection(words))
    if foreign + unknown < 2:
        return False
    english = len(_ENGLISH.intersection(words))
    total = sum(map(str.isalpha, words))
    if foreign:
        return foreign > 2 * english and 3 * foreign + 2 * unknown > total
    return not english and total >= 4 and unknown > 0.6 * total
