"""Turns a sentence into the reader's tokens and labels. ../process/reader.ts is its twin."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from marks import Marker, Word
from markup import HEADS, Sentence

WORD = re.compile(r"[^\W_]+(?:['_-][^\W_]+)*|\S")
START, END = 1, 2
MOST_SHOWN_WORDS = 2


@dataclass
class Example:
    words: list[str]
    tokens: list[int]
    # For each word: where its tags are read, its role, and every link that gives the right order.
    positions: list[int]
    roles: list[int]
    links: list[list[int]]
    # One label for each head that describes the whole sentence.
    labels: list[int]
    has_roles: bool


def links_of(ranks: list[int]) -> list[list[str]]:
    """How each stop may be placed among those named before it."""
    links = [["end"]]
    for index in range(1, len(ranks)):
        rank, previous, seen = ranks[index], ranks[index - 1], set(ranks[:index])
        if rank in seen:
            links.append(["and"] if rank == previous else [])
            continue
        adjacent = not any(min(rank, previous) < other < max(rank, previous) for other in seen)
        fits = {
            "end": rank > max(seen),
            "front": rank < min(seen),
            "before": adjacent and rank < previous,
            "after": adjacent and rank > previous,
        }
        links.append([link for link, fit in fits.items() if fit])
    return links


def words_of(sentence: Sentence) -> list[Word]:
    text = sentence.text.replace("’", "'").lower()
    owners = [at for at, span in enumerate(sentence.spans) for _ in span.text.lower()]
    found = [(word[0], owners[word.start()]) for word in WORD.finditer(text)]
    return [Word(word, sentence.spans[at].role, sentence.spans[at].stop, at) for word, at in found]


def labels_of(sentence: Sentence) -> list[int]:
    _, *heads = HEADS["sentence"].values()
    flags = [next((at for at, label in enumerate(labels) if label in sentence.flags), 0) for labels in heads]
    return [HEADS["sentence"]["acts"].index(sentence.act), *flags]


class Encoder:
    def __init__(self, base_dir: Path) -> None:
        tokenizer = Tokenizer.from_file(str(base_dir / "tokenizer.json"))
        self.word_tokens = cache(lambda word: tokenizer.encode(f" {word}" if word[0].isalnum() else word).ids)

    def name(self, name: str) -> list[int]:
        return [END, *(token for word in WORD.findall(name) for token in self.word_tokens(word))]

    def tokens_of(self, word: Word) -> list[int]:
        """A name from the map ends in a marker that says how many words it has. A long one is only the marker."""
        if not word.named:
            return self.word_tokens(word.text)
        parts = WORD.findall(word.text)
        shown = parts if len(parts) <= MOST_SHOWN_WORDS else []
        marker = HEADS["markerTokens"][2 * len(shown) + (word.named == "room")]
        return [*(token for part in shown for token in self.word_tokens(part)), marker]

    def sentence(self, sentence: Sentence, marker: Marker) -> Example:
        words, stop_links = marker.mark(words_of(sentence)), links_of(sentence.ranks)
        tokens, positions, links, last_stop = [START], [], [], None
        for word in words:
            tokens += self.tokens_of(word)
            positions.append(len(tokens) - 1)
            names = [] if word.stop is None else ["same"] if word.stop == last_stop else stop_links[word.stop]
            links.append([HEADS["links"].index(name) for name in names])
            last_stop = last_stop if word.stop is None else word.stop
        roles = [HEADS["roles"].index(word.role) for word in words]
        texts = [word.text for word in words]
        return Example(texts, [*tokens, END], positions, roles, links, labels_of(sentence), sentence.has_roles)
