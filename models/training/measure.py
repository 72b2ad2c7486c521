"""Measures a checkpoint on the voices and the kinds that training never sees."""

import argparse
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from batches import Batch, batch_of, moved
from corpus import read_voices
from marks import Marker
from markup import ACTS, HEADS, ROLES
from network import Reader
from objectives import SIZES, name_vectors, tag_logits, tag_loss
from vocabulary import Vocabulary
from words import Encoder, Example

MAP_KINDS = 30
# Which words are the map's names is drawn by chance, so each sentence is read this often.
MARKINGS = 3
IDLE_ROLES = {ROLES.index(role) for role in ("none", "aside", "again", "load", "who")}
TRIP_ACTS = {ACTS.index(act) for act in ("go", "carry")}


def run(reader: Reader, examples: list[Example], names: list[list[int]]) -> tuple[Tensor, Batch]:
    batch = moved(batch_of(examples, names), reader.heads.device)
    return reader(batch["tokens"], batch["positions"]), batch


def fault(example: Example, roles: list[int], links: list[int], labels: list[int]) -> str | None:
    for (head, names), label, wanted in zip(HEADS["sentence"].items(), labels, example.labels, strict=True):
        if label != wanted and head not in ("way", "urgent", "follows"):
            return f"{head}: {names[label]} for {names[wanted]}"
        if labels[0] not in TRIP_ACTS:
            return None
    for word, role, link, wanted, allowed in zip(
        example.words, roles, links, example.roles, example.links, strict=True
    ):
        if role != wanted and not {role, wanted} <= IDLE_ROLES:
            return f"{word}: {ROLES[role]} for {ROLES[wanted]}"
        if allowed and link not in allowed:
            return f"{word}: link {HEADS['links'][link]}"
    return None


def measure_voices(reader: Reader, encoder: Encoder, show_misses: bool) -> None:
    marker = Marker(Vocabulary(Random(1)))
    examples = [encoder.sentence(sentence, marker) for sentence in read_voices(held_out=True) * MARKINGS]
    outputs, batch = run(reader, examples, [])
    roles, links, heads = tag_logits(outputs, batch)
    sizes = [len(example.words) for example in examples]
    read = (roles.argmax(-1).split(sizes), links.argmax(-1).split(sizes), torch.stack([h.argmax(-1) for h in heads], 1))
    misses = 0
    for example, *tags in zip(examples, *read, strict=True):
        if found := fault(example, *(tag.tolist() for tag in tags)):
            misses += 1
            if show_misses:
                print(f"{' '.join(example.words)}  -- {found}")
    loss = tag_loss(outputs, batch)
    print(f"held-out voices: {len(examples) - misses} of {len(examples)} read exactly, loss {loss:.3f}")


def measure_kinds(reader: Reader, encoder: Encoder) -> None:
    """Asks for each held-out synonym twice: on a map of random kinds with its own kind, and without."""
    random = Random(1)
    concepts = Vocabulary(random, held_out=True).things
    names = [encoder.name(name) for concept in concepts for name in concept.names]
    vectors = name_vectors(*run(reader, [], names)).split([len(concept.names) for concept in concepts])
    kinds = torch.stack([first for first, *_ in vectors])
    trials = []
    for index, (_, *synonyms) in enumerate(vectors):
        for vector in synonyms:
            others = random.sample([other for other in range(len(concepts)) if other != index], MAP_KINDS)
            trials.append((float(kinds[index] @ vector), float((kinds[others] @ vector).max())))
    print(f"held-out kinds: the right one is nearest for {sum(a > b for a, b in trials)} of {len(trials)} synonyms")
    for cosine in (0.7, 0.8, 0.85, 0.9, 0.95):
        found = sum(right > max(wrong, cosine) for right, wrong in trials)
        print(f"  above cosine {cosine}: {found} found, {sum(wrong > cosine for _, wrong in trials)} false matches")


@torch.no_grad()
def measure(reader: Reader, base: Path, show_misses: bool = False) -> None:
    encoder = Encoder(base)
    with torch.compiler.set_stance("force_eager"):
        measure_voices(reader.eval(), encoder, show_misses)
        measure_kinds(reader, encoder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    state = torch.load(arguments.checkpoint, "cpu")
    layer_count = sum(name.endswith("qkv.up") for name in state)
    reader = Reader(arguments.base, layer_count, sum(SIZES))
    reader.load_state_dict(state)
    measure(reader, arguments.base, arguments.misses)


if __name__ == "__main__":
    main()
