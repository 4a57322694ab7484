"""The inspection paper's network for one stream, in plain PyTorch."""

import torch
from torch import nn


def create_mlp(input_size, output_size):
    return nn.Sequential(
        nn.Linear(input_size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, output_size)
    )


class Cvae(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.encoder, self.decoder = create_mlp(width + 1, 256), create_mlp(129, width)

    def compute_error(self, x, z, attention):
        return (x - self.decoder(torch.cat([z, attention], -1))).square().mean()

    def compute_loss(self, x, attention, noise):
        mean, log_variance = self.encoder(torch.cat([x, attention], -1)).chunk(2, -1)
        divergence = 0.5 * ((mean - attention).square() + log_variance.exp() - log_variance - 1).mean()
        return self.compute_error(x, mean + (log_variance / 2).exp() * noise, attention) + 0.1 * divergence

    def compute_reconstruction_loss(self, x, attention, noise):
        return self.compute_error(x, attention + noise, attention)


class Localizer(nn.Module):
    def __init__(self, width, label_count, dropout=0.1):
        super().__init__()
        self.heads = nn.MultiheadAttention(width, 4, dropout, batch_first=True)
        self.attention, self.classifier = nn.Linear(width, 1), nn.Linear(width, label_count + 1)

    def compute_attention(self, x):
        return self.attention(self.heads(x, x, x, need_weights=False)[0]).sigmoid()

    def compute_loss(self, x, attention, targets):
        def classify(weights):
            return self.classifier((weights * x).sum(1) / weights.sum(1)).log_softmax(-1)

        foreground = -(classify(attention) * targets / targets.sum(1, keepdim=True)).sum(1).mean()
        background = -classify(1 - attention)[:, -1].mean()
        with torch.no_grad():
            time = torch.arange(x.shape[1])
            gaussian_kernel = (-(time[:, None] - time).square() / 2).exp()
            activation = (gaussian_kernel / gaussian_kernel.sum(1, keepdim=True)) @ self.classifier(x).softmax(-1)
            label_activation = (activation * targets[:, None])[..., :-1].amax(-1, keepdim=True)
        guide = (attention - label_activation).abs().mean() + (attention - (1 - activation[..., -1:])).abs().mean()
        return foreground + 0.03 * background + 0.1 * guide
