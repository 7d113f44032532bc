import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.pmi import cooccurrence, vectors
from bots.pmi.index import Index
from bots.pmi.numbering import number_words
from bots.pmi.sightings import meaning_in_use
from tests.bots.pmi.corpora import index_of, world


@given(st.lists(st.text("abAé9 _-—\n\x01", max_size=30), max_size=5))
def test_numbering_loses_no_word_and_no_boundary(documents):
    text, spellings = number_words(documents)
    expected = ["\x01"]
    for document in documents:
        expected += [*re.findall(r"[^\W_]+", document.lower()), "\x01"]
    assert [spellings[n].decode() for n in text] == expected


def test_pmi_is_what_its_definition_gives():
    random = np.random.default_rng(0)
    documents = [random.integers(0, 30, size) for size in (5, 40, 1, 25)]
    text = np.concatenate([[-1], *(np.append(words, -1) for words in documents)]).astype(np.int32)
    counts, columns = np.bincount(text[text >= 0], minlength=30), 20
    weights = Counter()
    for words in documents:
        for i, word in enumerate(words):
            for j, other in enumerate(words):
                if 1 <= abs(i - j) <= 10 and other < columns:
                    weights[word, other] += 1 / abs(i - j)
    expected = np.zeros((30, columns))
    for (word, other), weight in weights.items():
        total = sum(each for (row, _), each in weights.items() if row == word)
        pmi = math.log(weight / total / (counts[other] / counts[:columns].sum()))
        expected[word, other] = pmi * weight / (weight + 0.5)
    expected[expected <= 0.2] = 0
    assert expected.any()
    actual = cooccurrence.positive_pmi(text, counts, 30, columns).toarray()
    assert actual == pytest.approx(expected, abs=1e-5)


def test_words_that_keep_the_same_company_are_close_though_they_never_meet(world_index):
    of = world_index.vectors.of
    assert world_index.hits("quick AND rapid") == 0
    assert of("quick") @ of("rapid") > 0.6 > 0.2 > of("quick") @ of("drowsy")


def test_a_form_that_the_corpus_lacks_is_found_by_its_stem(world_index):
    assert world_index.vectors.row("shovels") == world_index.vectors.row("shovel") is not None


def test_an_unknown_word_borrows_only_from_its_root(world_index):
    found = world_index.vectors
    assert found.with_relatives("violinist") @ found.of("cello") > 0.6
    assert found.with_relatives("violop") is None


def test_an_index_still_finds_its_words_under_a_stemmer_that_stems_otherwise(
    world_index, monkeypatch
):
    monkeypatch.setattr(
        vectors, "stems_of", lambda words: [w.removesuffix("s") + "!" for w in words]
    )
    found = Index(world_index.folder).vectors
    assert found.row("peaches") == world_index.vectors.row("peaches")
    assert found.row("shovels") == world_index.vectors.row("shovel")


def test_the_same_documents_give_the_same_vectors(world_index, tmp_path):
    again = index_of(tmp_path, world()).vectors
    assert again.words == world_index.vectors.words
    assert np.array_equal(again.at(range(100)), world_index.vectors.at(range(100)))


def test_two_forms_of_one_stem_are_told_apart_by_where_they_are_seen(tmp_path):
    uses = ["the jams delicious sweet tasty"] * 9 + ["the jammed runner race track"] * 9
    index = index_of(tmp_path, world() + uses)
    race = index.vectors.of("race")
    assert index.vectors.row("jams") == index.vectors.row("jammed")
    assert meaning_in_use(index, "jammed") @ race > meaning_in_use(index, "jams") @ race + 0.2
