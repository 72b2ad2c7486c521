"""Packs examples into rows of tokens, and draws each step's batch."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from corpus import Corpus
from lexicon import Concept
from marks import Marker
from markup import HEADS
from words import END, Encoder, Example

ROW_TOKENS = 128
KIND_STEP_EVERY = 7

Batch = dict[str, Tensor]


def pack(sequences: list[list[int]]) -> tuple[Batch, list[int]]:
    """The rows, and where each sequence starts in them, counted through all rows."""
    rows: list[list[int]] = []
    positions: list[list[int]] = []
    starts = [0] * len(sequences)
    for index, sequence in sorted(enumerate(sequences), key=lambda entry: -len(entry[1])):
        at = next((at for at, row in enumerate(rows) if len(row) + len(sequence) <= ROW_TOKENS), len(rows))
        if at == len(rows):
            rows.append([])
            positions.append([])
        starts[index] = at * ROW_TOKENS + len(rows[at])
        rows[at] += sequence
        positions[at] += range(len(sequence))

    def padded(lists: list[list[int]], filler: int) -> Tensor:
        return torch.tensor([row + [filler] * (ROW_TOKENS - len(row)) for row in lists])

    return {"tokens": padded(rows, END), "positions": padded(positions, 0)}, starts


def batch_of(examples: list[Example], names: list[list[int]]) -> Batch:
    batch, starts = pack([example.tokens for example in examples] + names)
    placed = list(zip(examples, starts, strict=False))
    tagged = [(example, start) for example, start in placed if example.has_roles]
    links = [[at in allowed for at in range(len(HEADS["links"]))] for e, _ in tagged for allowed in e.links]
    name_words = torch.zeros(len(names), batch["tokens"].numel())
    for row, (name, start) in enumerate(zip(names, starts[len(examples) :], strict=True)):
        name_words[row, start + 1 : start + len(name)] = 1
    return batch | {
        "ends": torch.tensor([start + len(example.tokens) - 1 for example, start in placed], dtype=torch.long),
        "labels": torch.tensor([example.labels for example in examples]),
        "words": torch.tensor([start + at for e, start in tagged for at in e.positions], dtype=torch.long),
        "roles": torch.tensor([role for example, _ in tagged for role in example.roles]),
        "links": torch.tensor(links),
        "name_words": name_words,
    }


def moved(batch: Batch, device: torch.device) -> Batch:
    return {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}


def synonym_pairs(concepts: list[Concept], random: Random) -> list[str]:
    """Names, and then a synonym for each of the first two thirds. Some are of one family, and so hard to tell apart."""
    family = random.choice(concepts).parents[:1]
    siblings = [concept for concept in concepts if concept.parents[:1] == family]
    drawn = random.sample(siblings, min(12, len(siblings))) + random.sample(concepts, 60)
    pairs = [random.sample(names, 2) for names in {tuple(concept.names): None for concept in drawn}]
    random.shuffle(pairs)
    pairs = pairs[: len(pairs) // 3 * 3]
    return [word for word, _ in pairs] + [kind for _, kind in pairs[: len(pairs) * 2 // 3]]


@dataclass
class Batches:
    """A step's batch depends only on the seed and the step, and has the same shape as every other."""

    base: Path
    alfred: Path | None
    cases: list[Path]
    seed: int
    row_count: int

    def __post_init__(self) -> None:
        self.random = Random()
        self.corpus, self.encoder = Corpus(self.random, self.alfred, self.cases), Encoder(self.base)
        vocabulary = self.corpus.vocabulary
        self.marker = Marker(vocabulary)
        self.concepts = [concept for concept in vocabulary.things + vocabulary.rooms if len(concept.names) > 1]

    def __getitem__(self, step: int) -> Batch:
        self.random.seed(f"{self.seed} {step}")
        pairs = synonym_pairs(self.concepts, self.random) if step % KIND_STEP_EVERY == 0 else []
        names = [self.encoder.name(name) for name in pairs]
        examples: list[Example] = []
        free_tokens = self.row_count * ROW_TOKENS - sum(map(len, names))
        while free_tokens > 0:
            example = self.encoder.sentence(self.corpus.sentence(), self.marker)
            if len(example.tokens) <= ROW_TOKENS:
                examples.append(example)
                free_tokens -= len(example.tokens)
        while len(pack([example.tokens for example in examples] + names)[0]["tokens"]) > self.row_count:
            examples.pop(0)
        return batch_of(examples, names)
