"""The trainer's models in PyTorch, for tests to hold it to and for benchmarks to time it beside.

PHD and the screenshot model stand on transformers. PTP is written from its paper, with the tensor
names of the published checkpoint. Each takes a batch as a dictionary and returns the loss.
"""

from __future__ import annotations

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import LlamaConfig, LlamaForCausalLM, ViTMAEConfig, ViTMAEForPreTraining

Batch = dict[str, Tensor]
Network = dict[str, Any]  # the section of a preset


def patches_of(pixels: Tensor, width: int) -> Tensor:
    """Cuts uint8 strips [batch, 16, length, 3] into patches [batch, patch, value] from 0 to 1."""
    return pixels.unflatten(2, (-1, width)).transpose(1, 2).flatten(2) / 255


def patch_loss(prediction: Tensor, patches: Tensor, counted: Tensor) -> Tensor:
    target = (patches - patches.mean(-1, keepdim=True)) / (patches.var(-1, keepdim=True) + 1e-6).sqrt()
    return (((prediction - target) ** 2).mean(-1) * counted).sum() / counted.sum()


def within(lengths: Tensor, places: int) -> Tensor:
    return torch.arange(places, device=lengths.device) < lengths[:, None]


def take(x: Tensor, places: Tensor) -> Tensor:
    return x[torch.arange(len(x), device=x.device)[:, None], places]


def named(**children: nn.Module) -> Any:
    return nn.ModuleDict(children)


def attend(q: Tensor, k: Tensor, v: Tensor, heads: int, seen: Tensor | None, scale: float | None) -> Tensor:
    """Attends to the keys that are seen, [batch, key], or with None to those up to the query."""
    q, k, v = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (q, k, v))
    mask = None if seen is None else seen[:, None, None, :]
    mixed = F.scaled_dot_product_attention(q, k, v, mask, is_causal=seen is None, scale=scale)
    return mixed.transpose(1, 2).flatten(2)


class PHD(nn.Module):
    def __init__(self, network: Network, dropout: float) -> None:
        super().__init__()
        keys = {key: value for key, value in network.items() if hasattr(ViTMAEConfig(), key)}
        del keys["model_type"]
        self.model = ViTMAEForPreTraining(
            ViTMAEConfig(**keys, hidden_dropout_prob=dropout, attn_implementation="sdpa")
        )

    def forward(self, batch: Batch) -> Tensor:
        return self.model(batch["pixels"].permute(0, 3, 1, 2) / 255).loss


class ViTBlock(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.dropout = heads, nn.Dropout(dropout)
        self.layernorm_before, self.layernorm_after = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)
        projections = named(**{name: nn.Linear(width, width) for name in ("query", "key", "value")})
        self.attention = named(attention=projections, output=named(dense=nn.Linear(width, width)))
        self.intermediate, self.output = (
            named(dense=nn.Linear(width, inner)),
            named(dense=nn.Linear(inner, width)),
        )

    def forward(self, x: Tensor, seen: Tensor) -> Tensor:
        normal = self.layernorm_before(x)
        q, k, v = (project(normal) for project in self.attention.attention.values())
        x = x + self.dropout(self.attention.output.dense(attend(q, k, v, self.heads, seen, None)))
        return x + self.dropout(self.output.dense(F.gelu(self.intermediate.dense(self.layernorm_after(x)))))


def text_norm(width: int) -> Any:
    return named(layer_norm=nn.LayerNorm(width, 1e-6))


class TextAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.layer_norm = heads, text_norm(width)
        self.attention = named(
            **{name: nn.Linear(width, width, bias=False) for name in ("query", "key", "value", "output")}
        )

    def forward(self, x: Tensor, seen: Tensor | None = None, memory: Tensor | None = None) -> Tensor:
        x, layers = self.layer_norm.layer_norm(x), self.attention
        memory = x if memory is None else memory
        return layers.output(
            attend(layers.query(x), layers.key(memory), layers.value(memory), self.heads, seen, 1.0)
        )


