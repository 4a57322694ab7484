"""LoRA steps and prediction of a BERT encoder with random weights, in PyTorch on a GPU, in bfloat16."""

import statistics

import peft
import torch
import transformers

from harness import run_job, time_call, time_repeatedly

VOCABULARY_SIZE, SENTENCES_PER_STEP, PREDICTION_BATCH_SIZE = 1000, 16, 256


def create_model(layer_count, width):
    config = transformers.BertConfig(
        vocab_size=VOCABULARY_SIZE,
        hidden_size=width,
        num_hidden_layers=layer_count,
        num_attention_heads=12,
        intermediate_size=4 * width,
        attention_probs_dropout_prob=0,
    )
    return transformers.BertModel(config, add_pooling_layer=False).to("cuda", torch.bfloat16)


def encode_batch(model, lengths):
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    tokens = torch.randint(VOCABULARY_SIZE, mask.shape)
    return model(input_ids=tokens.cuda(), attention_mask=mask.cuda()).last_hidden_state


def split_batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def time_steps(layer_count, width, lengths):
    config = peft.LoraConfig(r=16, lora_alpha=16, target_modules="all-linear")
    model = peft.get_peft_model(create_model(layer_count, width), config).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-3, fused=True)

    def take_step(batch):
        with torch.autocast("cuda", torch.bfloat16):
            loss = encode_batch(model, batch).float().mean((0, 1)).square().sum()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    runs = [time_call(lambda: take_step(batch)) for batch in split_batches(lengths, SENTENCES_PER_STEP)]
    return {"seconds": statistics.median(run["seconds"] for run in runs[1:]), "result": runs[-1]["result"]}


def time_prediction(layer_count, width, lengths):
    model = create_model(layer_count, width).eval()
    batches = split_batches(sorted(lengths), PREDICTION_BATCH_SIZE)

    @torch.inference_mode()
    def predict():
        return len([encode_batch(model, batch).mean(2).cpu() for batch in batches])

    predict()
    return time_repeatedly(predict)


run_job(globals())
