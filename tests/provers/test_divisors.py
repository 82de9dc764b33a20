import random

from verify.kernel.signs.polynomials import WIDTH
from verify.provers.signs.local import _Divisors


def packed(powers):
    return sum(power << position * WIDTH for position, power in enumerate(powers))


def test_every_divisor_is_found_in_order():
    source = random.Random(0)
    drawn = [tuple(source.choice((0, 0, 1, 2, 3)) for _ in range(5)) for _ in range(300)]
    offered = list(dict.fromkeys([*drawn[:200], (0,) * 5]))
    divisors = _Divisors(map(packed, offered))
    for multiple in drawn:
        expected = [packed(own) for own in offered if all(a <= b for a, b in zip(own, multiple))]
        assert divisors.of(packed(multiple)) == expected
