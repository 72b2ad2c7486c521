"""Tunes the reader and writes its adapter. Run it again to resume from the checkpoint."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file

from corpus import training_sentences
from network import Reader
from objectives import SIZES, kind_loss, tag_loss
from vocabulary import Vocabulary
from words import Encoder, Example

LAYER_COUNT = 18
BATCH_TOKENS = 300
PEAK_RATE = 6e-4
# A step in the heads moves every logit at once, so they learn more slowly.
HEAD_RATE_FACTOR = 0.3
WARMUP_STEPS = 40
DECAY_SHARE = 0.8
KIND_STEP_EVERY = 16
CHECKPOINT_EVERY = 100


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True, help="folder with SmolLM2-135M-Instruct")
    parser.add_argument("--out", type=Path, required=True, help="folder for the checkpoint and the adapter")
    parser.add_argument("--alfred", type=Path, help="ALFRED's steps as gzipped JSON Lines of {text, action}")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="case files to keep out of training")
    parser.add_argument("--steps", type=int, default=3800)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def next_batch(examples: Iterator[Example]) -> list[Example]:
    batch: list[Example] = []
    while sum(len(example.tokens) for example in batch) < BATCH_TOKENS:
        batch.append(next(examples))
    return batch


def rate_at(step: int, steps: int) -> float:
    return PEAK_RATE * min(1, (step + 1) / WARMUP_STEPS, (steps - step) / (steps * DECAY_SHARE))


def save(out: Path, reader: Reader, optimizer: torch.optim.Optimizer, step: int) -> None:
    torch.save({"step": step, "reader": reader.state_dict(), "optimizer": optimizer.state_dict()}, out / "partial")
    (out / "partial").replace(out / "checkpoint.pt")
    save_file(reader.export(), out / "partial", {"layers": str(LAYER_COUNT)})
    (out / "partial").replace(out / "reader.safetensors")


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(arguments.threads)
    torch.manual_seed(arguments.seed)
    reader, encoder = Reader(arguments.base, LAYER_COUNT, sum(SIZES)), Encoder(arguments.base)
    groups = [{"params": [reader.heads]}, {"params": reader.layers.parameters()}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    first_step = 0
    if (arguments.out / "checkpoint.pt").exists():
        checkpoint = torch.load(arguments.out / "checkpoint.pt")
        reader.load_state_dict(checkpoint["reader"])
        optimizer.load_state_dict(checkpoint["optimizer"])
        first_step = checkpoint["step"]

    random = Random(f"{arguments.seed} {first_step}")
    vocabulary = Vocabulary(random)
    examples = map(encoder.sentence, training_sentences(vocabulary, arguments.alfred, arguments.exclude))
    concepts = [concept for concept in vocabulary.things + vocabulary.rooms if len(concept.names) > 1]
    losses: dict[str, list[float]] = {"tags": [], "kinds": []}
    for step in range(first_step, arguments.steps):
        for group, factor in zip(optimizer.param_groups, (HEAD_RATE_FACTOR, 1), strict=True):
            group["lr"] = factor * rate_at(step, arguments.steps)
        task = "kinds" if step % KIND_STEP_EVERY == 0 else "tags"
        loss = (
            tag_loss(reader, next_batch(examples)) if task == "tags" else kind_loss(reader, encoder, concepts, random)
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses[task].append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == arguments.steps:
            save(arguments.out, reader, optimizer, step + 1)
            means = {task: round(sum(values) / max(1, len(values)), 3) for task, values in losses.items()}
            print(time.strftime("%T"), step + 1, means, flush=True)
            losses = {"tags": [], "kinds": []}


if __name__ == "__main__":
    main()
