"""The scoring vectors, and generated pages with the faults that models make."""

import json
import lzma
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

ALPHABETS = [
    "abc",
    "abcdefghikl.,",
    "aAßsﬃfiᾶα",
    "ae\u0301\u0303\u0330ɔ",
    "कषतरय्िी",
    "ابتث\u064e\u0600",
    "ab🇦🇧\u200d👩각\u1100\u1161",
]


@cache
def vectors(stage):
    """Synthetic pages with the answers of MUDIDI's published scorer."""
    with lzma.open(
        Path(__file__).with_name("vectors") / f"stage{stage}.jsonl.xz", "rt", encoding="utf-8"
    ) as file:
        return [json.loads(line) for line in file]


def damaged(lines, alphabet, random):
    """Lines dropped, repeated, moved, split, merged and misread."""
    lines = list(lines)
    for _ in range(random.randint(0, 6)):
        if not lines:
            break
        at, other = random.randrange(len(lines)), random.randrange(len(lines))
        line = lines[at]
        cut = random.randint(0, len(line))
        lines[at : at + 1] = random.choice(
            [
                [],
                [line, lines[other]],
                [line[:cut], line[cut:]],
                [line[: len(line) // 3], line[len(line) // 3 : -len(line) // 3], line[-len(line) // 3 :]],
                [f"{line} {lines[other]}"],
                [line[:cut] + random.choice(alphabet) + line[cut + 1 :]],
                ["".join(random.choice(alphabet) if random.random() < 0.3 else one for one in line)],
            ]
        )
    return lines


def page_pair(random):
    alphabet = random.choice(ALPHABETS)

    def word():
        return random.choice(["{}", "{}", "<b>{}</b>", "<i>{}</i>"]).format(
            "".join(random.choices(alphabet, k=random.randint(1, 7)))
        )

    lines = [" ".join(word() for _ in range(random.randint(0, 5))) for _ in range(random.randint(1, 7))]
    lines += random.choices(lines, k=random.randint(0, 2))
    random.shuffle(lines)
    return tuple("".join(f"{line}\n" for line in side) for side in (lines, damaged(lines, alphabet, random)))


def mdf_pair(random):
    alphabet = random.choice(ALPHABETS)

    def field(marker):
        return f"\\{marker} " + "".join(random.choices(alphabet + " ", k=random.choice([1, 3, 8, 20, 210])))

    entries = [
        [field("lx"), *map(field, random.choices(["ge", "de", "ps", "xv"], k=random.randint(0, 4))), ""]
        for _ in range(random.randint(1, 6))
    ]
    lines = [line for entry in entries + random.choices(entries, k=random.randint(0, 2)) for line in entry]
    return "\n".join(lines) + "\n", "\n".join(damaged(lines, alphabet, random)) + "\n"


page_pairs = st.randoms(use_true_random=True).map(page_pair)
mdf_pairs = st.randoms(use_true_random=True).map(mdf_pair)
