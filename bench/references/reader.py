"""The reader's network, loss and optimiser in PyTorch, written with its convolutions."""

import base64
import math
from collections.abc import Iterable

import torch
import torch.nn.functional as F

Weights = dict[str, torch.Tensor]
HEIGHT, FRAME = 32, 4
REACHES = (1, 2, 1, 4, 2, 6)


def scores(weights: Weights, ink: torch.Tensor, epsilon: float = 1e-5) -> torch.Tensor:
    """Maps rows of ink [row, 32, 4 × frames + 4] to logits [row, frame, class]."""
    patches, strokes = weights["patches.weight"], weights["strokes.weight"]
    x = F.relu(F.conv2d((ink[:, None].float() - 64) / 96, patches.view(-1, 1, 8, 8), stride=FRAME))
    kernel = strokes.view(len(strokes), 3, 3, -1).permute(0, 3, 2, 1)  # stored as tap, patch, feature
    x = F.relu(F.conv2d(x, kernel, stride=(2, 1), padding=(0, 1)))
    x = F.linear(x.permute(0, 3, 2, 1).flatten(2), weights["columns.weight"])
    for layer in range(sum(name.endswith(".mix.weight") for name in weights)):
        mix, reach = weights[f"blocks.{layer}.mix.weight"], REACHES[layer % len(REACHES)]
        kernel = mix.view(len(mix), 3, -1).transpose(1, 2)
        y = F.conv1d(
            F.layer_norm(x, x.shape[-1:], eps=epsilon).transpose(1, 2), kernel, padding=reach, dilation=reach
        )
        x = x + F.linear(F.relu(y).transpose(1, 2), weights[f"blocks.{layer}.back.weight"])
    x = F.layer_norm(x, x.shape[-1:], eps=epsilon)
    return F.linear(x, weights["classes.weight"], weights["classes.bias"])


def loss(logits: torch.Tensor, classes: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
    """PyTorch's CTC on each letter's window by itself, and blanks everywhere else."""
    chances = logits.log_softmax(-1)
    rows, starts = windows.nonzero(as_tuple=True)
    frames = (starts[None] + torch.arange(3)[:, None]).clamp(max=logits.shape[1] - 1)
    letters, one = classes[rows, starts], torch.ones_like(rows)
    named = F.ctc_loss(chances[rows, frames], letters[:, None], windows[rows, starts], one, reduction="sum")
    return 3 * (named - chances[..., 0][classes == 0].sum()) / classes.numel()


def is_matrix(name: str) -> bool:
    return not name.startswith("classes.")


class Muon:
    """Momentum with equal singular values, as torch.optim.Muon has it, but in f32: a CPU is slow at bf16."""

    def __init__(self, matrices: Iterable[torch.Tensor], beta: float, decay: float) -> None:
        self.momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}
        self.beta, self.decay = beta, decay

    def step(self, rate: float) -> None:
        for matrix, momentum in self.momenta.items():
            momentum.lerp_(matrix.grad, 1 - self.beta)
            x = matrix.grad.lerp(momentum, self.beta)
            tall = x.shape[0] > x.shape[1]
            x = (x.T if tall else x) / x.norm()
            for _ in range(5):
                gram = x @ x.T
                x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
            matrix.data.mul_(1 - rate * self.decay)
            matrix.data.sub_(x.T if tall else x, alpha=rate * 0.2 * math.sqrt(max(matrix.shape)))


class Learner:
    """Takes steps as the plans of the readers do."""

    def __init__(self, weights: Weights, decay: float = 0.05) -> None:
        self.weights = {name: tensor.clone().requires_grad_() for name, tensor in weights.items()}
        self.muon = Muon((w for name, w in self.weights.items() if is_matrix(name)), 0.9, decay)
        rest = [w for name, w in self.weights.items() if not is_matrix(name)]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0)

    def step(
        self, ink: torch.Tensor, classes: torch.Tensor, windows: torch.Tensor, rate: float
    ) -> tuple[float, float]:
        """Returns the loss and the gradient's norm."""
        for weight in self.weights.values():
            weight.grad = None
        value = loss(scores(self.weights, ink), classes, windows)
        value.backward()
        norm = torch.nn.utils.clip_grad_norm_(self.weights.values(), 1)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        self.muon.step(rate)
        return value.item(), norm.item()


def batch_of(rows: list[dict]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Reads the rows of a line of batches.jsonl."""
    lessons = [row["lesson"] for row in rows]
    ink = torch.tensor([list(base64.b64decode(lesson["ink"])) for lesson in lessons], dtype=torch.uint8)
    classes, windows = (torch.tensor([lesson[key] for lesson in lessons]) for key in ("classes", "windows"))
    return ink.view(len(rows), HEIGHT, -1), classes, windows
