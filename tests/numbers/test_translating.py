"""What the pipeline makes of a number that is right, unclear or wrong."""

import pytest
from functions import table, wrap


def translated(langs, source, translations):
    translator = wrap(table(translations), *langs.split())
    [result] = translator.translate_with_records([source])
    return result.record["translation"], bool(result.record["review"]), len(translator.seen)


@pytest.mark.parametrize(
    ("langs", "source", "written", "is_marked"),
    [
        ("en de", "The talk runs 1:30-3:00 pm.", "Er geht von 13:30 bis 15:00 Uhr.", False),
        ("en de", "We walked 5 miles.", "Wir gingen 8 km.", False),
        ("en cs", "It is 4.5 billion years old.", "Vznikla před 4,5 miliardami let.", False),
        ("en ja", "It costs $699.", "価格は699ドルです。", False),
        ("en de", "Open ports 80,443.", "Öffnen Sie die Ports 80,443.", True),
        ("en es", "Wait 1.5 hours.", "Espera una hora y media.", True),
        ("en de", "Q3 sales rose.", "Der Umsatz des 3. Quartals stieg.", False),
        ("en fr", "It takes 90 minutes.", "Cela prend 1 h 30.", False),
        ("en de", "It takes 2 hours 30 minutes.", "Es dauert 150 Minuten.", False),
        ("en ar", "Delete 2 files.", "احذف الملفين.", True),
    ],
)
def test_a_right_or_unclear_number_stays_and_gets_no_second_try(langs, source, written, is_marked):
    assert translated(langs, source, {source: written}) == (written, is_marked, 1)


def test_wrong_marks_are_corrected_without_a_second_try():
    source = "It has 1,000 rows."
    result = translated("en de", source, {source: "Sie hat 1,000 Zeilen."})
    assert result == ("Sie hat 1.000 Zeilen.", False, 1)


def test_the_point_means_one_thing_in_all_the_cells_of_a_table():
    cells = ["1,234", "12.25", "0.330", "4.87"]
    assert wrap(table({})).translate(cells) == ["1.234", "12,25", "0,330", "4,87"]


def test_another_unit_is_marked_though_a_substitute_brings_the_digits_through():
    def engine(text):
        return text.replace("The farm has", "Der Hof hat").replace("acres", "Hektar")

    [result] = wrap(engine).translate_with_records(["The farm has 40 acres."])
    assert result.record["translation"] == "Der Hof hat 40 Hektar."
    assert result.record["review"] == ["the unit of '40' changed from 'acres' to 'Hektar'"]
