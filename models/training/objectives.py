"""The losses: tags for a sentence, and vectors that bring two names for one kind together."""

from random import Random

import torch
import torch.nn.functional as F
from torch import Tensor

from lexicon import Concept
from network import Reader
from words import HEADS, Encoder, Example

SIZES = [len(HEADS[head]) for head in ("roles", "links", "acts", "way", "slow")] + [HEADS["vectorSize"]]
SMOOTHING = 0.005


def tag_logits(reader: Reader, examples: list[Example]) -> list[tuple[Tensor, ...]]:
    outputs = reader([example.tokens for example in examples]).split([len(example.tokens) for example in examples])
    results = []
    for example, output in zip(examples, outputs, strict=True):
        roles, links, acts, way, slow, _ = output.split(SIZES, -1)
        results.append((roles[example.positions], links[example.positions], acts[-1], way[-1], slow[-1]))
    return results


def tag_loss(reader: Reader, examples: list[Example]) -> Tensor:
    def entropy(logits: Tensor, label: int | list[int]) -> Tensor:
        return F.cross_entropy(logits, torch.tensor(label), reduction="sum", label_smoothing=SMOOTHING)

    loss = torch.zeros(())
    for example, (roles, links, act, way, slow) in zip(examples, tag_logits(reader, examples), strict=True):
        loss = loss + 2 * entropy(act, example.act)
        if not example.has_roles:
            continue
        loss = loss + entropy(roles, example.roles) + entropy(slow, int(example.slow))
        loss = loss + 0.5 * entropy(way, int(example.way))
        for link, allowed in zip(links.log_softmax(-1), example.links, strict=True):
            if allowed:
                loss = loss - 2 * link[allowed].logsumexp(-1)
    return loss / len(examples)


def name_vectors(reader: Reader, encoder: Encoder, names: list[str]) -> Tensor:
    sequences = [encoder.name(name) for name in names]
    outputs = reader(sequences)[:, -HEADS["vectorSize"] :].split([len(sequence) for sequence in sequences])
    vectors = torch.stack([output[1:].mean(0) for output in outputs])
    # Read back through a softmax, a vector is known only up to an added constant.
    return F.normalize(vectors - vectors.mean(-1, keepdim=True), dim=-1)


def kind_loss(reader: Reader, encoder: Encoder, concepts: list[Concept], random: Random) -> Tensor:
    """Each name picks its synonym from among other kinds, or "none" where that was left out."""
    family = random.choice(concepts).parents[:1]
    siblings = [concept for concept in concepts if concept.parents[:1] == family]
    drawn = random.sample(siblings, min(8, len(siblings))) + random.sample(concepts, 22)
    pairs = [random.sample(names, 2) for names in {tuple(concept.names): None for concept in drawn}]
    random.shuffle(pairs)
    kind_count = len(pairs) * 2 // 3
    vectors = name_vectors(reader, encoder, [word for word, _ in pairs] + [kind for _, kind in pairs[:kind_count]])
    similarity = vectors[: len(pairs)] @ vectors[len(pairs) :].T
    logits = F.pad((similarity - HEADS["noMatchCosine"]) * HEADS["cosineScale"], (0, 1))
    return F.cross_entropy(logits, torch.arange(len(pairs)).clamp(max=kind_count))
