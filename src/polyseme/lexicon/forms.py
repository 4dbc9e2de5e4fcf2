"""From an inflected form to every base form that it may have."""

from polyseme.lexicon.sense import Inventory, Sense
from polyseme.text.documents import Pos
from polyseme.text.tokens import spelling

_PLURALS = [("s", ""), ("ies", "y"), ("oes", "o")]
_PLURALS += [(sibilant + "es", sibilant) for sibilant in ("s", "x", "z", "ch", "sh")]
_ENDINGS: dict[Pos, list[tuple[str, str]]] = {
    "noun": [*_PLURALS, ("men", "man")],
    "verb": [*_PLURALS, ("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")],
    "adv": [("er", ""), ("est", "")],
}
_RULES = [(ending, base, pos) for pos, rules in _ENDINGS.items() for ending, base in rules]
_RULES_BY_LETTER = {
    ending[-1]: [rule for rule in _RULES if rule[0][-1] == ending[-1]] for ending, _, _ in _RULES
}
_ANY_ENDING = tuple({ending for ending, _, _ in _RULES})


def base_forms(inventory: Inventory, word: str) -> list[tuple[str, Pos | None]]:
    """The folded `word` itself, in any part of speech, then what it may be an inflection of."""
    forms: list[tuple[str, Pos | None]] = [(word, None), *inventory.irregular(word)]
    if word.endswith(_ANY_ENDING) and not word.endswith("ss"):
        # WordNet lists a word as its own exception to stop a rule: "bed" is no form of "be".
        stopped = {pos for base, pos in forms if base == word}
        for ending, replacement, pos in _RULES_BY_LETTER[word[-1]]:
            if word.endswith(ending) and pos not in stopped:
                base = word[: -len(ending)] + replacement
                if len(base) > 1:
                    forms.append((base, pos))
                if len(base) > 3 and pos == "verb" and not replacement and base[-1] == base[-2]:
                    forms.append((base[:-1], pos))
    return forms


def senses_of(inventory: Inventory, forms: list[tuple[str, Pos | None]]) -> list[Sense]:
    """The senses of these base forms, each once."""
    senses = {
        (sense.key, sense.synset): sense
        for base, pos in forms
        for sense in inventory.entries(base)
        if pos is None or sense.pos == pos or pos in sense.open_pos
    }
    return list(senses.values())


def look_up(inventory: Inventory, phrase: str, pos: Pos | None = None) -> list[Sense]:
    """Every sense that a word or phrase may have as it is written, inflected or not.

    >>> from polyseme import wordnet
    >>> sorted({(sense.lemma, sense.pos) for sense in look_up(wordnet(), "dove")})
    [('dive', 'verb'), ('dove', 'noun')]
    """
    words = spelling(phrase).split()
    forms = base_forms(inventory, " ".join(words))
    if len(words) > 1:
        for at in (0, len(words) - 1):
            forms += [
                (" ".join([*words[:at], base, *words[at + 1 :]]), base_pos)
                for base, base_pos in base_forms(inventory, words[at])
            ]
    senses = senses_of(inventory, forms) or senses_of(
        inventory, base_forms(inventory, "".join(words))
    )
    return [sense for sense in senses if pos is None or sense.pos == pos or sense.open_pos]
