"""Relation classification with PyTorch and transformers."""

import random
import time

import numpy as np

from harness import run_job

TRAINING_BATCH_SIZE = 16
PREDICTION_BATCH_SIZE = 32
BATCHES_PER_SORT_GROUP = 50


def load_encoder(encoder):
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return (
        transformers.AutoTokenizer.from_pretrained(encoder),
        transformers.AutoModel.from_pretrained(encoder, add_pooling_layer=False),
    )


def encode_texts(encoder, texts):
    tokenizer, model = load_encoder(encoder)
    batches = [tokenizer(text, return_tensors="pt") for text in texts]
    return [
        {"ids": batch.input_ids[0].tolist(), "vectors": model(**batch).last_hidden_state.flatten().tolist()}
        for batch in batches
    ]


def mark_entities(tokenizer, examples):
    """Marks entities in text order, as fewlabel does, so that a pair and its reverse share one pass."""
    pairs_by_text = {}
    for row, example in enumerate(examples):
        spans = [tuple(example[side]["pos"]) for side in "ht"]
        marks = sorted((offset, mark) for span, mark in zip(sorted(spans), "$#") for offset in span)
        text, end, mark_offsets = "", 0, {"$": [], "#": []}
        for offset, mark in marks:
            text += example["text"][end:offset].strip() + " "
            mark_offsets[mark].append(len(text))
            text, end = text + mark + " ", offset
        text += example["text"][end:].strip()
        pairs_by_text.setdefault(text, []).append(
            (row, [mark_offsets[m] for m in ("$#" if spans[0] <= spans[1] else "#$")])
        )
    encoded = tokenizer(list(pairs_by_text))
    return [
        (
            encoded.input_ids[i],
            [(row, [[encoded.char_to_token(i, offset) for offset in span] for span in spans]) for row, spans in pairs],
        )
        for i, pairs in enumerate(pairs_by_text.values())
    ]


def compute_logits(tokenizer, model, head, sequences):
    """Returns the row index and the logits of every entity pair in `sequences`."""
    import torch

    hidden = model(**tokenizer.pad({"input_ids": [ids for ids, _ in sequences]}, return_tensors="pt")).last_hidden_state
    pairs = [(i, row, spans) for i, (_, pairs) in enumerate(sequences) for row, spans in pairs]
    pooling = torch.zeros(len(pairs), 3, hidden.shape[1])
    for index, (_, _, spans) in enumerate(pairs):
        for k, (first, last) in enumerate([(0, 0), *spans]):
            pooling[index, k, first : last + 1] = 1 / (last + 1 - first)
    return [row for _, row, _ in pairs], head((pooling @ hidden[[i for i, _, _ in pairs]]).flatten(1))


def create_batches(sequences, size):
    ordered = sorted(sequences, key=lambda sequence: len(sequence[0]))
    return [ordered[offset : offset + size] for offset in range(0, len(ordered), size)]


def predict_rows(tokenizer, model, head, examples):
    import torch

    predicted = {}
    with torch.inference_mode():
        for batch in create_batches(mark_entities(tokenizer, examples), PREDICTION_BATCH_SIZE):
            rows, logits = compute_logits(tokenizer, model.eval(), head.eval(), batch)
            predicted.update(zip(rows, logits.argmax(1).tolist()))
    return [predicted[row] for row in range(len(examples))]


def train_and_predict(encoder, tuning, epochs, seed, train, test):
    import peft
    import torch
    from transformers import get_linear_schedule_with_warmup

    start = time.perf_counter()
    random.seed(seed)
    torch.manual_seed(seed)
    tokenizer, model = load_encoder(encoder)
    classes, labels, counts = np.unique([row["relation"] for row in train], return_inverse=True, return_counts=True)
    head = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(3 * model.config.hidden_size, len(classes)))
    head[1].bias.data = torch.tensor(np.log(counts / counts.sum()), dtype=torch.float32)
    # Updating a multilingual embedding matrix would take longer than the rest of the step.
    model.embeddings.word_embeddings.requires_grad_(False)
    if tuning == "lora":
        model = peft.get_peft_model(model, peft.LoraConfig(r=16, lora_alpha=16, target_modules="all-linear"))
    weights = [p for p in [*model.parameters(), *head.parameters()] if p.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-3 if tuning == "lora" else 1e-4, fused=True)
    sequences = mark_entities(tokenizer, train)
    steps = epochs * -(-len(sequences) // TRAINING_BATCH_SIZE)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    model.train()
    for _ in range(epochs):
        random.shuffle(sequences)
        size = TRAINING_BATCH_SIZE * BATCHES_PER_SORT_GROUP
        batches = [
            b
            for offset in range(0, len(sequences), size)
            for b in create_batches(sequences[offset : offset + size], TRAINING_BATCH_SIZE)
        ]
        random.shuffle(batches)
        for batch in batches:
            rows, logits = compute_logits(tokenizer, model, head, batch)
            torch.nn.functional.cross_entropy(logits, torch.tensor(labels[rows])).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "result": classes[predict_rows(tokenizer, model, head, test)].tolist()}


if __name__ == "__main__":
    run_job(globals())
