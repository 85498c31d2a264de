"""A small convolutional CTC line recogniser that trains in under a minute on one core."""

from __future__ import annotations

import string

import numpy as np
import torch
from torch import Tensor, nn

from .lines import HEIGHT, PIECE, Array, Line

ALPHABET = "\0 " + string.ascii_letters + string.digits + "ÄÖÜäöüß.,;:!?-—()'\"„"  # 0 is CTC's blank
CODES = {char: code for code, char in enumerate(ALPHABET)}
LETTERS_TO_A_STEP = 200  # 16 pieces of lines, or 4 whole ones
WIDTH = 128


def convolution(inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int]) -> nn.Module:
    padding = (size[0] // 2 if size[0] % 2 else 0, size[1] // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class Recogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            convolution(1, 16, (5, 5), (2, 2)),
            convolution(16, 48, (3, 3), (2, 2)),
            convolution(48, 64, (3, 3), (2, 1)),
            convolution(64, WIDTH, (HEIGHT // 8, 1), (1, 1)),
        )
        self.context = nn.ModuleList(convolution(WIDTH, WIDTH, (1, 3), (1, 1)) for _ in range(2))
        self.letters = nn.Linear(WIDTH, len(ALPHABET))

    def forward(self, pixels: Array) -> Tensor:
        """Takes lines × HEIGHT × columns, and gives columns/4 × lines × letters."""
        x = (torch.from_numpy(pixels)[:, None] / 255).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            x = self.features(x)
            for layer in self.context:
                x = x + layer(x)
            return self.letters(x[:, :, 0].permute(2, 0, 1)).float().log_softmax(2)


def train(lines: list[Line], steps: int, seed: int) -> Recogniser:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    lines = [line for line in lines if set(line.text) <= CODES.keys()]
    size = round(LETTERS_TO_A_STEP / np.mean([len(line.text) for line in lines]))
    model = Recogniser().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        batch = [lines[i] for i in random.integers(len(lines), size=size)]
        longest = max(line.pixels.shape[1] for line in batch)
        width = longest + -longest % PIECE
        pixels = np.zeros((size, HEIGHT, width), np.uint8)
        for into, line in zip(pixels, batch, strict=True):
            left = random.integers(width - line.pixels.shape[1] + 1)
            into[:, left : left + line.pixels.shape[1]] = line.pixels
        scores = model(pixels)
        targets = torch.tensor([CODES[char] for line in batch for char in line.text])
        lengths = [len(line.text) for line in batch]
        loss = nn.functional.ctc_loss(scores, targets, [len(scores)] * size, lengths, zero_infinity=True)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return model.eval()


@torch.no_grad()
def read(model: Recogniser, line: Line) -> str:
    # Few different widths, since PyTorch prepares its kernels anew for each.
    pixels = np.pad(line.pixels, ((0, 0), (0, -line.pixels.shape[1] % PIECE)))
    codes = model(pixels[None])[:, 0].argmax(1).unique_consecutive()
    return " ".join("".join(ALPHABET[code] for code in codes.tolist() if code).split())
