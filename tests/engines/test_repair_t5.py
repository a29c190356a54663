"""Check and repair around a real model, t5-small, which has no symbol for <, {, Ö or Ł."""

import pytest
import transformers
from toy_models import T5, converted_t5

import fairseq_rare

LANGS = {"source_lang": "en", "target_lang": "de"}


def own_output():
    """The model as its library's manual calls it."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(T5)

    def translate(sentences):
        prompts = [f"translate English to German: {sentence}" for sentence in sentences]
        inputs = tokenizer(prompts, return_tensors="pt", padding=True)
        ids = model.generate(**inputs, num_beams=4, max_new_tokens=80)
        return tokenizer.batch_decode(ids, skip_special_tokens=True)

    return translate


@pytest.fixture(scope="module", params=["transformers", "ctranslate2", "function"])
def translator(request, once):
    if request.param == "function":
        return fairseq_rare.from_function(own_output(), **LANGS)
    model = T5 if request.param == "transformers" else converted_t5(once)
    return fairseq_rare.from_pretrained(model, beam=4, **LANGS)


def test_tags_placeholders_names_numbers_and_paths_arrive_intact(translator):
    expected = {
        "Click <b>Save</b> to store {count} files in %(folder)s.": [
            "Klicken Sie auf <b>Speichern</b>",
            " {count} Dateien in %(folder)s ",
        ],
        "The meeting with Łukasz Żółć in Kraków starts at 14:35 🙂.": [
            " mit Łukasz Żółć in Krakau ",
            " um 14:35 ",
            " 🙂.",
        ],
        "The company earned 1,234,567.89 dollars": [" 1.234.567,89 Dollar"],
        "Open 東京 and choose ~/my_dir/file_v2.txt.": [
            "Öffnen Sie 東京 und wählen Sie ~/my_dir/file_v2.txt"
        ],
    }
    for found, parts in zip(
        translator.translate_with_records(expected), expected.values(), strict=True
    ):
        assert all(part in found.text for part in parts) and not found.review, found.text


def test_a_sentence_that_passes_the_check_is_the_models_own_output():
    sentences = ["The children went home at 5 o'clock.", "Prices rose by 3.5% in 2019."]
    own = own_output()(sentences)
    assert fairseq_rare.from_pretrained(T5, **LANGS).translate(sentences) == own


def test_counts_accents_and_untranslated_text_are_looked_after(once):
    translator = fairseq_rare.from_pretrained(converted_t5(once), **LANGS)
    count, name, english = translator.translate_with_records(
        ["%d files", "Norwegian Bokmål", "%(from)s-%(to)s relationship"]
    )
    assert count.text == "%d Dateien" and name.text.endswith("Bokmål")
    assert bool(english.review) == ("relationship" in english.text)


def test_a_loop_is_not_written_out(once):
    languages = {"source_lang": "en", "target_lang": "fr"}
    assert len(fairseq_rare.from_pretrained(converted_t5(once), **languages).translate("Del")) < 60


def test_plain_shows_the_damage(once):
    plain = fairseq_rare.from_pretrained(converted_t5(once), restore_rare=False, **LANGS)
    assert plain.translate("Open the file.") == "ffnen Sie die Datei."


def test_a_sentence_longer_than_the_model_takes_is_translated_to_its_end(once):
    sentence = "the dog sleeps in the garden, " * 100 + "and the cat reads {book}."
    translator = fairseq_rare.from_pretrained(converted_t5(once), beam=1, **LANGS)
    (found,) = translator.translate_with_records(sentence)
    assert "{book}" in found.text[-40:] and any("in parts" in reason for reason in found.review)
