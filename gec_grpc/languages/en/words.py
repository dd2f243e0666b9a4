"""The closed classes of words, in lower case."""

import re


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = listed("a an the")
DETERMINERS = ARTICLES | listed(
    """this that these those my your his her its our their whose some any no each every either
    neither another other many much few several all both such"""
)
PREPOSITIONS = listed(
    """about above across after against along among around as at before behind below beside between
    beyond by despite during for from in inside into near of off on onto outside over per since
    through throughout to toward towards under until upon with within without"""
)
SUBJECTS = listed("i you he she it we they who which")
OBJECTS = listed("me you him her it us them")
PRONOUNS = SUBJECTS | OBJECTS | listed("whom what there mine yours hers ours theirs")
MODALS = listed(
    """can could may might must shall should will would cannot can't couldn't won't wouldn't
    shouldn't"""
)
BE = listed("be am is are was were been being isn't aren't wasn't weren't")
HAVE = listed("have has had having haven't hasn't hadn't")
DO = listed("do does did don't doesn't didn't")
AUXILIARIES = MODALS | BE | HAVE | DO
# Those that stand between an auxiliary and its verb.
ADVERBS = listed(
    """also always never often usually sometimes still already just only really probably even ever
    definitely actually not"""
)
CONJUNCTIONS = listed("and or but nor so because although though if unless whether while than")
NUMERALS = listed("two three four five six seven eight nine ten twelve twenty hundred thousand")
# Nouns that are counted in many other languages, and in no sense in this one.
UNCOUNTABLE = listed(
    """advice baggage cutlery equipment feedback footage furniture garbage hardware homework
    housework information knowledge luggage machinery scenery software underwear"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | AUXILIARIES | CONJUNCTIONS | {"not"}

_VOWEL_SOUND = re.compile(
    r"hour|heir|hono|honest|8|1[18](?:,\d{3})*(?![\d,])|[aefhilmnorsx](?:-|$)"
    r"|(?!eu|ew|one\b|ones\b|once|onetime|oui|u-|u[bfgkrstv][aeiou]|ukr|uni(?![dmn])|unid(?!e)"
    r"|unimo|unan(?:im))[aeiou]"
)


def article_for(word: str) -> str:
    """The indefinite article, by the sound that a lower-case word starts with."""
    return "an" if word != "u" and _VOWEL_SOUND.match(word) else "a"
