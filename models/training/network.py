"""The lower layers of SmolLM2 with a LoRA adapter and the reader's heads."""

import json
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

RANK = 16
LORA_SCALE = 2.0
# The lowest layers stay as they are, which saves their backward pass.
FROZEN_LAYERS = 2


class Adapted(nn.Module):
    """Projections that share an input, fused into one frozen matrix with one low-rank update."""

    def __init__(self, base: dict[str, Tensor], names: list[str], tuned: bool) -> None:
        super().__init__()
        self.names = names
        self.sizes = [base[name].shape[0] for name in names]
        self.weight = torch.cat([base[name] for name in names]).float()
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5) if tuned else None
        self.up = nn.Parameter(torch.zeros(outputs, RANK)) if tuned else None

    def forward(self, x: Tensor) -> Tensor:
        y = F.linear(x, self.weight)
        if self.down is None:
            return y
        return torch.addmm(y, F.linear(x, self.down), self.up.T, alpha=LORA_SCALE)

    def export(self) -> dict[str, Tensor]:
        if self.down is None:
            return {}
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
            return Adapted(base, [f"{prefix}.{part}.weight" for part in parts], index >= FROZEN_LAYERS)

        self.qkv = adapted("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        self.out = adapted("self_attn.o_proj")
        self.gate_up = adapted("mlp.gate_proj", "mlp.up_proj")
        self.down = adapted("mlp.down_proj")
        self.attention_norm = base[f"{prefix}.input_layernorm.weight"].float()
        self.mlp_norm = base[f"{prefix}.post_attention_layernorm.weight"].float()
        self.head_size = config["hidden_size"] // config["num_attention_heads"]
        self.epsilon = config["rms_norm_eps"]

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, mask: Tensor) -> Tensor:
        def rotate(t: Tensor) -> Tensor:
            return t * cos + t.roll(self.head_size // 2, -1) * sin

        qkv = self.qkv(F.rms_norm(x, x.shape[-1:], self.attention_norm, self.epsilon))
        q, k, v = (t.view(1, len(x), -1, self.head_size).transpose(1, 2) for t in qkv.split(self.qkv.sizes, -1))
        attended = F.scaled_dot_product_attention(rotate(q), rotate(k), v, mask, enable_gqa=True)
        x = x + self.out(attended.transpose(1, 2).reshape(x.shape))
        gate, up = self.gate_up(F.rms_norm(x, x.shape[-1:], self.mlp_norm, self.epsilon)).chunk(2, -1)
        return x + self.down(F.silu(gate) * up)


class Reader(nn.Module):
    def __init__(self, base_dir: Path, layer_count: int, output_count: int) -> None:
        super().__init__()
        self.config = json.loads((base_dir / "config.json").read_text())
        base = load_file(base_dir / "model.safetensors")
        self.embedding = base["model.embed_tokens.weight"].float()
        self.layers = nn.ModuleList(Layer(base, index, self.config) for index in range(layer_count))
        self.heads = nn.Parameter(torch.randn(output_count, self.config["hidden_size"]) * 0.01)

    def forward(self, sequences: list[list[int]]) -> Tensor:
        """Logits for every token. The sequences are packed end to end, so nothing is padded."""
        tokens = torch.tensor([token for sequence in sequences for token in sequence])
        positions = torch.cat([torch.arange(len(sequence)) for sequence in sequences])
        owner = (positions == 0).cumsum(0)
        visible = (owner[:, None] == owner[None, :]).tril()
        mask = torch.zeros(visible.shape).masked_fill(~visible, float("-inf"))
        half = self.layers[0].head_size // 2
        angles = positions[:, None] * self.config["rope_theta"] ** (-torch.arange(half) / half)
        cos, sin = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], -1)
        x = self.embedding[tokens]
        for layer in self.layers:
            x = layer(x, cos, sin, mask)
        return F.linear(F.rms_norm(x, x.shape[-1:], None, self.config["rms_norm_eps"]), self.heads)

    def export(self) -> dict[str, Tensor]:
        tensors = {"heads": self.heads}
        for module in self.modules():
            if isinstance(module, Adapted):
                tensors |= module.export()
        return {name: tensor.detach().to(torch.bfloat16).clone() for name, tensor in tensors.items()}
