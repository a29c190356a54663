"""Tiny models of each Hugging Face family, built, trained and converted by the real libraries.

All translate the toy language, which they call German, into English. They train for a moment:
enough to end their sentences, and too little to be right.
"""

import json
from collections import Counter
from pathlib import Path

import sentencepiece

TOY = Path(__file__).parents[2] / "examples/toy"
T5 = "google-t5/t5-small"
CODES = {
    "marian": ("de", ">>eng<<"),
    "m2m": ("de", "en"),
    "nllb": ("deu_Latn", "eng_Latn"),
    "mbart": ("de_DE", "en_XX"),
    "mbart50": ("de_DE", "en_XX"),
}
TOKENIZER_FILES = "tokenizer.json tokenizer_config.json *.model *.spm".split()


def toy_lines(name):
    return (TOY / name).read_text().splitlines()


COMMON = [word for word, _ in Counter(" ".join(toy_lines("train.en")).split()).most_common(30)]
"""The English words that are made tokens of their own."""


def train_sentencepiece(path, names=("train.xx", "train.en"), model_type="unigram"):
    whole_words = [f"▁{word}" for word in COMMON if "train.en" in names]
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([line for name in names for line in toy_lines(name)[:300]]),
            model_writer=file,
            model_type=model_type,
            vocab_size=300,
            hard_vocab_limit=False,
            user_defined_symbols=whole_words if model_type == "unigram" else [],
            num_threads=1,
            minloglevel=2,
        )
    model = sentencepiece.SentencePieceProcessor(str(path))
    return [(model.id_to_piece(i), model.get_score(i)) for i in range(3, len(model))]


def _tokenizer(family, folder):
    import transformers

    def vocabulary(tokens):
        path = folder / "vocab.json"
        path.write_text(json.dumps({token: i for i, token in enumerate(dict.fromkeys(tokens))}))
        return str(path)

    if family == "marian":
        source, target = folder / "source.spm", folder / "target.spm"
        pieces = train_sentencepiece(source, ["train.xx"]) + train_sentencepiece(
            target, ["train.en"]
        )
        tokens = ["</s>", "<unk>", ">>eng<<", ">>nld<<", *dict(pieces), "<pad>"]
        return transformers.MarianTokenizer(
            str(source), str(target), vocabulary(tokens), source_lang="de", target_lang="gmw"
        )
    path = folder / "sentencepiece.bpe.model"
    pieces = train_sentencepiece(path, model_type="unigram" if "mbart" in family else "bpe")
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    languages = dict(zip(("src_lang", "tgt_lang"), CODES[family], strict=True))
    if family == "m2m":
        tokens = vocabulary([*specials, *dict(pieces)])
        tags = list(transformers.M2M100Tokenizer(tokens, str(path)).lang_token_to_id)
        return transformers.M2M100Tokenizer(
            tokens, str(path), num_madeup_words=0, additional_special_tokens=tags, **languages
        )
    if family == "nllb":
        tokens = [*specials, *dict(pieces)]
        merges = [
            (token[:cut], token[cut:])
            for token in dict(pieces)
            for cut in range(1, len(token))
            if token[:cut] in tokens and token[cut:] in tokens
        ]
        ids = {token: i for i, token in enumerate(tokens)}
        return transformers.NllbTokenizer(ids, merges, **languages)
    kind = transformers.MBartTokenizer if family == "mbart" else transformers.MBart50Tokenizer
    tags = [(tag, 0.0) for tag in kind().lang_code_to_id]
    tags.append(("<mask>", 0.0))
    return kind([(token, 0.0) for token in specials] + pieces + tags, bos_token="<s>", **languages)


def library_inputs(family, tokenizer, sources, targets=None):
    """As each family's page in the docs of transformers has it."""
    if family == "marian":
        sources = [f">>eng<< {source}" for source in sources]
    return tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")


def library_options(family, tokenizer):
    if family == "marian":
        return {}
    tag = tokenizer.convert_tokens_to_ids("__en__" if family == "m2m" else CODES[family][1])
    return {"decoder_start_token_id" if family == "mbart" else "forced_bos_token_id": tag}


def build(family, folder):
    import torch
    import transformers

    folder.mkdir()
    tokenizer = _tokenizer(family, folder)
    kind = {"marian": "marian", "m2m": "m2m_100", "nllb": "m2m_100"}.get(family, "mbart")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=max(len(tokenizer), len(tokenizer.get_vocab())),
        d_model=32,
        dropout=0,
        scale_embedding=True,
        max_position_embeddings=512 if family == "marian" else 1024,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        forced_eos_token_id=None,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    config.encoder_layerdrop = config.decoder_layerdrop = 0.0
    if family == "marian":
        config.decoder_start_token_id = tokenizer.pad_token_id
    elif family != "mbart":
        config.decoder_start_token_id = tokenizer.eos_token_id
    if kind == "mbart":
        config.normalize_before = True
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    # Only words that are one token: the model would spell others in ways of its own.
    whole = [word for word in COMMON if f"▁{word}" in tokenizer.get_vocab()]
    sources, targets = toy_lines("train.xx"), toy_lines("train.en")
    targets = [" ".join(word for word in line.split() if word in whole) for line in targets]
    for start in range(0, 960, 16):
        rows = slice(start, start + 16)
        batch = library_inputs(family, tokenizer, sources[rows], targets[rows])
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        if family == "marian":  # Marian's decoder starts from zeros, and the converter relies on it
            model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def convert(model, folder, copy_files, quantization=None):
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(str(model), copy_files=copy_files).convert(
        str(folder), quantization=quantization
    )


def toy_model(once, family, library="transformers"):
    original = once(f"toy-{family}", lambda path: build(family, path))
    if library == "transformers":
        return original
    files = [path.name for pattern in TOKENIZER_FILES for path in original.glob(pattern)]
    return once(f"toy-{family}-ct2", lambda path: convert(original, path, files))


def converted_t5(once):
    """t5-small for CTranslate2, in int8, with its tokenizer."""
    files = ["tokenizer.json", "tokenizer_config.json", "spiece.model"]
    return once("t5-ct2", lambda path: convert(T5, path, files, "int8"))


def linked_copy(source, folder, without=()):
    """A copy to damage. Remove a file before writing it, for each is a link."""
    folder.mkdir(exist_ok=True)
    for path in Path(source).iterdir():
        if not any(path.match(pattern) for pattern in without):
            (folder / path.name).symlink_to(path)
    return folder
