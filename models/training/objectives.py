"""The losses: tags for a sentence, and vectors that bring two names for one kind together."""

import torch
import torch.nn.functional as F
from torch import Tensor

from batches import Batch
from markup import HEADS

SIZES = [len(HEADS["roles"]), len(HEADS["links"]), *map(len, HEADS["sentence"].values()), HEADS["vectorSize"]]
SMOOTHING = 0.005
KIND_WEIGHT = 0.5


def tag_logits(outputs: Tensor, batch: Batch) -> tuple[Tensor, Tensor, list[Tensor]]:
    """Each word's roles and links, and the heads of each sentence."""
    roles, links, *heads, _ = outputs.flatten(0, 1).split(SIZES, -1)
    return roles[batch["words"]], links[batch["words"]], [head[batch["ends"]] for head in heads]


def tag_loss(outputs: Tensor, batch: Batch) -> Tensor:
    def entropy(logits: Tensor, labels: Tensor) -> Tensor:
        return F.cross_entropy(logits, labels, reduction="sum", label_smoothing=SMOOTHING)

    roles, links, heads = tag_logits(outputs, batch)
    act, *flags = (entropy(head, batch["labels"][:, at]) for at, head in enumerate(heads))
    # A word outside every stop may have any link.
    allowed = batch["links"] | ~batch["links"].any(-1, keepdim=True)
    link = -links.log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1).sum()
    return (2 * act + sum(flags) + entropy(roles, batch["roles"]) + 2 * link) / len(batch["ends"])


def name_vectors(outputs: Tensor, batch: Batch) -> Tensor:
    vectors = batch["name_words"] @ outputs.flatten(0, 1)[:, -HEADS["vectorSize"] :]
    # Read back through a softmax, a vector is known only up to an added constant.
    return F.normalize(vectors - vectors.mean(-1, keepdim=True), dim=-1)


def kind_loss(outputs: Tensor, batch: Batch) -> Tensor:
    """Each name picks its synonym from among other kinds, or "none" where that was left out."""
    vectors = name_vectors(outputs, batch)
    if len(vectors) == 0:
        return outputs.new_zeros(())
    words, kinds = vectors.split([len(vectors) * 3 // 5, len(vectors) * 2 // 5])
    logits = F.pad((words @ kinds.T - HEADS["noMatchCosine"]) * HEADS["cosineScale"], (0, 1))
    return KIND_WEIGHT * F.cross_entropy(logits, torch.arange(len(words), device=logits.device).clamp(max=len(kinds)))
