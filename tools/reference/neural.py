"""Writes the fixtures of nn-runtime and relext-nt: values from PyTorch and transformers.

pip install torch transformers && python tools/reference/neural.py && npm run format
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertForMaskedLM, XLMRobertaConfig, XLMRobertaModel

PACKAGES = Path(__file__).parents[2] / "packages"
TEXTS = ["The storm caused the flood.", "Rivers contain 3 stones, naïve!", "观音即观世音菩萨 😀𠮷", "a"]
WORDS = (
    "the a of is in by was and from near today storm flood fire smoke virus fever rain box bag river lake "
    "stone coin apple fish contain caused led to holds inside lies saw 3 , . ! $ # 观 音 即 世 菩 萨"
).split()
SIZES = dict(hidden_size=32, num_hidden_layers=2, num_attention_heads=4, intermediate_size=48, initializer_range=0.2)


def create_adamw_fixture():
    """Six clipped steps of least squares, with two of warm-up."""
    inputs, targets = torch.randn(5, 3), torch.randn(5, 2)
    weight, bias = torch.randn(3, 2, requires_grad=True), torch.randn(2, requires_grad=True)
    initial_tensors = dict(inputs=inputs, targets=targets, weight=weight, bias=bias)
    fixture = {name: values.flatten().tolist() for name, values in initial_tensors.items()}
    optimizer = torch.optim.AdamW([dict(params=[weight], weight_decay=0.1), dict(params=[bias], weight_decay=0)])
    for rate_factor in [0.5, 1, 1, 0.75, 0.5, 0.25]:
        for group in optimizer.param_groups:
            group["lr"] = 0.3 * rate_factor
        optimizer.zero_grad()
        ((inputs @ weight + bias - targets).square().sum() / 5).backward()
        torch.nn.utils.clip_grad_norm_([weight, bias], 2)
        optimizer.step()
    return fixture | dict(trained=weight.flatten().tolist() + bias.tolist())


def write_runtime_fixtures():
    directory = PACKAGES / "nn-runtime/test/fixtures"
    directory.mkdir(exist_ok=True)
    (directory / "adamw.json").write_text(json.dumps(create_adamw_fixture()))
    values = torch.tensor([[1.5, -2.0, 0.0], [2.0**-20, 1024.0, -0.375]])
    tensors = dict(single=values, half=values.half(), brain=values.bfloat16(), ids=torch.arange(3))
    save_file(tensors, directory / "types.safetensors", metadata=dict(format="pt"))


def create_wordpiece_tokenizer():
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, "##s", "naive"]
    tokenizer = Tokenizer(models.WordPiece({token: id for id, token in enumerate(vocabulary)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer, vocabulary


def create_unigram_tokenizer():
    tokens = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "▁",
        *(f"▁{word}" for word in WORDS),
        *"abcdefghinorstvRT.,!音即观世菩萨",
    ]
    tokenizer = Tokenizer(models.Unigram([(token, -1 - id / 100) for id, token in enumerate(tokens)], 3))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    return tokenizer


def save_encoder(name, model, tokenizer):
    """Saves a tiny encoder with random weights, and its token ids and outputs for TEXTS."""
    directory = PACKAGES / "relext-nt/test/fixtures" / name
    for weights in model.parameters():
        if weights.ndim == 1:
            weights.data += 0.1 * torch.randn_like(weights)
    model.eval().save_pretrained(directory)
    ids = [tokenizer.encode(text).ids for text in TEXTS]
    outputs = [model.base_model(torch.tensor([row])).last_hidden_state.flatten().tolist() for row in ids]
    cases = [dict(text=text, ids=row, output=[round(x, 5) for x in out]) for text, row, out in zip(TEXTS, ids, outputs)]
    (directory / "expected.json").write_text(json.dumps(cases, ensure_ascii=False))
    return directory


torch.manual_seed(0)
write_runtime_fixtures()
tokenizer, vocabulary = create_wordpiece_tokenizer()
bert = BertForMaskedLM(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=48, **SIZES))
(save_encoder("tiny-bert", bert, tokenizer) / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
tokenizer = create_unigram_tokenizer()
config = XLMRobertaConfig(vocab_size=tokenizer.get_vocab_size(), max_position_embeddings=50, type_vocab_size=1, **SIZES)
tokenizer.save(str(save_encoder("tiny-xlm-r", XLMRobertaModel(config), tokenizer) / "tokenizer.json"), pretty=False)
