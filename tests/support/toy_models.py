"""Tiny models of each Hugging Face family, with the files that the real ones are published with.

`save_pretrained` would store settings that the published tokenizers lack, such as `tgt_lang`, and
so hide faults. The tokenizers' files are therefore written here, and the library only reads them.

All the models translate the toy language, which they call German, into English. They train for a
moment: enough to end their sentences, and too little to be right.
"""

import json
from collections import Counter
from pathlib import Path

TOY = Path(__file__).parents[2] / "examples/toy"
T5 = "google-t5/t5-small"
CODES = {
    "marian": ("de", ">>eng<<"),
    "m2m": ("de", "en"),
    "nllb": ("deu_Latn", "eng_Latn"),
    "mbart": ("de_DE", "en_XX"),
    "mbart50": ("de_DE", "en_XX"),
    "madlad": ("de", "<2en>"),
}
"""Each family has its own names for the source and the target."""
PUBLISHED_FILES = {
    "marian": "pytorch_model.bin source.spm target.spm vocab.json",
    "marian-two": "pytorch_model.bin source.spm target.spm vocab.json target_vocab.json",
    "m2m": "pytorch_model.bin sentencepiece.bpe.model special_tokens_map.json vocab.json",
    "nllb": "pytorch_model.bin sentencepiece.bpe.model special_tokens_map.json tokenizer.json",
    "mbart": "pytorch_model.bin sentencepiece.bpe.model",
    "mbart50": "model.safetensors sentencepiece.bpe.model special_tokens_map.json",
    "madlad": "model.safetensors spiece.model special_tokens_map.json tokenizer.json",
}
"""Each has these, and config.json, generation_config.json and tokenizer_config.json.

"marian-two" is a Marian model with a vocabulary for each side.
"""
TOKENIZER_FILES = "tokenizer.json tokenizer_config.json *.model *.spm".split()
MISSING_PIECE = "▁teacher"
"""M2M-100's sentencepiece model has this piece and its vocabulary does not, like `▁perhaps`."""

_FAIRSEQ_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
_SPECIALS = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
_NO_LANGUAGES = {"src_lang": None, "tgt_lang": None}
_MADLAD_TAGS = ["<2de>", "<2en>", "<2zh>", "<2zh_Hant>"]


def toy_lines(name):
    return (TOY / name).read_text().splitlines()


COMMON = [word for word, _ in Counter(" ".join(toy_lines("train.en")).split()).most_common(30)]
"""These English words are made tokens of their own."""


def train_sentencepiece(path, names=("train.xx", "train.en"), model_type="unigram", symbols=()):
    """Write a sentencepiece model, and return its pieces but for the three special ones."""
    import sentencepiece

    symbols = list(symbols)
    if model_type == "unigram" and "train.en" in names:
        symbols += [f"▁{word}" for word in COMMON]
    lines = []
    for name in names:
        lines += toy_lines(name)[:300]
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=file,
            model_type=model_type,
            vocab_size=300,
            hard_vocab_limit=False,
            user_defined_symbols=list(dict.fromkeys(symbols)),
            num_threads=1,
            minloglevel=2,
        )
    model = sentencepiece.SentencePieceProcessor(str(path))
    return [model.id_to_piece(index) for index in range(3, len(model))]


def write_json(path, content):
    """Write a file, in place of the link that `linked_copy` may have put there."""
    path.unlink(missing_ok=True)
    path.write_text(json.dumps(content))


def _write_vocabulary(path, tokens):
    ids = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    write_json(path, ids)
    return ids


def _marian_files(folder, two_vocabularies):
    source = train_sentencepiece(folder / "source.spm", ["train.xx"])
    target = train_sentencepiece(folder / "target.spm", ["train.en"])
    settings = {"source_lang": "de", "target_lang": "gmw"}
    first = ["</s>", "<unk>", ">>eng<<", ">>nld<<"]
    if two_vocabularies:
        # The published pairs of vocabularies are equally long.
        size = max(len(source), len(target))
        source += [f"x{number}" for number in range(size - len(source))]
        target += [f"y{number}" for number in range(size - len(target))]
        _write_vocabulary(folder / "target_vocab.json", [*first, *target, "<pad>"])
        ids = _write_vocabulary(folder / "vocab.json", [*first, *source, "<pad>"])
        settings["separate_vocabs"] = True
    else:
        ids = _write_vocabulary(folder / "vocab.json", [*first, *source, *target, "<pad>"])
    write_json(folder / "tokenizer_config.json", settings)
    return {
        "model_type": "marian",
        "vocab_size": len(ids),
        "decoder_vocab_size": len(ids),
        "share_encoder_decoder_embeddings": not two_vocabularies,
        "max_position_embeddings": 512,
        "pad_token_id": ids["<pad>"],
        "decoder_start_token_id": ids["<pad>"],
        "eos_token_id": 0,
        "forced_eos_token_id": 0,
    }


