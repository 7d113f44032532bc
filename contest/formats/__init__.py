"""The forms of the test, one file each."""

from contest.formats import (
    loebner,
    loebner_1991,
    no_assumptions,
    three_party,
    unsuspecting,
    viva_voce,
)

FORMATS = {
    module.FORMAT.key: module.FORMAT
    for module in (loebner, loebner_1991, three_party, viva_voce, unsuspecting, no_assumptions)
}
