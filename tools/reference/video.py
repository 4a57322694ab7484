"""Writes the reference values for the video tests. Needs `npm ci`, and from PyPI: torch,
opencv-contrib-python-headless and ai-edge-litert."""

import json
from pathlib import Path

import cv2
import numpy as np
import torch
from ai_edge_litert.interpreter import Interpreter
from attention_model import Cvae, Localizer

ROOT = Path(__file__).parents[2]


def write_fixture(package, name, content):
    directory = ROOT / "packages" / package / "test/fixtures"
    directory.mkdir(exist_ok=True)
    (directory / name).write_text(json.dumps(content, separators=(",", ":")) + "\n")


def to_rounded_list(values, digits=5):
    return [float(f"{value:.{digits}g}") for value in np.ravel(values).tolist()]


def create_sine_values(shape, phase, size=1.0):
    """Deterministic values, which the tests compute with the same formula."""
    return (size * np.sin(phase + 1.7 * np.arange(np.prod(shape)) ** 1.1)).astype("f").reshape(shape)


def write_tflite_fixture():
    outputs = {}
    for name, size in [("pose_solution_packed_assets.data", 224), ("pose_landmark_full.tflite", 256)]:
        model = Interpreter(str(ROOT / "node_modules/@mediapipe/pose" / name))
        model.allocate_tensors()
        image = 0.5 + 0.5 * np.sin(np.arange(3 * size * size) / 50)
        model.set_tensor(model.get_input_details()[0]["index"], image.astype("f").reshape(1, size, size, 3))
        model.invoke()
        results = [model.get_tensor(output["index"]).ravel() for output in model.get_output_details()]
        outputs[name] = [to_rounded_list(result[:: max(1, len(result) // 40)]) for result in results]
    write_fixture("nn-runtime", "litert.json", outputs)


def write_flow_fixture():
    """A textured square moves over a textured background that moves in another direction."""
    random = np.random.default_rng(0)
    background, square = (
        cv2.normalize(cv2.GaussianBlur(random.random((80, 80)), (0, 0), 2), None, 0, 255, cv2.NORM_MINMAX) for _ in "ab"
    )
    frames = []
    for step in (0, 1):
        frame = background[10:58, 10 + step : 66 + step].copy()
        frame[12 + 2 * step : 32 + 2 * step, 14 + 3 * step : 34 + 3 * step] = square[:20, :20]
        frames.append(frame.astype(np.uint8))
    result = cv2.optflow.DualTVL1OpticalFlow_create().calc(*frames, None)
    write_fixture(
        "cvae-loc",
        "opencv-flow.json",
        {
            "width": 56,
            "height": 48,
            "frames": [frame.ravel().tolist() for frame in frames],
            "flow": [to_rounded_list(result[..., axis], 3) for axis in (0, 1)],
        },
    )


def write_loss_fixture():
    width, model, cvae = 8, Localizer(8, 2, 0), Cvae(8)
    layers = {"attention": model.attention, "classifier": model.classifier}
    layers |= {f"cvae/{name}{i}": network[2 * i] for name, network in cvae.named_children() for i in range(3)}
    weights = {
        f"{name}/{kind}": tensor
        for name, layer in layers.items()
        for kind, tensor in [("kernel", layer.weight), ("bias", layer.bias)]
    }
    for i, name in enumerate(["query/kernel", "key/kernel", "value"]):
        weights[name] = model.heads.in_proj_weight[i * width : (i + 1) * width]
    weights |= {
        "query/bias": model.heads.in_proj_bias[:width],
        "key/bias": model.heads.in_proj_bias[width : 2 * width],
        "output": model.heads.out_proj.weight,
    }
    with torch.no_grad():
        for name, tensor in weights.items():
            values = torch.tensor(
                create_sine_values(tuple(tensor.shape)[::-1], len(name), 0.15 if "cvae" in name else 0.6)
            )
            tensor.copy_(values.t())
    x, noise = torch.tensor(create_sine_values((3, 6, width), 0)), torch.tensor(create_sine_values((3, 6, 128), 1))
    targets = torch.tensor([[1.0, 0, 0], [1, 1, 0], [0, 0, 1]])
    lengths = [6, 4, 5]
    generative = discriminative = 0
    for bag, length in enumerate(lengths):
        features, bag_noise = x[bag : bag + 1, :length], noise[bag : bag + 1, :length]
        attention = model.compute_attention(features)
        generative += cvae.compute_loss(features, attention.detach(), bag_noise)
        discriminative += model.compute_loss(
            features, attention, targets[bag : bag + 1]
        ) + 0.5 * cvae.compute_reconstruction_loss(features, attention, bag_noise)
    (encoder,) = torch.autograd.grad(generative, cvae.encoder[0].bias)
    projections, classifier = torch.autograd.grad(discriminative, [model.heads.in_proj_weight, model.classifier.weight])
    gradients = {
        "query/kernel": projections[:width].t(),
        "value": projections[2 * width :].t(),
        "classifier/kernel": classifier.t(),
    }
    write_fixture(
        "cvae-loc",
        "pytorch-losses.json",
        {
            "lengths": lengths,
            "targets": to_rounded_list(targets),
            "objectives": [
                {"loss": generative.item(), "gradients": {"cvae/encoder0/bias": to_rounded_list(encoder)}},
                {
                    "loss": discriminative.item(),
                    "gradients": {name: to_rounded_list(value) for name, value in gradients.items()},
                },
            ],
        },
    )


write_tflite_fixture()
write_flow_fixture()
write_loss_fixture()
