"""Plays the map's part in training: it marks some words as the map's names, as the look-up will in use."""

from dataclasses import dataclass, replace
from itertools import groupby

from vocabulary import Vocabulary

PLACE_ROLES = {"name", "in", "near", "not", "never", "avoid", "notyet", "again", "iam"}
# How often a map has a name among words that are no destination.
CHANCE_SHARES = {"aside": 0.6, "load": 0.25, "prop": 0.15, "person": 0.12, "who": 0.04, "say": 0.15, "time": 0.05}
STRAY_SHARE = 0.012
ODD_SHARE = 0.14
SMALL_WORDS = set("the a an to and or of then in on at it is are you me i not from for with by before after".split())
ODD_NAMES = """stop|go|wait|exit|return|returns|back|home|left|right|first|last|next|help|check in|check out|pick up
    drop off|goods in|way out|no entry|keep out|the end|start|finish|other|all|here|there|one|any|near|morning|noon
    monday|quiet|slow|charge|take away|walk in|follow up|time out|open|close|print|mail|post|visit|find|out|up|it|or
    a|b|x|yes|no|never|avoid|hold|pause|cancel|done|again|tomorrow|me|you|before|after|second|2nd floor
    stop 3|go kart"""
ODD = [name.strip() for name in ODD_NAMES.replace("\n", "|").split("|")]


@dataclass(frozen=True)
class Word:
    """One word, or all the words of one of the map's names."""

    text: str
    role: str
    stop: int | None
    span: int
    # "room" or "thing", where the map has this name.
    named: str | None = None


class Marker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.random = vocabulary.random

    def odd_name(self) -> str:
        pick, words = self.random.choice, self.vocabulary
        return pick(["a long name"] * 4 + [pick(ODD)] * 2 + [words.invented(), words.label(), words.value()])

    def cut(self, words: list[str], is_place: bool) -> list[tuple[str, str | None]]:
        """The words in runs, each with the kind of name that it is. A map often has only a part of a phrase."""
        roll, count = self.random.random(), len(words)
        if is_place and roll < ODD_SHARE:
            return [(self.odd_name(), self.random.choice(["room", "thing"]))]
        if count == 1 or roll < (0.7 if is_place else 0.3):
            runs = [(0, count)]
        else:
            last = (self.random.randrange(max(1, count - 2), count), count)
            runs = self.random.choice([[last]] * (3 if is_place else 1) + [[(0, last[0])], [(0, last[0]), last]])
        pieces, at = [], 0
        for start, end in runs:
            name = " ".join(words[start:end])
            is_room = self.vocabulary.is_room(name) != (self.random.random() < 0.1)
            pieces += [(word, None) for word in words[at:start]] + [(name, "room" if is_room else "thing")]
            at = end
        return pieces + [(word, None) for word in words[at:]]

    def mark(self, words: list[Word]) -> list[Word]:
        random, marked = self.random, []
        known_share = random.choice([0, 0.5, 0.7, 0.85, 1, 1, 1])
        cuts: dict[str, list[tuple[str, str | None]]] = {}
        for _, group in groupby(words, lambda word: word.span):
            span = list(group)
            first, texts = span[0], [word.text for word in span]
            if first.role in PLACE_ROLES or first.role in ("aside", "load", "prop", "person", "who"):
                phrase, is_place = " ".join(texts), first.role in PLACE_ROLES
                if phrase not in cuts:
                    is_known = random.random() < (known_share if is_place else CHANCE_SHARES[first.role])
                    cuts[phrase] = self.cut(texts, is_place) if is_known else [(text, None) for text in texts]
                marked += [replace(first, text=text, named=named) for text, named in cuts[phrase]]
                continue
            for word in span:
                could_be = word.text.isalnum() and word.text not in SMALL_WORDS
                is_name = could_be and random.random() < CHANCE_SHARES.get(word.role, STRAY_SHARE)
                marked.append(replace(word, named=random.choice(["room", "thing"])) if is_name else word)
        return marked
