"""Mixes the sources of training sentences."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from alfred import read_alfred
from augment import augment
from compose import Composer
from markup import Sentence, read_file
from vocabulary import Vocabulary

FOLDER = Path(__file__).parent / "sentences"


def read_voices(held_out: bool, pattern: str = "*.txt") -> list[Sentence]:
    paths = [path for path in sorted(FOLDER.glob(pattern)) if path.name.startswith("heldout-") == held_out]
    return [sentence for path in paths for sentence in read_file(path)]


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def read_queries(path: Path) -> set[str]:
    text = path.read_text(encoding="utf8")
    rows = map(json.loads, text.splitlines()) if path.suffix == ".jsonl" else json.loads(text)["dataset"]
    return {plain(row["query"]) for row in rows}


class Corpus:
    """Never gives a sentence that equals one of the cases, even by chance."""

    def __init__(self, random: Random, alfred: Path | None, cases: list[Path]) -> None:
        self.random, self.vocabulary = random, Vocabulary(random)
        self.excluded = {query for path in cases for query in read_queries(path)}
        voices = read_voices(held_out=False)
        # Each source has its share of the mix, and the share of its nouns that are swapped.
        self.sources = [
            (27, self.drawing(voices), 0.55),
            (5, self.drawing([sentence for sentence in voices if sentence.act != "go"]), 0.55),
            (7, self.drawing(read_voices(held_out=False, pattern="crowd-*.txt")), 0.8),
            (3, self.drawing(read_voices(held_out=False, pattern="*-errands.txt")), 0.7),
            (52, Composer(self.vocabulary).sentence, 0),
        ]
        if alfred:
            steps = map(self.drawing, read_alfred(alfred))
            self.sources += zip((3, 2, 1), steps, (0.3, 0.4, 0), strict=True)

    def drawing(self, sentences: list[Sentence]) -> Callable[[], Sentence]:
        kept = [sentence for sentence in sentences if plain(sentence.text) not in self.excluded]
        return lambda: self.random.choice(kept)

    def sentence(self) -> Sentence:
        while True:
            [(_, draw, swap_share)] = self.random.choices(self.sources, [share for share, _, _ in self.sources])
            sentence = augment(draw(), self.vocabulary, swap_share)
            if plain(sentence.text) and plain(sentence.text) not in self.excluded:
                return sentence