def _m2m_files(folder):
    from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

    path = folder / "sentencepiece.bpe.model"
    pieces = train_sentencepiece(path, model_type="bpe", symbols=[MISSING_PIECE])
    pieces.remove(MISSING_PIECE)
    ids = _write_vocabulary(folder / "vocab.json", [*_FAIRSEQ_SPECIALS, *pieces])
    tags = [f"__{code}__" for code in FAIRSEQ_LANGUAGE_CODES["m2m100"]]
    write_json(folder / "tokenizer_config.json", _NO_LANGUAGES | _SPECIALS)
    write_json(folder / "special_tokens_map.json", _SPECIALS | {"additional_special_tokens": tags})
    made_up_words = 8
    return {"model_type": "m2m_100", "vocab_size": len(ids) + len(tags) + made_up_words}


def _nllb_files(folder):
    import transformers
    from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

    pieces = train_sentencepiece(folder / "sentencepiece.bpe.model", model_type="bpe")
    merges = []
    for piece in pieces:
        for cut in range(1, len(piece)):
            if piece[:cut] in pieces and piece[cut:] in pieces:
                merges.append((piece[:cut], piece[cut:]))
    ids = {token: index for index, token in enumerate([*_FAIRSEQ_SPECIALS, *pieces])}
    tokenizer = transformers.NllbTokenizer(ids, merges)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    named = {"tokenizer_class": "NllbTokenizer"}
    settings = _NO_LANGUAGES | _SPECIALS | named | {"additional_special_tokens": None}
    write_json(folder / "tokenizer_config.json", settings)
    tags = {"additional_special_tokens": FAIRSEQ_LANGUAGE_CODES}
    write_json(folder / "special_tokens_map.json", _SPECIALS | tags)
    # The embeddings are longer than the vocabulary.
    return {"model_type": "m2m_100", "vocab_size": len(tokenizer) + 2} | named


def _make_pieces_ordinary(path):
    """Leave no user-defined piece, which some versions of transformers take for a special token."""
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto.FromString(path.read_bytes())
    for piece in model.pieces:
        if piece.type == piece.USER_DEFINED:
            piece.type = piece.NORMAL
            piece.score = -1
    path.write_bytes(model.SerializeToString())


def _mbart_files(folder, is_mbart_50):
    from transformers.models.mbart import tokenization_mbart
    from transformers.models.mbart50 import tokenization_mbart50

    pieces = train_sentencepiece(folder / "sentencepiece.bpe.model")
    _make_pieces_ordinary(folder / "sentencepiece.bpe.model")
    config = {"model_type": "mbart", "normalize_before": True, "forced_eos_token_id": 2}
    if is_mbart_50:
        tags = tokenization_mbart50.FAIRSEQ_LANGUAGE_CODES
        settings = _NO_LANGUAGES | _SPECIALS | {"language_codes": "ML50"}
        special_tokens = _SPECIALS | {"additional_special_tokens": tags}
        write_json(folder / "special_tokens_map.json", special_tokens)
        config["tokenizer_class"] = "MBart50Tokenizer"
    else:
        tags = tokenization_mbart.FAIRSEQ_LANGUAGE_CODES
        settings = {"model_max_length": 1024}
        config["decoder_start_token_id"] = None
    write_json(folder / "tokenizer_config.json", settings)
    return config | {"vocab_size": len([*_FAIRSEQ_SPECIALS, *pieces, *tags, "<mask>"])}


