"""Mixes the sources of training sentences."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from alfred import read_alfred
from augment import augment
from compose import Composer
from markup import Sentence, read_file
from vocabulary import Vocabulary

FOLDER = Path(__file__).parent / "sentences"


def read_voices(held_out: bool) -> list[Sentence]:
    paths = [path for path in sorted(FOLDER.glob("*.txt")) if path.name.startswith("heldout-") == held_out]
    return [sentence for path in paths for sentence in read_file(path)]


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def read_queries(path: Path) -> set[str]:
    text = path.read_text(encoding="utf8")
    rows = map(json.loads, text.splitlines()) if path.suffix == ".jsonl" else json.loads(text)["dataset"]
    return {plain(row["query"]) for row in rows}


def endless(sentences: list[Sentence], random: Random) -> Iterator[Sentence]:
    while True:
        yield from random.sample(sentences, len(sentences))


def training_sentences(vocabulary: Vocabulary, alfred: Path | None, cases: list[Path]) -> Iterator[Sentence]:
    """Never yields a sentence that equals one of the cases, even by chance."""
    random, composer = vocabulary.random, Composer(vocabulary)
    excluded = {query for path in cases for query in read_queries(path)}

    def source(sentences: list[Sentence]) -> Iterator[Sentence]:
        return endless([sentence for sentence in sentences if plain(sentence.text) not in excluded], random)

    sources = [(56, source(read_voices(held_out=False)), 0.45), (40, iter(composer.sentence, None), 0.0)]
    if alfred:
        trips, chores = read_alfred(alfred)
        sources += [(3, source(trips), 0.3), (1, source(chores), 0.0)]
    while True:
        [(_, sentences, swap_share)] = random.choices(sources, [weight for weight, _, _ in sources])
        sentence = augment(next(sentences), vocabulary, swap_share)
        if plain(sentence.text) not in excluded and sentence.text.strip():
            yield sentence
