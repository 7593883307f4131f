"""Pages of an invented dictionary, for tests of learning."""

import random

from dictionary import markup
from dictionary.page import Origin, Page
from dictionary.transcript import Transcript
from ml_backend.learning import Example

LETTERS = "aeioubdklmnprstw"
GLOSSES = (
    "water fire stone tree river house bird fish moon road child mother canoe garden rain smoke "
    "knife basket corner morning to carry to burn a kind of small large red old modern turn"
)


def lines(seed, count=24, order=LETTERS):
    """Entries with one initial, sorted in this order of letters."""
    chance = random.Random(seed)
    words = set()
    while len(words) < count:
        syllables = (chance.choice(LETTERS[5:]) + chance.choice(LETTERS[:5]) for _ in range(2))
        words.add("ka" + "".join(syllables))
    return [
        f"<b>{word}</b> <i>{chance.choice('nv')}.</i> {' '.join(chance.sample(GLOSSES.split(), 4))}."
        for word in sorted(words, key=lambda word: [order.index(letter) for letter in word])
    ]


def transcript(body, header=""):
    half = len(body) // 2
    return Transcript.of(["\n".join(body[:half]), "\n".join(body[half:])], header)


def reading(body, model="m", header="", **others):
    return Page("p", transcript(body, header), stage1=Origin(model), **others)


def example(read, printed):
    return Example([reading(read)], transcript(printed))


def with_word(seed, word):
    body = lines(seed)
    body[seed % 20] += f" See {word} too."
    return body


def flagged(page):
    return {
        markup.plain(page.transcript.lines[flag.line])[flag.start : flag.end]: str(flag.reason)
        for flag in page.flags
    }
