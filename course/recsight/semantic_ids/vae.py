"""RQ-VAE: an autoencoder whose bottleneck is a residual quantiser, as in the TIGER paper."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm.auto import trange

from recsight.arrays import Floats
from recsight.semantic_ids.kmeans import rq_kmeans
from recsight.semantic_ids.quantization import Quantization, checked_vectors
from recsight.training import mixed_precision, pick_device, require_finite, seeded

HIDDEN_SIZES = (512, 256, 128)
LATENT_SIZE = 32
COMMITMENT = 0.25
BATCH_SIZE = 512
ITEMS_AT_ONCE = 2048  # in a pass over the catalogue, so that its memory doesn't grow with it


def _perceptron(sizes: tuple[int, ...]) -> nn.Sequential:
    layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


class ResidualAutoencoder(nn.Module):
    def __init__(self, dimensions: int, levels: int, size: int) -> None:
        super().__init__()
        sizes = (dimensions, *HIDDEN_SIZES, LATENT_SIZE)
        self.encoder = _perceptron(sizes)
        self.decoder = _perceptron(sizes[::-1])
        self.codebooks = nn.Parameter(torch.randn(levels, size, LATENT_SIZE))

    def quantize(self, latents: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Per level: the nearest code (levels, n), what it was matched to, and its vector."""
        codes, residuals, chosen = [], [latents], []
        for codebook in self.codebooks:
            codes.append(torch.cdist(residuals[-1].detach(), codebook.detach()).argmin(dim=1))
            chosen.append(functional.embedding(codes[-1], codebook))
            residuals.append(residuals[-1] - chosen[-1].detach())
        return torch.stack(codes), torch.stack(residuals[:-1]), torch.stack(chosen)

    def loss(self, vectors: Tensor, *, quantized: bool) -> Tensor:
        with mixed_precision(vectors.device):
            latents = self.encoder(vectors).float()
        loss = vectors.new_zeros(())
        if quantized:
            _, residuals, chosen = self.quantize(latents)
            loss = loss + functional.mse_loss(chosen, residuals.detach())
            loss = loss + COMMITMENT * functional.mse_loss(residuals, chosen.detach())
            # Straight-through: decode the quantised vector, but send the gradient to the encoder.
            latents = latents + (chosen.sum(dim=0) - latents).detach()
        with mixed_precision(vectors.device):
            rebuilt = self.decoder(latents).float()
        return loss + functional.mse_loss(rebuilt, vectors)

    @torch.no_grad()
    def assign(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Per level: every item's code, and what it was matched to (at level 1, its latent)."""
        pieces = vectors.tensor_split(1 + len(vectors) // ITEMS_AT_ONCE)
        found = [self.quantize(self.encoder(piece))[:2] for piece in pieces]
        codes, residuals = zip(*found, strict=True)
        return torch.cat(codes, dim=1), torch.cat(residuals, dim=1)

    @torch.no_grad()
    def start_from_kmeans(self, vectors: Tensor, seed: int) -> None:
        levels, size, _ = self.codebooks.shape
        _, residuals = self.assign(vectors)
        start = rq_kmeans(residuals[0].cpu().numpy(), levels, size, seed)
        self.codebooks.copy_(torch.from_numpy(start.codebooks))

    @torch.no_grad()
    def restart_dead_codes(self, vectors: Tensor) -> None:
        """Move each code that no item uses onto a random item, as it would get no gradient."""
        codes, residuals = self.assign(vectors)
        for codebook, tokens, inputs in zip(self.codebooks, codes, residuals, strict=True):
            dead = tokens.bincount(minlength=len(codebook)) == 0
            codebook[dead] = inputs[torch.randperm(len(inputs))[: int(dead.sum())]]


def rq_vae(
    vectors: Floats,
    levels: int = 3,
    size: int = 256,
    seed: int = 0,
    *,
    epochs: int = 100,
    prevent_collapse: bool = True,
    device: str | None = None,
    progress: bool = True,
) -> Quantization:
    """Train an RQ-VAE on the vectors and return their codes.

    Two things prevent collapse: the codebooks start from k-means, once a tenth of the epochs has
    given the encoder something to cluster, and dead codes are restarted.
    """
    if epochs < 1:
        raise ValueError(f"epochs must be at least 1, not {epochs}")
    inputs = torch.from_numpy(checked_vectors(vectors, levels, size)).to(pick_device(device))
    inputs = inputs - inputs.mean(dim=0)
    inputs = inputs / inputs.std().clamp(min=1e-12)
    with seeded(seed):
        model = ResidualAutoencoder(inputs.shape[1], levels, size).to(inputs.device)
        optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
        warm_up = epochs // 10 if prevent_collapse else 0
        for epoch in trange(epochs, desc="RQ-VAE", unit="epoch", disable=not progress):
            if prevent_collapse and epoch == warm_up:
                model.start_from_kmeans(inputs, seed)
            elif prevent_collapse and epoch > warm_up:
                model.restart_dead_codes(inputs)
            for batch in inputs[torch.randperm(len(inputs))].split(BATCH_SIZE):
                loss = model.loss(batch, quantized=epoch >= warm_up)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            require_finite(loss.item(), epoch + 1)
            schedule.step()
    codes = model.assign(inputs)[0].T
    return Quantization(codes.cpu().numpy(), model.codebooks.detach().cpu().numpy())
