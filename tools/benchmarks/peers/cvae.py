"""The paper's training in PyTorch, with every feature in memory."""

import statistics
import sys
from pathlib import Path

import numpy as np
import torch

from harness import run_job, time_call

sys.path.append(str(Path(__file__).parents[2] / "reference"))
from attention_model import Cvae, Localizer  # noqa: E402


def time_epochs(examples, epochs):
    labels = sorted({label for example in examples for label in example["labels"]})
    features = torch.tensor(np.stack([np.load(example["video"]) for example in examples]))
    features /= features.square().mean().sqrt()
    targets = torch.tensor(
        [
            [float(label in example["labels"]) for label in labels] + [float(not example["labels"])]
            for example in examples
        ]
    )
    model, cvae = Localizer(features.shape[2], len(labels)), Cvae(features.shape[2])
    optimizers = {network: torch.optim.Adam(network.parameters(), 1e-3, fused=True) for network in (cvae, model)}

    def train_epoch():
        for network, optimizer in optimizers.items():
            model.requires_grad_(network is model).train(network is model)
            cvae.requires_grad_(network is cvae)
            for batch in torch.randperm(len(features)).split(32):
                x = features[batch]
                attention, noise = model.compute_attention(x), torch.randn(*x.shape[:2], 128)
                if network is cvae:
                    loss = cvae.compute_loss(x, attention, noise)
                else:
                    loss = model.compute_loss(x, attention, targets[batch]) + 0.5 * cvae.compute_reconstruction_loss(
                        x, attention, noise
                    )
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()

    return {"seconds": statistics.median(time_call(train_epoch)["seconds"] for _ in range(epochs)), "result": epochs}


run_job(globals())