def _madlad_files(folder):
    import sentencepiece
    import tokenizers

    train_sentencepiece(folder / "spiece.model", symbols=_MADLAD_TAGS)
    model = sentencepiece.SentencePieceProcessor(str(folder / "spiece.model"))
    scored = [(model.id_to_piece(index), model.get_score(index)) for index in range(len(model))]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(scored, unk_id=0))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.decoder = tokenizers.decoders.Metaspace()
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", 2)]
    )
    tokenizer.add_special_tokens(["<unk>", "<s>", "</s>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    specials = {"eos_token": "</s>", "pad_token": "<s>", "unk_token": "<unk>"}
    settings = {"tokenizer_class": "T5Tokenizer", "extra_ids": 0, "additional_special_tokens": []}
    write_json(folder / "tokenizer_config.json", specials | settings)
    write_json(folder / "special_tokens_map.json", specials)
    return {
        "model_type": "t5",
        "vocab_size": len(scored),
        "feed_forward_proj": "gated-gelu",
        "task_specific_params": {},
        "decoder_start_token_id": 0,
        "pad_token_id": 1,
        "eos_token_id": 2,
    }


def _write_tokenizer(family, folder):
    """Write a family's tokenizer, and return what its config.json must say."""
    if family.startswith("marian"):
        return _marian_files(folder, two_vocabularies=family == "marian-two")
    if family.startswith("mbart"):
        return _mbart_files(folder, is_mbart_50=family == "mbart50")
    return {"m2m": _m2m_files, "nllb": _nllb_files, "madlad": _madlad_files}[family](folder)


def _tiny_config(settings):
    import transformers

    if settings["model_type"] == "t5":
        tiny = {"num_layers": 1, "num_heads": 2, "d_kv": 16, "d_ff": 32, "dropout_rate": 0.0}
    else:
        tiny = {"dropout": 0.0, "attention_dropout": 0.0, "scale_embedding": True}
        tiny |= {"max_position_embeddings": 1024, "decoder_start_token_id": 2}
        for side in ("encoder", "decoder"):
            tiny[f"{side}_layers"] = 1
            tiny[f"{side}_attention_heads"] = 2
            tiny[f"{side}_ffn_dim"] = 32
            tiny[f"{side}_layerdrop"] = 0.0
    return transformers.AutoConfig.for_model(d_model=32, **(tiny | settings))


def library_tokenizer(family, folder):
    """Load a tokenizer and give it its languages, as the docs of transformers do."""
    import transformers

    if family.startswith("marian") or family == "madlad":
        return transformers.AutoTokenizer.from_pretrained(folder)
    source, target = CODES[family]
    if family == "nllb":
        # The AutoTokenizer of transformers 5.3 gives NLLB a class that ignores the languages.
        return transformers.NllbTokenizer.from_pretrained(folder, src_lang=source, tgt_lang=target)
    return transformers.AutoTokenizer.from_pretrained(folder, src_lang=source, tgt_lang=target)


def library_inputs(family, tokenizer, sources, targets=None):
    """Encode a batch as the family's page in the docs of transformers does."""
    if family.startswith("marian"):
        sources = [f">>eng<< {source}" for source in sources]
    if family == "madlad":
        sources = [f"<2en> {source}" for source in sources]
    return tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")


def library_options(family, tokenizer):
    """Return what `generate` must be told of the target language."""
    if family.startswith("marian") or family == "madlad":
        return {}
    if family == "m2m":
        return {"forced_bos_token_id": tokenizer.get_lang_id("en")}
    tag = tokenizer.convert_tokens_to_ids(CODES[family][1])
    if family == "mbart":
        return {"decoder_start_token_id": tag}
    return {"forced_bos_token_id": tag}


def _train(family, model, tokenizer):
    import torch

    # Targets keep only the words that are one token: the model would spell others in its own ways.
    vocabulary = getattr(tokenizer, "target_encoder", None) or tokenizer.get_vocab()
    whole = [word for word in COMMON if f"▁{word}" in vocabulary]
    sources = toy_lines("train.xx")
    targets = []
    for line in toy_lines("train.en"):
        targets.append(" ".join(word for word in line.split() if word in whole))

    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    for step in range(120):
        start = step * 16 % 960
        rows = slice(start, start + 16)
        batch = library_inputs(family, tokenizer, sources[rows], targets[rows])
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        if family.startswith("marian"):
            # Marian's decoder starts from zeros, and the converter relies on it.
            model.get_decoder().embed_tokens.weight.data[tokenizer.pad_token_id] = 0


def build(family, folder):
    import torch
    import transformers

    folder.mkdir()
    config = _tiny_config(_write_tokenizer(family, folder))
    config.save_pretrained(folder)
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    _train(family, model, library_tokenizer(family, folder))

    # The published settings of the search cap it at a length that is too short for long sources.
    model.generation_config.update(max_length=200, num_beams=5)
    if family.startswith("marian"):
        model.generation_config.bad_words_ids = [[config.pad_token_id]]
    model.save_pretrained(folder)
    published = PUBLISHED_FILES[family].split()
    if "pytorch_model.bin" in published:
        (folder / "model.safetensors").unlink()
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    published += ["config.json", "generation_config.json", "tokenizer_config.json"]
    assert sorted(path.name for path in folder.iterdir()) == sorted(published)


def convert(model, folder, copy_files, quantization=None):
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(str(model), copy_files=copy_files)
    converter.convert(str(folder), quantization=quantization)


def toy_model(once, family, library="transformers"):
    original = once(f"toy-{family}", lambda path: build(family, path))
    if library == "transformers":
        return original
    files = []
    for pattern in TOKENIZER_FILES:
        files += [path.name for path in original.glob(pattern)]
    return once(f"toy-{family}-ct2", lambda path: convert(original, path, files))


def converted_t5(once):
    """Return t5-small for CTranslate2, in int8, with its tokenizer."""
    files = ["tokenizer.json", "tokenizer_config.json", "spiece.model"]
    return once("t5-ct2", lambda path: convert(T5, path, files, "int8"))


def linked_copy(source, folder, without=()):
    """Make a copy to damage. Remove a file before writing it, for each is a link."""
    folder.mkdir(exist_ok=True, parents=True)
    for path in Path(source).iterdir():
        if not any(path.match(pattern) for pattern in without):
            (folder / path.name).symlink_to(path)
    return folder
