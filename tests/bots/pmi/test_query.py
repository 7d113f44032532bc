import pytest

from bots.pmi.query import And, Near, Or, Phrase, QueryError, parse


def test_near_binds_tighter_than_and_which_binds_tighter_than_or():
    a, b, c, d, e = (Phrase((letter,)) for letter in "abcde")
    assert parse("a NEAR b AND c AND NOT d OR e") == Or((And((Near((a,), (b,)), c), (d,)), e))


def test_punctuation_parts_words_as_it_does_in_documents():
    assert parse("child's well-worn") == Phrase(("child", "s", "well", "worn"))


@pytest.mark.parametrize(
    ("query", "column", "cause"),
    [
        ("", 1, "a word is missing at the end"),
        ("cat AND", 8, "a word is missing at the end"),
        ("cat AND OR dog", 9, "a word is missing before OR"),
        ("cat AND (dog", 9, "never closed"),
        ("cat) AND dog", 4, "closes nothing"),
        ('cat AND "dog', 9, "never closed"),
        ('cat ""', 5, "no word between"),
        ("NOT cat", 1, "NOT must follow AND"),
        ("cat NOT dog", 5, "NOT must follow AND"),
        ("cat (dog)", 5, "put AND, OR or NEAR before"),
        ("dog ca*", 7, "three letters"),
        ("(a AND b) NEAR c", 11, "each side of NEAR"),
        ("a NEAR b NEAR c", 10, "each side of NEAR"),
        ("(" * 500 + "a", 31, "nest"),
        ("a " * 5000, 2001, "characters long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_query_says_where_and_why(query, column, cause):
    with pytest.raises(QueryError, match=f"at character {column}: .*{cause}"):
        parse(query)
