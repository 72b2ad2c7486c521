"""The lower layers of SmolLM2, attending both ways, with a LoRA adapter and the reader's heads."""

import json
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from markup import HEADS

RANK = 16
LORA_SCALE = 2.0


def as_served(weight: Tensor) -> Tensor:
    """Rounds a matrix to Q8_0, which is all of it that a robot gets."""
    if weight.dim() == 1:
        return weight.float()
    blocks = weight.float().reshape(-1, 32)
    scales = (blocks.abs().amax(-1, keepdim=True) / 127).half().float()
    return ((blocks / scales.clamp(min=1e-12)).round().clamp(-127, 127) * scales).reshape(weight.shape)


def frozen(tensor: Tensor) -> Tensor:
    """It follows its module to a GPU, and stays out of checkpoints."""
    return nn.Buffer(tensor, persistent=False)


class Adapted(nn.Module):
    """Projections that share an input, fused into one frozen matrix with one low-rank update."""

    def __init__(self, base: dict[str, Tensor], names: list[str]) -> None:
        super().__init__()
        self.names = names
        self.sizes = [base[name].shape[0] for name in names]
        self.weight = frozen(torch.cat([base[name] for name in names]).bfloat16())
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        # Kept apart from the frozen matrix, the update needs no gradient of that matrix's size.
        x = x.bfloat16()
        low = F.linear(x, self.down.bfloat16()) * LORA_SCALE
        return F.linear(x, self.weight) + F.linear(low, self.up.bfloat16())

    def export(self) -> dict[str, Tensor]:
        tensors = {}
        for name, up in zip(self.names, self.up.split(self.sizes), strict=True):
            tensors[f"{name}.down"] = self.down
            tensors[f"{name}.up"] = up * LORA_SCALE
        return tensors


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], index: int, config: dict) -> None:
        super().__init__()
        prefix = f"model.layers.{index}"

        def adapted(*parts: str) -> Adapted:
            return Adapted(base, [f"{prefix}.{part}.weight" for part in parts])

        self.qkv = adapted("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        self.out = adapted("self_attn.o_proj")
        self.gate_up = adapted("mlp.gate_proj", "mlp.up_proj")
        self.down = adapted("mlp.down_proj")
        self.attention_norm = frozen(base[f"{prefix}.input_layernorm.weight"])
        self.mlp_norm = frozen(base[f"{prefix}.post_attention_layernorm.weight"])
        self.head_size = config["hidden_size"] // config["num_attention_heads"]
        self.epsilon = config["rms_norm_eps"]

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, mask: Tensor) -> Tensor:
        def rotate(t: Tensor) -> Tensor:
            return (t * cos + t.roll(self.head_size // 2, -1) * sin).to(t.dtype)

        qkv = self.qkv(F.rms_norm(x, x.shape[-1:], self.attention_norm, self.epsilon))
        q, k, v = (t.unflatten(-1, (-1, self.head_size)).transpose(1, 2) for t in qkv.split(self.qkv.sizes, -1))
        # The heads that share a key are stacked, which makes fewer and larger products.
        q = rotate(q).unflatten(1, (k.shape[1], -1))
        scores = (q.flatten(2, 3) @ rotate(k).mT).unflatten(2, q.shape[2:4]).float() * self.head_size**-0.5
        weights = (scores + mask).softmax(-1).bfloat16()
        attended = (weights.flatten(2, 3) @ v).view(q.shape).flatten(1, 2)
        x = x + self.out(attended.transpose(1, 2).reshape(x.shape))
        gate, up = self.gate_up(F.rms_norm(x, x.shape[-1:], self.mlp_norm, self.epsilon)).chunk(2, -1)
        return x + self.down(F.silu(gate) * up)


class Reader(nn.Module):
    def __init__(self, base_dir: Path, layer_count: int, output_count: int) -> None:
        super().__init__()
        self.config = json.loads((base_dir / "config.json").read_text())
        base = {name: as_served(tensor) for name, tensor in load_file(base_dir / "model.safetensors").items()}
        self.embedding = frozen(base["model.embed_tokens.weight"])
        self.marker_tokens = frozen(torch.tensor(HEADS["markerTokens"]))
        self.layers = nn.ModuleList(Layer(base, index, self.config) for index in range(layer_count))
        size = self.config["hidden_size"]
        self.heads = nn.Parameter(torch.randn(output_count, size) * 0.01)
        self.markers = nn.Parameter(torch.randn(len(HEADS["markerTokens"]), size) * 0.1)

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """Logits for every token. Each row holds several sequences, and a token sees the whole of its own."""
        owner = (positions == 0).cumsum(-1)
        mask = torch.where(owner[:, :, None] == owner[:, None, :], 0, -1e9)[:, None, None]
        half = self.layers[0].head_size // 2
        rates = self.config["rope_theta"] ** (-torch.arange(half, device=tokens.device) / half)
        angles = positions[:, None, :, None] * rates
        cos, sin = torch.cat([angles.cos()] * 2, -1), torch.cat([-angles.sin(), angles.sin()], -1)
        is_marker = (tokens[..., None] == self.marker_tokens).float()
        x = self.embedding[tokens] * (1 - is_marker.sum(-1, keepdim=True)) + is_marker @ self.markers
        for layer in self.layers:
            x = layer(x, cos, sin, mask)
        return F.linear(F.rms_norm(x, x.shape[-1:], None, self.config["rms_norm_eps"]), self.heads)

    def export(self) -> dict[str, Tensor]:
        tensors = {"heads": self.heads, "markers": self.markers}
        for module in self.modules():
            if isinstance(module, Adapted):
                tensors |= module.export()
        return {name: tensor.detach().bfloat16().cpu().clone() for name, tensor in tensors.items()}
