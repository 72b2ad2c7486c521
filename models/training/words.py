"""Turns a sentence into the reader's tokens and labels. ../process/reader.ts is its twin."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from markup import Sentence

HEADS = json.loads((Path(__file__).parent.parent / "heads.json").read_text())
WORD = re.compile(r"[^\W_]+(?:['_-][^\W_]+)*|\S")
START, END = 1, 2


@dataclass
class Example:
    text: str
    tokens: list[int]
    # For each word: where its tags are read, its role, and every link that gives the right order.
    positions: list[int]
    roles: list[int]
    links: list[list[int]]
    act: int
    way: bool
    slow: bool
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


class Encoder:
    def __init__(self, base_dir: Path) -> None:
        tokenizer = Tokenizer.from_file(str(base_dir / "tokenizer.json"))
        self.word_tokens = cache(lambda word: tokenizer.encode(f" {word}" if word[0].isalnum() else word).ids)

    def name(self, name: str) -> list[int]:
        return [END, *(token for word in WORD.findall(name) for token in self.word_tokens(word))]

    def sentence(self, sentence: Sentence) -> Example:
        text = sentence.text.replace("’", "'").lower()
        owners = [span for span in sentence.spans for _ in span.text.lower()]
        stop_links = links_of(sentence.ranks)
        body, ends, roles, links, last_stop = [], [], [], [], None
        for word in WORD.finditer(text):
            span = owners[word.start()]
            body += self.word_tokens(word[0])
            ends.append(len(body) - 1)
            roles.append(HEADS["roles"].index(span.role))
            names = [] if span.stop is None else ["same"] if span.stop == last_stop else stop_links[span.stop]
            links.append([HEADS["links"].index(name) for name in names])
            last_stop = last_stop if span.stop is None else span.stop
        # The words are fed twice, so that each tag is read with the whole sentence in view.
        tokens = [START, *body, END, *body, END]
        positions = [len(body) + 2 + end for end in ends]
        act = HEADS["acts"].index(sentence.act)
        return Example(text, tokens, positions, roles, links, act, sentence.way, sentence.slow, sentence.has_roles)
