"""Composes sentences from the grammar that grammar/README.md describes: from a meaning to one of its many wordings."""

import re
from functools import cache
from pathlib import Path

from markup import ACTS, Sentence, parse
from vocabulary import Vocabulary, plural

FOLDER = Path(__file__).parent / "grammar"
CHOICE = re.compile(r"\(([^()]*)\)")
SLOT = re.compile(r"<([a-zA-Z][^<>]*)>")
WEIGHT = re.compile(r"([\d.]+)\* ")
# "The room 4" and "the Sam's desk" are seldom said.
NEEDLESS_ARTICLE = re.compile(r"\b(?:the|a|my) (?=\{(?:\w+=)?(?:[^{}]* (?:\d\w*|[a-d])\}|\w+'s ))")


def alternatives(line: str) -> list[str]:
    parts, depth = [""], 0
    for character in line:
        depth += (character == "(") - (character == ")")
        if character == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    if depth:
        raise ValueError(f"unbalanced brackets: {line}")
    return parts


@cache
def read_rules() -> dict[str, tuple[list[str], list[float]]]:
    rules: dict[str, tuple[list[str], list[float]]] = {}
    for path in sorted(FOLDER.glob("*.txt")):
        for line in path.read_text(encoding="utf8").splitlines():
            if line.startswith("## "):
                if line[3:] in rules:
                    raise ValueError(f"{path} has a second {line}")
                texts, weights = rules[line[3:]] = [], []
            elif line and not line.startswith("//"):
                for text in alternatives(line):
                    weight = WEIGHT.match(text)
                    texts.append("" if text.endswith("_") else text[weight.end() if weight else 0 :])
                    weights.append(float(weight[1]) if weight else 1)
    return rules


class Composer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.random = vocabulary.random
        self.rules = read_rules()
        self.nouns = {
            "thing": vocabulary.thing,
            "things": lambda: plural(vocabulary.pick(vocabulary.things)),
            "room": vocabulary.room,
            "rooms": lambda: plural(self.random.choice(["room", "room", "bay", "ward", "bed", "desk", "aisle"])),
            "portable": lambda: vocabulary.pick(vocabulary.portables),
            "value": vocabulary.value,
            "label": vocabulary.label,
            "invented": vocabulary.invented,
        }
        self.count = 0
        self.places: dict[int, str] = {}
        self.visited: set[int] = set()
        self.article = ""

    def pick(self, rule: str) -> str:
        return self.random.choices(*self.rules[rule])[0]

    def choose(self, text: str) -> str:
        while CHOICE.search(text):
            text = CHOICE.sub(lambda choice: self.random.choice(choice[1].split("|")), text)
        return text

    def expand(self, text: str, argument: str = "") -> str:
        return SLOT.sub(lambda slot: self.fill(*slot[1].split()), self.choose(text).replace("#", argument))

    def number(self, text: str) -> int:
        return sum(int(term) for term in re.findall(r"[+-]?\d+", text.replace("n", str(self.count))))

    def numbers(self, text: str, may_descend: bool = False) -> range:
        first, _, last = text.partition("..")
        start, end = self.number(first), self.number(last or first)
        return range(start, end - 1, -1) if may_descend and last == "1" else range(start, end + 1)

    def join(self, items: list[str], conjunctions: list[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        word = self.random.choice(conjunctions)
        between, last = self.random.choice(
            [(", ", f" {word} ")] * 3
            + [(", ", f", {word} "), (" ", f" {word} "), (f" {word} ", f" {word} ")] * 2
            + [(", ", ", "), (" ", " ")]
        )
        return between.join(items[:-1]) + last + items[-1]

    def mention(self, kind: str, index: int) -> str:
        """One of the sentence's numbered places. It is a stop where it is first asked for, and only there."""
        if index not in self.places:
            self.places[index] = self.fill("place")
        name = self.places[index]
        if kind == "second":
            return f"[9 {self.article}{{{name}}}]"
        if kind in "ay" or index in self.visited:
            return f"{self.article}{{{'notyet' if kind == 'y' else 'again'}={name}}}"
        self.visited.add(index)
        room = f" in the {{in={self.fill('room')}}}" if self.random.random() < 0.04 else ""
        return f"[{1 if kind == 'u' else index} {self.article}{{{name}}}{room}]"

    def fill(self, name: str, *arguments: str) -> str:
        if name in self.nouns:
            return self.nouns[name]()
        if name in ("p", "u", "a", "y", "second"):
            mentions = [self.mention(name, index) for index in self.numbers(arguments[0])]
            return self.join(mentions, ["and", "or"] if name == "y" else ["and"])
        if name == "each":
            # People mostly keep to one wording for all the steps of a list.
            rule, steps = arguments
            usual, habit = self.choose(self.pick(rule)), self.random.choice([0, 0.8, 1])
            return " ".join(
                self.expand(usual if self.random.random() < habit else self.pick(rule), str(index))
                for index in self.numbers(steps, may_descend=True)
            )
        if name in ("list", "several"):
            is_ruled_out = arguments[0] in "XV"
            sizes = [2, 2, 2, 3, 3, 4, 5] + ([3, 4, 5, 6, 7, 8] if is_ruled_out else [])
            size = self.random.choice(sizes + [1] * (7 if name == "list" else 0))
            items = [self.fill(*arguments) for _ in range(size)]
            if self.random.random() < 0.15:
                items[1:] = [item.replace("the ", "", 1) for item in items[1:]]
            return self.join(items, ["and", "and", "or", "or", "nor"] if is_ruled_out else ["and"])
        return self.expand(self.pick(name), *arguments)

    def line(self) -> str:
        self.count = self.random.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7])
        self.places, self.visited = {}, set()
        self.article = self.random.choice(["the ", "the ", ""])
        act, _, text = self.fill("sentence").partition(": ")
        marks = re.findall(r"@(\w+)", text)
        flags = "".join(f"+{mark}" for mark in marks if mark not in ACTS)
        act = next((mark for mark in marks if mark in ACTS and act == "go"), act)
        text = re.sub(r"@\w+", "", text)
        text = NEEDLESS_ARTICLE.sub(lambda article: article[0] if self.random.random() < 0.2 else "", text)
        text = re.sub(r" (?=[,.;:]|'(?:s|re|m|ll)\b)", "", " ".join(text.split()))
        return f"{act}{flags}: {re.sub(r'(?<=[,.;])[,.;]+', '', text).strip(' ,')}"

    def sentence(self) -> Sentence:
        return parse(self.line())