class TextStack(nn.Module):
    """The decoder of text, or without memory the encoder of the text-only comparison."""

    def __init__(self, width: int, size: list[int], dropout: float, decodes: bool) -> None:
        super().__init__()
        layers, heads, inner = size
        self.embed_pos, self.dropout = nn.Embedding(2050, width), nn.Dropout(dropout)
        self.embed_layer_norm, self.final_layer_norm = text_norm(width), text_norm(width)
        self.layer = nn.ModuleList()
        for _ in range(layers):
            gated = named(
                wi_0=nn.Linear(width, inner, False),
                wi_1=nn.Linear(width, inner, False),
                wo=nn.Linear(inner, width, False),
            )
            block = named(
                self_attention=TextAttention(width, heads),
                mlp=named(layer_norm=text_norm(width), DenseReluDense=gated),
            )
            if decodes:
                block["encoder_decoder_attention"] = TextAttention(width, heads)
            self.layer.append(block)

    def forward(self, x: Tensor, seen: Tensor, memory: Tensor | None = None) -> Tensor:
        x = self.dropout(self.embed_layer_norm.layer_norm(x + self.embed_pos.weight[2 : 2 + x.shape[1]]))
        for block in self.layer:
            x = x + self.dropout(block.self_attention(x, seen if memory is None else None))
            if memory is not None:
                x = x + self.dropout(block.encoder_decoder_attention(x, seen, memory))
            normal, gated = block.mlp.layer_norm.layer_norm(x), block.mlp.DenseReluDense
            x = x + self.dropout(
                gated.wo(F.gelu(gated.wi_0(normal), approximate="tanh") * gated.wi_1(normal))
            )
        return self.final_layer_norm.layer_norm(x)


def sizes(network: Network, prefix: str) -> list[int]:
    return [
        network[prefix + key] for key in ("num_hidden_layers", "num_attention_heads", "intermediate_size")
    ]


class PTP(nn.Module):
    """Its batch holds pixels, text_patches, tokens and token_counts, and may hold the noise that
    picks the masked patches; or for text only, input_tokens and input_token_counts."""

    def __init__(self, network: Network, dropout: float) -> None:
        super().__init__()
        self.network, width = network, network["hidden_size"]
        self.patch_width = network.get("patch_width", 16)
        if network.get("text_loss", True):
            self.decoder = TextStack(width, sizes(network, "text_"), dropout, decodes=True)
            self.decoder.embed_tokens = nn.Embedding(network["vocab_size"], width)
        if network.get("text_only"):
            self.text_encoder = TextStack(width, sizes(network, ""), dropout, decodes=False)
            return

        def blocks(width: int, prefix: str) -> nn.ModuleList:
            layers, heads, inner = sizes(network, prefix)
            return nn.ModuleList(ViTBlock(width, heads, inner, dropout) for _ in range(layers))

        def table(rows: int, width: int, trained: bool) -> nn.Parameter:
            return nn.Parameter(0.02 * torch.randn(1, rows, width), requires_grad=trained)

        patch = (16, self.patch_width)
        embeddings = named(patch_embeddings=named(projection=nn.Conv2d(3, width, patch, patch)))
        embeddings.cls_token, embeddings.position_embeddings = table(1, width, True), table(530, width, False)
        if network.get("embedding_layernorm"):
            embeddings["layernorm"] = nn.LayerNorm(width, 1e-12)
        self.encoder = named(
            embeddings=embeddings,
            encoder=named(layer=blocks(width, "")),
            layernorm=nn.LayerNorm(width, 1e-12),
        )
        if network.get("patch_loss", True):
            narrow = network["decoder_hidden_size"]
            self.mae_decoder = named(
                decoder_embed=nn.Linear(width, narrow),
                decoder_layers=blocks(narrow, "decoder_"),
                decoder_norm=nn.LayerNorm(narrow, 1e-5),
                decoder_pred=nn.Linear(narrow, 16 * self.patch_width * 3),
            )
            self.mae_decoder.mask_token, self.mae_decoder.decoder_pos_embed = (
                table(1, narrow, True),
                table(530, narrow, False),
            )

    def begun(self, tokens: Tensor) -> Tensor:
        return self.decoder.embed_tokens(F.pad(tokens, (1, 0), value=self.network.get("begin", 0)))

    def forward(self, batch: Batch) -> Tensor:
        if self.network.get("text_only"):
            x = self.begun(batch["input_tokens"])
            seen = within(batch["input_token_counts"] + 1, x.shape[1])
            loss, states = 0, self.text_encoder(x, seen)
        else:
            loss, states, seen = self.read_image(batch)
        if not self.network.get("text_loss", True):
            return loss
        tokens = batch["tokens"]
        logits = self.decoder(self.begun(tokens)[:, :-1], seen, states) @ self.decoder.embed_tokens.weight.T
        targets = tokens.where(within(batch["token_counts"], tokens.shape[1]), -100)
        return loss + F.cross_entropy(logits.flatten(0, 1), targets.flatten())

    def read_image(self, batch: Batch) -> tuple[Any, Tensor, Tensor]:
        embeddings = self.encoder.embeddings
        x = embeddings.patch_embeddings.projection(batch["pixels"].permute(0, 3, 1, 2) / 255).flatten(2).mT
        count, visible = x.shape[1], int(x.shape[1] * (1 - self.network["mask_ratio"]))
        x = x + embeddings.position_embeddings[:, 1 : count + 1]
        if "layernorm" in embeddings:
            x = embeddings.layernorm(x)
        order = (batch["noise"] if "noise" in batch else torch.rand(x.shape[:2], device=x.device)).argsort(1)
        attended = within(batch["text_patches"], count)
        cls = (embeddings.cls_token + embeddings.position_embeddings[:, :1]).expand(len(x), -1, -1)
        x = torch.cat([cls, take(x, order[:, :visible])], 1)
        seen = F.pad(take(attended, order[:, :visible]), (1, 0), value=True)
        for block in self.encoder.encoder.layer:
            x = block(x, seen)
        states = self.encoder.layernorm(x)
        if not self.network.get("patch_loss", True):
            return 0, states, seen

        decoder, ranks = self.mae_decoder, order.argsort(1)
        x = decoder.decoder_embed(states)
        filled = torch.cat([x[:, 1:], decoder.mask_token.expand(len(x), count - visible, -1)], 1)
        x = torch.cat([x[:, :1], take(filled, ranks)], 1) + decoder.decoder_pos_embed[:, : count + 1]
        for block in decoder.decoder_layers:
            x = block(x, F.pad(attended, (1, 0), value=True))
        prediction = decoder.decoder_pred(decoder.decoder_norm(x))[:, 1:]
        patches = patches_of(batch["pixels"], self.patch_width)
        return patch_loss(prediction, patches, attended & (ranks >= visible)), states, seen


