"""Tunes the reader, and writes its adapter."""

import argparse
import time
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.utils.data import DataLoader

from batches import Batches, moved
from measure import measure
from network import Reader
from objectives import SIZES, kind_loss, tag_loss

LAYER_COUNT = 22
STEP_COUNT = 4500
ROW_COUNT = 6
PEAK_RATE = 7e-4
# A step in the heads moves every logit at once, so they learn more slowly.
HEAD_RATE_FACTOR = 0.4
WARMUP_STEPS = 60
DECAY_SHARE = 0.8
CHECKPOINT_EVERY = 500


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True, help="folder with SmolLM2-135M-Instruct")
    parser.add_argument("--out", type=Path, required=True, help="folder for the checkpoint and the adapter")
    parser.add_argument("--alfred", type=Path, help="ALFRED's steps as gzipped JSON Lines of {text, action}")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="case files to keep out of training")
    parser.add_argument("--layers", type=int, default=LAYER_COUNT)
    parser.add_argument("--steps", type=int, default=STEP_COUNT)
    parser.add_argument("--rows", type=int, default=ROW_COUNT, help="rows of tokens in each step")
    parser.add_argument("--device", default="cpu", help="or cuda, which is untried")
    parser.add_argument("--workers", type=int, default=0, help="processes that compose sentences")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def rate_at(step: int, share_left: float) -> float:
    return PEAK_RATE * min(1, (step + 1) / WARMUP_STEPS, share_left / DECAY_SHARE)


def save(out: Path, reader: Reader) -> None:
    torch.save(reader.state_dict(), out / "partial")
    (out / "partial").replace(out / "checkpoint.pt")
    save_file(reader.export(), out / "partial", {"layers": str(len(reader.layers))})
    (out / "partial").replace(out / "reader.safetensors")


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(arguments.threads)
    torch.manual_seed(arguments.seed)
    reader = Reader(arguments.base, arguments.layers, sum(SIZES)).to(arguments.device)
    groups = [{"params": [reader.heads]}, {"params": [reader.markers, *reader.layers.parameters()]}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for layer in reader.layers:
        layer.compile()
    batches = Batches(arguments.base, arguments.alfred, arguments.exclude, arguments.seed, arguments.rows)
    loader = DataLoader(batches, None, sampler=range(arguments.steps), num_workers=arguments.workers)
    recent = []
    for step, drawn in enumerate(loader):
        for group, factor in zip(optimizer.param_groups, (HEAD_RATE_FACTOR, 1), strict=True):
            group["lr"] = factor * rate_at(step, 1 - step / arguments.steps)
        batch = moved(drawn, arguments.device)
        outputs = reader(batch["tokens"], batch["positions"])
        losses = torch.stack([tag_loss(outputs, batch), kind_loss(outputs, batch)])
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(losses.detach())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == arguments.steps:
            save(arguments.out, reader)
            tags, kinds = torch.stack(recent).mean(0).tolist()
            print(time.strftime("%T"), step + 1, f"tags {tags:.3f} kinds {kinds:.3f}", flush=True)
            recent = []
    measure(reader, arguments.base)


if __name__ == "__main__":
    main()
