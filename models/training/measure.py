"""Measures a checkpoint on the voices and the kinds that training never sees."""

import argparse
from pathlib import Path
from random import Random

import torch

from corpus import read_voices
from network import Reader
from objectives import SIZES, name_vectors, tag_logits
from train import LAYER_COUNT
from vocabulary import Vocabulary
from words import HEADS, WORD, Encoder, Example

MAP_KINDS = 30
IDLE_ROLES = {HEADS["roles"].index(role) for role in ("none", "aside")}
TRIP_ACTS = {HEADS["acts"].index(act) for act in ("go", "carry")}


def fault(example: Example, logits: tuple[torch.Tensor, ...]) -> str | None:
    roles, links, act, _, slow = (head.argmax(-1).tolist() for head in logits)
    if act != example.act:
        return f"act {HEADS['acts'][act]}"
    if act not in TRIP_ACTS:
        return None
    for word, role, link, wanted, allowed in zip(
        WORD.findall(example.text), roles, links, example.roles, example.links, strict=True
    ):
        if role != wanted and not {role, wanted} <= IDLE_ROLES:
            return f"{word}: {HEADS['roles'][role]} for {HEADS['roles'][wanted]}"
        if allowed and link not in allowed:
            return f"{word}: link {HEADS['links'][link]}"
    return None if slow == example.slow else "slow"


def measure_voices(reader: Reader, encoder: Encoder, show_misses: bool) -> None:
    examples = [encoder.sentence(sentence) for sentence in read_voices(held_out=True)]
    misses = 0
    for start in range(0, len(examples), 8):
        batch = examples[start : start + 8]
        for example, logits in zip(batch, tag_logits(reader, batch), strict=True):
            if found := fault(example, logits):
                misses += 1
                if show_misses:
                    print(f"{example.text}  -- {found}")
    print(f"held-out voices: {len(examples) - misses} of {len(examples)} read exactly")


def measure_kinds(reader: Reader, encoder: Encoder) -> None:
    """Asks for each held-out synonym twice: on a map of random kinds with its own kind, and without."""
    random = Random(1)
    concepts = Vocabulary(random, held_out=True).things
    kinds = name_vectors(reader, encoder, [concept.names[0] for concept in concepts])
    trials = []
    for index, concept in enumerate(concepts):
        for vector in name_vectors(reader, encoder, concept.names)[1:]:
            others = random.sample([other for other in range(len(concepts)) if other != index], MAP_KINDS)
            trials.append((float(kinds[index] @ vector), float((kinds[others] @ vector).max())))
    print(f"held-out kinds: the right one is nearest for {sum(a > b for a, b in trials)} of {len(trials)} synonyms")
    for cosine in (0.7, 0.8, 0.85, 0.9, 0.95):
        found = sum(right > max(wrong, cosine) for right, wrong in trials)
        print(f"  above cosine {cosine}: {found} found, {sum(wrong > cosine for _, wrong in trials)} false matches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    reader, encoder = Reader(arguments.base, LAYER_COUNT, sum(SIZES)), Encoder(arguments.base)
    reader.load_state_dict(torch.load(arguments.checkpoint)["reader"])
    with torch.no_grad():
        measure_voices(reader, encoder, arguments.misses)
        measure_kinds(reader, encoder)


if __name__ == "__main__":
    main()