class Screenshot(LlamaForCausalLM):
    """Its batch holds pixels, text_patches and tokens. As in the paper's code, blank patches stay in
    the sequence and are hidden; with compact, they are left out as Foxing does, which is quicker."""

    def __init__(self, network: Network, dropout: float) -> None:
        keys = {
            key: value
            for key, value in network.items()
            if hasattr(LlamaConfig(), key) and key != "model_type"
        }
        super().__init__(
            LlamaConfig(**keys, rms_norm_eps=network["layer_norm_eps"], attn_implementation="sdpa")
        )
        self.network = network
        self.model.patch_projection = nn.Linear(768, network["hidden_size"])
        self.patch_head = nn.Linear(network["hidden_size"], 768)

    def forward(self, batch: Batch) -> Tensor:
        patches, lengths = patches_of(batch["pixels"], 16), batch["text_patches"]
        count, image = patches.shape[1], self.config.vocab_size - 3
        frame = [self.network.get("begin", 1), image, self.network.get("newline", 13), image + 1]
        ids = torch.cat([lengths.new_tensor(frame).expand(len(lengths), -1), batch["tokens"]], 1)[
            :, : 768 - count
        ]
        embedded = self.model.embed_tokens(ids)
        x = torch.cat([embedded[:, :2], self.model.patch_projection(patches), embedded[:, 2:]], 1)
        attended = within(lengths, count)
        seen = F.pad(attended, (2, ids.shape[1] - 2), value=True)
        if compact := self.network.get("compact"):
            places = (~seen).int().argsort(dim=1, stable=True)[:, :compact]
            states = self.model(
                inputs_embeds=take(x, places), position_ids=places, use_cache=False
            ).last_hidden_state
            text = lengths[:, None] + 3 + torch.arange(ids.shape[1] - 4, device=x.device)
            count = min(count, compact - 1)
        else:
            states = self.model(inputs_embeds=x, attention_mask=seen, use_cache=False).last_hidden_state
            text = torch.arange(count + 3, x.shape[1] - 1, device=x.device).expand(len(x), -1)
        # The newline is predicted from the last patch that holds text, and the text from </img> on.
        logits = self.lm_head(take(states, torch.cat([lengths[:, None] + 1, text], 1)))
        loss = F.cross_entropy(logits.flatten(0, 1), torch.cat([ids[:, 2:3], ids[:, 4:]], 1).flatten())
        return loss + patch_loss(
            self.patch_head(states[:, 1 : count + 1]), patches[:, :count], attended[:, :count]
        )


def padded(lists: list[list[int]]) -> tuple[Tensor, Tensor]:
    """Returns lists of ids as one tensor, and their lengths."""
    longest = max(map(len, lists))
    return torch.tensor([ids + [0] * (longest - len(ids)) for ids in lists]), torch.tensor(
        list(map(len, lists))
    )


def labels_of(columns: dict[str, list[Any]]) -> Batch:
    """Turns a strip dataset's columns into the part of a batch that is not pixels."""
    batch = {"text_patches": torch.tensor(columns["text_patches"])}
    for name in ("tokens", "input_tokens"):
        if name in columns:
            batch[name], batch[name[:-1] + "_counts"] = padded(columns[name])
    return batch
