"""Reads the lexicon that ../lexicon/README.md describes."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "lexicon"


@dataclass
class Concept:
    names: list[str]
    parents: list[str]


def read_concepts(pattern: str) -> list[Concept]:
    concepts = []
    for path in sorted(FOLDER.glob(pattern)):
        for line in path.read_text(encoding="utf8").splitlines():
            if line.strip() and not line.startswith("#"):
                names, _, parents = line.partition("~")[0].partition("<")
                concepts.append(Concept(split_names(names), split_names(parents)))
    return concepts


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
