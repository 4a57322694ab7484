"""Relation prediction with the weights of a fewlabel model, in PyTorch and in onnxruntime with int8."""

import json
from pathlib import Path

import numpy as np
from relation_training import (
    PREDICTION_BATCH_SIZE,
    create_batches,
    load_encoder,
    mark_entities,
)

from harness import run_job, time_repeatedly

# fewlabel's layer names, and the transformers modules whose weights each one concatenates.
LAYERS = {
    "attention": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mixNorm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "outputNorm": ["output.LayerNorm"],
}


def open_model(directory):
    """Returns a fewlabel model's relations, and a function that reads one of its weights."""
    from safetensors import safe_open

    manifest = json.loads(Path(directory, "model.json").read_text())
    tensors, state = safe_open(Path(directory, manifest["tensorFile"]), "numpy"), manifest["state"]
    weight = lambda name: tensors.get_tensor(state["weights"][name]["data"]["$tensor"]).reshape(
        state["weights"][name]["shape"]
    )
    return state["relations"], weight


def load_tuned_encoder(encoder, weight):
    """The default recipe does not train the embeddings."""
    import torch

    model = load_encoder(encoder)[1].eval()
    for index, layer in enumerate(model.encoder.layer):
        for name, modules in LAYERS.items():
            for kind in ("weight", "bias"):
                for module, values in zip(modules, np.split(weight(f"layer{index}.{name}.{kind}"), len(modules))):
                    layer.get_parameter(f"{module}.{kind}").data = torch.tensor(values)
    return model


def export_int8(model, encoder, out):
    """Exports, fuses attention and the other BERT patterns, and quantizes, as onnxruntime's guide recommends."""
    import contextlib
    import sys
    import tempfile

    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    class ExportableEncoder(torch.nn.Module):
        """The encoder, with attention in the form that onnxruntime's fusion recognizes."""

        def __init__(self, bert):
            super().__init__()
            self.bert = bert

        def forward(self, input_ids, attention_mask):
            mask = (1.0 - attention_mask.unsqueeze(1).unsqueeze(2).float()) * -10000.0
            x = self.bert.embeddings(input_ids=input_ids, token_type_ids=torch.zeros_like(input_ids))
            heads, width = self.bert.config.num_attention_heads, self.bert.config.hidden_size
            split_heads = lambda y: y.view(y.size()[:-1] + (heads, width // heads))
            for layer in self.bert.encoder.layer:
                attention = layer.attention.self
                scores = split_heads(attention.query(x)).permute(0, 2, 1, 3) @ split_heads(attention.key(x)).permute(
                    0, 2, 3, 1
                )
                context = (scores / (width // heads) ** 0.5 + mask).softmax(-1) @ split_heads(
                    attention.value(x)
                ).permute(0, 2, 1, 3)
                context = context.permute(0, 2, 1, 3).contiguous()
                x = layer.attention.output(context.view(context.size()[:-2] + (width,)), x)
                x = layer.output(layer.intermediate(x), x)
            return x

    bert = load_tuned_encoder(encoder, open_model(model)[1])
    names, sample = ["input_ids", "attention_mask"], torch.ones(2, 8, dtype=torch.long)
    with tempfile.TemporaryDirectory() as directory, contextlib.redirect_stdout(sys.stderr):
        file = f"{directory}/model.onnx"
        axes = {name: {0: "batch", 1: "length"} for name in names}
        torch.onnx.export(
            ExportableEncoder(bert).eval(),
            (sample, sample),
            file,
            input_names=names,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        fused = optimize_model(file, "bert", bert.config.num_attention_heads, bert.config.hidden_size)
        fused.save_model_to_file(file)
        quantize_dynamic(file, out, per_channel=True, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
    return fused.get_fused_operator_statistics()


def create_encode_function(onnx_file, encoder, weight):
    """Returns a function from padded token ids and their mask to each token's vector."""
    if onnx_file:
        import onnxruntime

        session = onnxruntime.InferenceSession(onnx_file)
        return lambda batch: session.run(None, batch)[0]
    import torch

    model = load_tuned_encoder(encoder, weight)
    return torch.inference_mode()(
        lambda batch: model(**{name: torch.from_numpy(ids) for name, ids in batch.items()})[0].numpy()
    )


def load_tokenizer(encoder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)


def predict_relations(model, encoder, examples, singly, onnx_file=None):
    from threadpoolctl import threadpool_limits

    relations, weight = open_model(model)
    tokenizer, encode = load_tokenizer(encoder), create_encode_function(onnx_file, encoder, weight)
    head, bias = weight("head.weight"), weight("head.bias")
    # Idle BLAS threads would busy-wait and compete with the encoder's threads.
    threadpool_limits(1, "blas")

    def classify(batch_examples):
        predicted = [None] * len(batch_examples)
        for batch in create_batches(mark_entities(tokenizer, batch_examples), PREDICTION_BATCH_SIZE):
            hidden = encode(dict(tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, return_tensors="np")))
            for vectors, (_, pairs) in zip(hidden, batch):
                for row, spans in pairs:
                    pooled = np.concatenate([vectors[first : last + 1].mean(0) for first, last in [(0, 0), *spans]])
                    predicted[row] = relations[(head @ pooled + bias).argmax()]
        return predicted

    classify(examples[:PREDICTION_BATCH_SIZE])
    if not singly:
        return time_repeatedly(lambda: classify(examples))
    run = time_repeatedly(lambda: [classify([example])[0] for example in examples])
    return {**run, "seconds": run["seconds"] / len(examples)}


def tokenize_examples(encoder, examples):
    tokenizer = load_tokenizer(encoder)
    return time_repeatedly(lambda: sum(len(pairs) for _, pairs in mark_entities(tokenizer, examples)))


run_job(globals())
