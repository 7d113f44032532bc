from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contest.schedule.seating import Cast, any_two, one_at_a_time, one_of_each
from contest.schedule.squares import orthogonal_array

sizes = st.integers(1, 9)
casts = st.builds(Cast, sizes, sizes, sizes, st.integers(0, 2**31), st.booleans())


def spread(tally, everyone):
    counts = [tally[one] for one in everyone]
    return max(counts) - min(counts)


@pytest.mark.parametrize("seat", [one_of_each, one_at_a_time, any_two])
@settings(max_examples=40)
@given(cast=casts)
def test_nobody_is_in_two_places_and_no_round_is_empty(seat, cast):
    tables = seat(cast)
    shareable = range(cast.programs if cast.multi_seat and seat is one_of_each else 0)
    players = [(t.round, player) for t in tables for player in t.players if player not in shareable]
    assert len(set(players)) == len(players)
    assert len({(t.round, t.judge) for t in tables}) == len(tables)
    assert {t.round for t in tables} == set(range(tables[-1].round + 1))


@pytest.mark.parametrize("seat", [one_of_each, one_at_a_time, any_two])
def test_the_seed_decides_the_schedule(seat):
    assert seat(Cast(5, 3, 4, seed=1)) == seat(Cast(5, 3, 4, seed=1)) != seat(Cast(5, 3, 4, seed=2))


@settings(max_examples=60)
@given(casts)
def test_every_judge_meets_every_program_once_and_humans_are_spread_evenly(cast):
    tables = one_of_each(cast)
    judges, humans = range(cast.judges), range(cast.programs, cast.players)
    met = sorted((t.judge, t.players[0]) for t in tables)
    assert met == list(product(judges, range(cast.programs)))
    assert spread(Counter(t.players[1] for t in tables), humans) <= 1
    assert spread(Counter((t.judge, t.players[1]) for t in tables), product(judges, humans)) <= 1


@pytest.mark.parametrize("size", [1, 3, 4, 5, 7, 8, 10, 12])
def test_with_equal_numbers_everyone_meets_everyone_once(size):
    rows = [(t.round, t.judge, *t.players) for t in one_of_each(Cast(size, size, size, seed=5))]
    for one, other in combinations(range(4), 2):
        assert len({(row[one], row[other]) for row in rows}) == len(rows) == size**2


@pytest.mark.parametrize("size", [16, 22, 24, 32, 34, 100])
def test_larger_squares_are_orthogonal_too(size):
    rows = orthogonal_array(size)
    for one, other in combinations(range(4), 2):
        assert {(row[one], row[other]) for row in rows} == set(product(range(size), repeat=2))


@pytest.mark.parametrize("numbers", [(4, 3, 3), (6, 6, 6), (5, 4, 4)])
def test_no_program_is_tied_to_one_human(numbers):
    tables = one_of_each(Cast(*numbers, seed=1))
    assert len({t.players for t in tables}) >= 0.65 * numbers[1] * numbers[2]


def test_a_class_meets_one_built_in_program_in_a_single_round():
    assert {t.round for t in one_of_each(Cast(12, 1, 12, seed=1, multi_seat=True))} == {0}


@pytest.mark.parametrize(("seat", "panes"), [(one_at_a_time, 1), (any_two, 2)])
@given(cast=casts)
def test_every_judge_meets_every_player(seat, panes, cast):
    met = [(t.judge, player) for t in seat(cast) for player in t.players]
    assert set(met) == set(product(range(cast.judges), range(cast.players)))
    assert len(met) == cast.judges * (cast.players + cast.players % panes)


def test_any_two_brings_every_mix():
    tables = [table for seed in range(9) for table in any_two(Cast(2, 2, 2, seed))]
    assert {sum(player < 2 for player in table.players) for table in tables} == {0, 1, 2}
