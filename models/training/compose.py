"""Composes trips from parts, for the mixtures of order and description that few people write out."""

import re

from frames import (
    CHORES,
    CORRECTIONS,
    FINALLY,
    GERUNDS,
    HOMEWARD,
    IN,
    LEADS,
    NEAR,
    ORDERS,
    SECOND_THOUGHTS,
    TERSE,
    THEN,
    VERBS,
)
from markup import Sentence, parse
from vocabulary import Vocabulary, plural


class Composer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.random = vocabulary.random

    def description(self, rank: int, rich_share: float) -> str:
        pick, words = self.random.choice, self.vocabulary
        thing, room, mark = words.thing(), words.room(), words.thing()
        the = pick(["the "] * 9 + ["a ", "my ", ""])
        in_room = f"{pick(IN)} {'' if room[-1].isdigit() else 'the '}{{in={room}}}"
        extreme = pick(["{nearest=nearest}", "{nearest=closest}", "{farthest=farthest}", "{farthest=furthest}"])
        every = pick([f"{{all=all}} the {{{plural(thing)}}}", f"{{all={pick(['every', 'each'])}}} {{{thing}}}"])
        every = pick([every, every, f"{{all={pick(['both', 'all'])}}} {{{plural(thing)}}}"])
        rich = [f"{the}{{{thing}}} {in_room}"] * 8 + [f"{the}{{{thing}}} {pick(NEAR)} the {{near={mark}}}"] * 3
        rich += [
            f"the {{{thing}}} {pick(NEAR)} the {{near={mark}}} {in_room}",
            f"the {extreme} {{{thing}}}",
            f"the {{{thing}}} {pick(['', 'that is '])}{extreme} {pick(['to', 'from'])} the {{near={mark}}}",
            pick([f"{{nearest=any}} {{{thing}}}", f"the {extreme} {{{thing}}} {in_room}"]),
            pick([every, f"{every} {in_room}", f"{every} except the one in the {{not={room}}}"]),
            f"the {{{thing}}} {pick(['that is', 'which is', 'that looks', 'made of'])} {{prop={words.value()}}}",
        ]
        if rank > 1:
            rich += [
                f"the {{{thing}}} " + pick(["in {inthere=that room}", "{inthere=there}", "in the {inthere=same room}"]),
                f"the {{{thing}}} {pick([*NEAR[:5], extreme + ' to'])} {{nearit=it}}",
                pick([f"the {{other=other}} {{{thing}}}", f"the {{it=one}} {in_room}"]),
            ]
        plain = [f"{the}{{{thing}}}"] * 4 + [f"{'' if room[-1].isdigit() else 'the '}{{{room}}}"]
        return f"[{rank} {pick(rich if self.random.random() < rich_share else plain)}]"

    def group(self, rank: int, group_share: float, verbs: bool = False) -> str:
        size = self.random.choice([2, 2, 2, 3, 3, 4]) if self.random.random() < group_share else 1
        *first, last = [self.description(rank, 0.22) for _ in range(size)]
        # "Go to a room and find a thing" sets an order, so only neutral verbs may follow "and".
        verb = self.random.choice(["", "", "", "go to ", "visit ", "also "]) if verbs else ""
        return f"{', '.join(first)}{self.random.choice([' and ', ' and ', ', and '])}{verb}{last}" if first else last

    def sequence(self) -> str:
        pick, count = self.random.choice, self.random.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 7])
        text = pick(["", "", "", "first ", "first, "]) + f"{pick(VERBS)} {self.group(1, 0.15)}"
        for rank in range(2, count + 1):
            joint = pick(FINALLY if rank == count > 2 and self.random.random() < 0.6 else THEN)
            text += f" {joint} {pick([pick(VERBS), pick(VERBS), ''])} {self.group(rank, 0.12)}"
        return text

    def bare(self, rank: int) -> str:
        description = self.description(rank, 0.25)
        return re.sub(r"\b(the|a|my) (?=\{)", "", description, count=self.random.choice([0, 1]))

    def passed_over(self, role: str) -> str:
        words = self.vocabulary
        return f"the {{{role}={words.thing() if self.random.random() < 0.7 else words.room()}}}"

    def fill(self, slot: re.Match[str]) -> str:
        letter, rank = slot[0][0], slot[0][1:]
        if letter == "T":
            return f"{{aside={self.vocabulary.thing()}}}"
        if letter in "AX":
            return self.passed_over("aside" if letter == "A" else "never")
        if letter in "VGR":
            return self.random.choice({"V": VERBS, "G": GERUNDS, "R": CORRECTIONS}[letter])
        return self.bare(int(rank)) if letter == "B" else self.group(int(rank), 0.07)

    def chore(self) -> str:
        chore = self.random.choice(CHORES)
        return self.random.choice([f"V S1 and {chore}", f"V S1, then {chore}", f"{chore} and V S1", chore])

    def sentence(self) -> Sentence:
        pick = self.random.choice
        shapes = [
            (14, "go", lambda: f"V {self.description(1, 0.6)}"),
            (7, "go", lambda: f"V {self.group(1, 1, verbs=True)}"),
            (9, "go", self.sequence),
            (26, "go", lambda: pick(ORDERS)),
            (30, "go", lambda: pick(TERSE)),
            (10, "go", lambda: pick(SECOND_THOUGHTS)),
            (2, "go", lambda: pick(HOMEWARD)),
            (4, "other", self.chore),
        ]
        [(_, act, shape)] = self.random.choices(shapes, [weight for weight, _, _ in shapes])
        text = shape()
        if text.startswith("V") and self.random.random() < 0.15:
            text = f"{pick(LEADS)} {text}"
        filled = re.sub(r"\b([VGTAXR]|[SB]\d)\b", self.fill, text)
        return parse(f"{act}: {filled}")
