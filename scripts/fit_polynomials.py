#!/usr/bin/env python3
"""Fits the polynomials of src/cpu/elementary.h, and prints src/cpu/polynomials.h.

Each has the least worst error, once that is weighted by what it does to the function's result.
Decimal arithmetic makes the digits the same on every machine.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext

getcontext().prec = 50

Function = Callable[[Decimal], Decimal]

PI = Decimal("3.14159265358979323846264338327950288419716939937510")
HALF_LN2 = Decimal("0.3466")
POINTS = 400


@dataclass
class Fit:
    """A polynomial that stands for `target` between two ends."""

    name: str
    comment: str
    degree: int
    ends: tuple[Decimal, Decimal]
    target: Function
    weight: Function
    given: tuple[float, ...] = ()  # The lowest coefficients, if they must be exact.


def erf(x: Decimal) -> Decimal:
    """By its Taylor series."""
    total, term, n = Decimal(0), x, 0
    while abs(term) > Decimal("1e-40"):
        total += term / (2 * n + 1)
        n += 1
        term *= -x * x / n
    return 2 * total / PI.sqrt()


def normal_tail(x: Decimal) -> Decimal:
    """The share of a normal distribution that lies above x."""
    return (1 - erf(x / Decimal(2).sqrt())) / 2


def tanh_tail(x: Decimal) -> Decimal:
    """What GELU's tanh form has in its place."""
    return 1 / (1 + ((8 / PI).sqrt() * (x + Decimal("0.044715") * x**3)).exp())


def fourth_root_fit(name: str, comment: str, degree: int, end: str, tail: Function) -> Fit:
    """A polynomial whose fourth power has a small absolute error."""
    return Fit(
        name,
        comment,
        degree,
        (Decimal(0), Decimal(end)),
        lambda x: tail(x).sqrt().sqrt(),
        lambda x: 1 / ((tail(x) + Decimal("1e-7")).sqrt().sqrt() - tail(x).sqrt().sqrt()),
    )


FITS = [
    Fit(
        "exp",
        "e^x, for |x| <= ln(2) / 2.",
        5,
        (-HALF_LN2, HALF_LN2),
        lambda x: x.exp(),
        lambda x: (-x).exp(),
        given=(1,),
    ),
    Fit(
        "tanh",
        "(e^2x - 1 - 2x) / 2x^2, for |x| <= ln(2) / 4.",
        4,
        (-HALF_LN2 / 2, HALF_LN2 / 2),
        lambda x: ((2 * x).exp() - 1 - 2 * x) / (2 * x * x),
        abs,
    ),
    Fit(
        "log",
        "(log(1 + x) - x) / x^2, for |x| <= 1/3.",
        7,
        (Decimal(-1) / 3, Decimal(1) / 3),
        lambda x: ((1 + x).ln() - x) / (x * x),
        lambda x: abs(x * x / (1 + x).ln()),
    ),
    Fit(
        "erf",
        "erf(x) / x - 1 as a function of x^2, for |x| <= 1.",
        5,
        (Decimal(0), Decimal(1)),
        lambda x: erf(x.sqrt()) / x.sqrt() - 1,
        lambda x: x.sqrt() / erf(x.sqrt()),
    ),
    fourth_root_fit(
        "erf_tail",
        "The fourth root of 1 - erf(1 + x), for x >= 0.",
        7,
        "3",
        lambda x: 1 - erf(1 + x),
    ),
    fourth_root_fit("gelu", "The fourth root of -gelu(-x) / x, for x >= 0.", 8, "5.4", normal_tail),
    fourth_root_fit("gelu_tanh", "Likewise for the tanh form.", 11, "5.4", tanh_tail),
]


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Gauss-Jordan elimination. Each row ends with its right-hand side."""
    for i in range(len(rows)):
        pivot = max(range(i, len(rows)), key=lambda r: abs(rows[r][i]))
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for r, row in enumerate(rows):
            if r != i:
                rows[r] = [value - row[i] * other for value, other in zip(row, rows[i])]
    return [row[-1] for row in rows]


def minimax(basis: list[list[Decimal]], wanted: list[Decimal]) -> list[Decimal]:
    """Remez's exchange: the factors of the basis that come closest at the worst point."""
    count = len(basis[0]) + 1
    chosen = [(2 * i + 1) * len(wanted) // (2 * count) for i in range(count)]
    while True:
        rows = [[*basis[p], Decimal((-1) ** i), wanted[p]] for i, p in enumerate(chosen)]
        factors = solve(rows)[:-1]
        errors = [sum(b * f for b, f in zip(row, factors)) - w for row, w in zip(basis, wanted)]
        worst = max(range(len(errors)), key=lambda p: abs(errors[p]))
        if worst in chosen:
            return factors
        # The worst point comes in, and one goes so that the errors' signs still alternate.
        chosen = sorted([*chosen, worst])
        at = chosen.index(worst)
        alike = [i for i in (at - 1, at + 1) if 0 <= i <= count]
        alike = [i for i in alike if errors[chosen[i]] * errors[worst] > 0]
        del chosen[alike[0] if alike else count - at]


def to_f32(value: Decimal) -> float:
    """The nearest f32."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


def coefficients(fit: Fit) -> list[float]:
    """Rounds one at a time, lowest first, so that the rest make up for each rounding."""
    low, high = fit.ends
    points = [low + (high - low) * (2 * i + 1) / (2 * POINTS) for i in range(POINTS)]
    points += [end for end in fit.ends if end != 0]
    points.sort()
    weights = [fit.weight(x) for x in points]
    left = [fit.target(x) * w for x, w in zip(points, weights)]
    found: list[float] = []
    for power in range(fit.degree + 1):
        if power < len(fit.given):
            found.append(float(fit.given[power]))
        else:
            # Dividing by the sign of x^power keeps the errors alternating across zero.
            signs = [Decimal(1).copy_sign(x**power) for x in points]
            basis = [
                [s * w * x**p for p in range(power, fit.degree + 1)]
                for x, w, s in zip(points, weights, signs)
            ]
            found.append(to_f32(minimax(basis, [s * y for s, y in zip(signs, left)])[0]))
        left = [y - Decimal(found[-1]) * w * x**power for x, w, y in zip(points, weights, left)]
    return found


def literal(value: float) -> str:
    """A C constant, such as 0x1.555556p-3F."""
    digits, exponent = value.hex().split("p")
    return f"{digits[:-7]}p{exponent}F"


def main() -> None:
    """Prints the header."""
    print("/* Made by scripts/fit_polynomials.py. The lowest coefficient comes first. */")
    print("#ifndef AC_CPU_POLYNOMIALS_H\n#define AC_CPU_POLYNOMIALS_H\n\n// clang-format off")
    for fit in FITS:
        print(f"\n/* {fit.comment} */\n#define AC_{fit.name.upper()}_POLYNOMIAL(X) \\")
        print(" \\\n".join(f"    X({literal(c)})" for c in coefficients(fit)))
    print("\n// clang-format on\n\n#endif")


if __name__ == "__main__":
    main()
