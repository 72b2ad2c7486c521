"""Draws names of things, rooms and properties, real and invented."""

import re
import zlib
from random import Random

from lexicon import Concept, read_concepts

NUMBERS = ["1", "2", "3", "4", "5", "7", "9", "12", "104", "a", "b", "c", "d", "2b", "one", "two", "three", "six"]
SPOKEN = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TENS = ["ten", "eleven", "twelve", "fifteen", "sixteen", "twenty", "thirty", "forty", "sixty"]
NUMBER_WORDS = {*NUMBERS, *SPOKEN, *TENS, "oh", "hundred", "and", "point", "number", "no."}
OWNERS = ["anna", "raj", "tom", "mei", "dad", "mum", "the manager", "dr lee", "sam", "olga"]


def is_held_out(concept: Concept) -> bool:
    """One concept in eight is never trained on, to measure the reader on kinds that it has not met."""
    return zlib.crc32(concept.names[0].encode()) % 8 == 0


def plural(name: str) -> str:
    if re.search(r"(ch|sh|x|ss)$", name):
        return f"{name}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", name).removesuffix("s") + "s"


class Vocabulary:
    def __init__(self, random: Random, held_out: bool = False) -> None:
        self.random = random
        things, rooms = read_concepts("things-*.txt"), read_concepts("rooms.txt")
        self.room_names = {name for concept in rooms for name in concept.names}
        self.things = [concept for concept in things if is_held_out(concept) == held_out]
        self.rooms = [concept for concept in rooms if is_held_out(concept) == held_out]
        small = read_concepts("things-kitchen.txt") + read_concepts("things-personal.txt")
        self.portables = [concept for concept in small if is_held_out(concept) == held_out]
        self.values = [concept for concept in read_concepts("properties.txt") if concept.parents]

    def pick(self, concepts: list[Concept]) -> str:
        names = self.random.choice(concepts).names
        return names[0] if self.random.random() < 0.45 else self.random.choice(names)

    def invented(self) -> str:
        syllables = self.random.randint(2, 3)
        return "".join(self.random.choice("bcdfgklmnprstvz") + self.random.choice("aeiou") for _ in range(syllables))

    def value(self) -> str:
        return self.pick(self.values)

    def label(self) -> str:
        """A number as it is typed, or as it is dictated."""
        pick, digits = self.random.choice, self.random.randint
        if self.random.random() < 0.55:
            return pick(NUMBERS)
        one, other, tens, letter = pick(SPOKEN), pick(SPOKEN), pick(TENS), pick("abcd")
        typed = [f"{digits(1, 450)}", f"{digits(1, 30)}{letter}", f"{digits(1, 4)}.{digits(10, 40)}"]
        typed += [f"{letter}-{digits(1, 20)}", f"{pick(['#', 'no. ', 'number '])}{digits(1, 30)}"]
        spoken = [f"{one} oh {other}", f"{one} {tens}", f"{tens} {letter}", f"{pick(TENS[5:])} {one}", tens]
        spoken += [f"{pick([one, 'a'])} hundred{pick(['', f' and {other}', f' {tens}'])}", f"{one} point {other}"]
        return pick(typed + spoken)

    def room(self) -> str:
        name, roll = self.pick(self.rooms), self.random.random()
        if roll < 0.2:
            return f"{name} {self.label()}"
        if roll < 0.26:
            return f"{self.random.choice(['first', 'second', '3rd', 'main', 'north', 'back', self.invented()])} {name}"
        if roll < 0.29:
            return f"{self.random.choice(OWNERS).removeprefix('the ')}'s {name}"
        if roll < 0.35:
            return f"room {self.label()}"
        if roll < 0.37:
            return self.label() if roll < 0.362 else f"{self.invented()} {self.random.choice(['street', 'hall'])}"
        return name

    def thing(self) -> str:
        name, roll = self.pick(self.things), self.random.random()
        if roll < 0.16:
            return f"{self.value()} {name}"
        if roll < 0.19:
            return f"{self.value()} {self.value()} {name}"
        if roll < 0.245:
            return f"{self.pick(self.rooms)} {name}"
        if roll < 0.285:
            return f"{name} {self.label()}"
        if roll < 0.29:
            return name.replace(" ", "")
        if roll < 0.31:
            return f"{name.replace(' ', '_')}_{self.random.randint(1, 9)}"
        return self.invented() if roll < 0.33 else name

    def is_room(self, name: str) -> bool:
        words = [word for word in name.split() if word not in NUMBER_WORDS and not re.search(r"\d", word)]
        return words == ["room"] or any(" ".join(words[start:]) in self.room_names for start in range(len(words)))

    def like(self, name: str) -> str:
        """Another name that can stand where this one does."""
        other = self.room() if self.is_room(name) else self.thing()
        return plural(other) if re.search(r"[^su]s$", name) and other[-1].isalpha() else other
