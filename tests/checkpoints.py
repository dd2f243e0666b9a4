"""A tiny random checkpoint of each family, and a toy task for it."""

import io
import json
import random

import sentencepiece
import tokenizers
import torch
import transformers as hf

SUBJECTS = ["Брат", "Батько", "Учитель", "Сусід", "Лікар", "Водій"]
VERBS = ["знає", "каже", "бачить", "чує", "думає"]
ENDINGS = ["день минув", "дощ іде", "потяг прибув", "хліб свіжий", "сад цвіте"]
_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
_BART = {"d_model": 64, "dropout": 0, "attention_dropout": 0} | {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in (("layers", 1), ("attention_heads", 4), ("ffn_dim", 64), ("layerdrop", 0.0))
}
_ROBERTA = {
    "hidden_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "intermediate_size": 64,
    "max_position_embeddings": 130,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}


def write_toy_task(folder):
    """Every other source lacks its comma."""
    rng = random.Random(0)
    targets = [
        f"{rng.choice(SUBJECTS)} {rng.choice(VERBS)}, що {rng.choice(ENDINGS)}."
        for _ in range(1_500)
    ]
    sources = [text.replace(",", "") if i % 2 else text for i, text in enumerate(targets)]
    m2 = "S Брат чує що сад цвіте .\nA 2 2|||P|||,|||REQUIRED|||-NONE-|||0\n"
    for name, lines in (("source", sources), ("target", targets), ("m2", [m2])):
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return targets


def write_tiny_encoder(folder, texts):
    """An XLM-R with random weights."""
    model, pieces = sentencepiece_model(texts, 45)
    specials = [(piece, 0.0) for piece in _SPECIALS]
    vocabulary = specials + [(piece, -1.0) for piece in pieces]
    hf.XLMRobertaTokenizer(vocab=vocabulary).save_pretrained(folder)
    (folder / "sentencepiece.bpe.model").write_bytes(model)
    torch.manual_seed(0)
    config = hf.XLMRobertaConfig(
        vocab_size=64,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    hf.XLMRobertaModel(config).save_pretrained(folder)


def sentencepiece_model(texts, size, kind="unigram"):
    """Its bytes, and its pieces without the special ones."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=size,
        model_type=kind,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return model.getvalue(), [pieces.id_to_piece(i) for i in range(3, len(pieces))]


def _unigram(texts, specials=_SPECIALS):
    return [(piece, -1.0) for piece in (*specials, *sentencepiece_model(texts, 100)[1])]


def _mt5(folder, texts):
    tokenizer = hf.T5Tokenizer(vocab=_unigram(texts, ["<pad>", "</s>", "<unk>"]), extra_ids=0)
    shape = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_decoder_layers": 1}
    config = hf.MT5Config(vocab_size=len(tokenizer) + 5, num_heads=4, dropout_rate=0.0, **shape)
    network = hf.MT5ForConditionalGeneration(config)
    # The published ones have an output layer of their own.
    network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.shared.weight) / 8)
    return tokenizer, network


def _m2m100(folder, texts):
    model, pieces = sentencepiece_model(texts, 100, "bpe")
    (folder / "spm").write_bytes(model)
    (folder / "vocab").write_text(
        json.dumps({p: i for i, p in enumerate(_SPECIALS + pieces[::-1])})
    )
    tokenizer = hf.M2M100Tokenizer(str(folder / "vocab"), str(folder / "spm"), "uk", "uk")
    config = hf.M2M100Config(vocab_size=len(pieces) + 4 + 108, init_std=0.1, **_BART)
    return tokenizer, hf.M2M100ForConditionalGeneration(config)


def _mbart50(folder, texts):
    tokenizer = hf.MBart50Tokenizer(vocab=_unigram(texts), src_lang="uk_UA", tgt_lang="uk_UA")
    config = hf.MBartConfig(
        vocab_size=len(tokenizer), scale_embedding=True, decoder_start_token_id=2, **_BART
    )
    return tokenizer, hf.MBartForConditionalGeneration(config)


def _roberta_pair(folder, texts):
    trained = tokenizers.ByteLevelBPETokenizer()
    trained.train_from_iterator(texts, 450, special_tokens=[*_SPECIALS, "<mask>"])
    stored = json.loads(trained.to_str())["model"]
    tokenizer = hf.RobertaTokenizer(stored["vocab"], [tuple(pair) for pair in stored["merges"]])
    sides = (hf.RobertaConfig(vocab_size=len(tokenizer), **_ROBERTA) for _ in range(2))
    config = hf.EncoderDecoderConfig.from_encoder_decoder_configs(*sides)
    return tokenizer, hf.EncoderDecoderModel(config)


def _encoder(folder, texts):
    tokenizer = hf.XLMRobertaTokenizer(vocab=_unigram(texts))
    return tokenizer, hf.XLMRobertaModel(hf.XLMRobertaConfig(vocab_size=len(tokenizer), **_ROBERTA))


_MAKERS = {
    "mt5": _mt5,
    "m2m100": _m2m100,
    "mbart50": _mbart50,
    "roberta": _roberta_pair,
    "encoder": _encoder,
}


def write_checkpoint(family, folder, texts):
    folder.mkdir()
    torch.manual_seed(0)
    tokenizer, network = _MAKERS[family](folder, texts)
    # Fresh biases and norms are all alike, and would hide one that a conversion misplaced.
    with torch.no_grad():
        for weight in network.parameters():
            if weight.ndim == 1:
                weight.add_(torch.randn_like(weight) / 10)
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)
    return tokenizer, network.eval()
