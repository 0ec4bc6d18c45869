import itertools

import pytest

from memhooks.search import vocabulary
from memhooks.search.stemmer import stem
from memhooks.search.terms import terms_of


@pytest.mark.parametrize(
    "family",
    [
        "cache caches cached caching",
        "retry retries retried retrying",
        "deploy deploys deployed deployment",
        "migrate migration migrations migrating",
        "connect connection connected",
        "stop stopped stopping",
        "add added adding",
        "use used using uses",
        "normalise normalize normalisation normalization",
        "status statuses",
        "api apis APIs",
    ],
)
def test_forms_of_a_word_share_a_term(family):
    assert len(set(terms_of(family).split())) == 1


def test_a_compound_gives_its_whole_and_its_parts():
    assert terms_of("HTTPProxy") == terms_of("http_proxy") == "httpproxi http proxi"


def test_every_listed_word_is_recognised_by_its_stem():
    assert [w for w in vocabulary._EVERYDAY.split() if not vocabulary.is_everyday(stem(w))] == []
    words = vocabulary._ALIKE.replace("|", " ").split()
    assert [word for word in words if not vocabulary.alike(terms_of(word))] == []


def test_every_short_word_has_a_stem_that_can_be_looked_up():
    for length in range(1, 5):
        for letters in itertools.product("adegilnsuy", repeat=length):
            term = stem("".join(letters))
            assert term not in vocabulary.alike(term)
            assert vocabulary.is_everyday(term) in (True, False)
