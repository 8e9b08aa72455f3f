from pca_workbench.analysis.preparation.carry_over import Outline, carried_over
from pca_workbench.analysis.preparation.presets import kind_of
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import ReadOptions
from tests.analysis.preparation.kinds import counts_table
from tests.tables import measurements, table_of

CHOICES = Settings(
    roles=(("v0", "supplementary"),),
    where=("v1>0",),
    log_columns=("v2",),
    excluded=(3,),
    names=("Size",),
    flipped=(0,),
)


def after(earlier, table, settings=CHOICES):
    return carried_over(settings, Outline.of(earlier), table)


def test_the_same_columns_keep_every_choice():
    settings = CHOICES.changed(encoding="cp1252")
    assert after(table_of(measurements()), table_of(measurements()), settings) == settings
    assert settings.names == ("Size",)


def test_a_column_that_another_encoding_respells_keeps_its_role():
    earlier, now = (table_of(measurements() | {name: [1.0] * 60}) for name in ("GrÃ¶ÃŸe", "Größe"))
    settings = Settings(roles=(("GrÃ¶ÃŸe", "ignore"),), names=("Size",))
    assert after(earlier, now, settings) == Settings(roles=(("Größe", "ignore"),), names=("Size",))


def test_another_sheet_with_the_same_columns_loses_only_the_choices_of_rows():
    earlier, now = (table_of(measurements(), assumed=ReadOptions(sheet=name)) for name in "ab")
    assert after(earlier, now) == CHOICES.changed(excluded=())


def test_joining_or_removing_many_annotations_keeps_every_choice():
    notes = {f"note {index}": ["x", "y"] * 30 for index in range(20)}
    plain = table_of(measurements())
    joined = table_of(measurements() | notes, annotations=frozenset(notes))
    assert after(plain, joined) == after(joined, plain) == CHOICES


def test_other_columns_start_afresh():
    other = table_of({f"w{name}": values for name, values in measurements(rows=9).items()})
    assert after(table_of(measurements()), other) == Settings()


def test_a_header_row_does_not_carry_to_the_next_sheet():
    first = Settings().changed(sheet="a").changed(header_row=4, transpose=True)
    assert first.changed(sheet="a").reading == first.reading
    assert first.changed(sheet="b").reading == ReadOptions(sheet="b")
    assert first.changed(sheet="b", header_row=2).reading == ReadOptions(sheet="b", header_row=2)


def test_the_default_preparation_follows_the_table_but_a_chosen_one_stays():
    plain, counts = table_of(measurements()), counts_table()
    start = carried_over(Settings(), None, counts)
    assert kind_of(start) == "counts" and after(plain, counts, Settings()) == start
    assert after(counts, plain, start) == Settings()
    assert after(counts, counts, Settings()) == Settings()
    assert after(plain, counts, Settings(scale="pareto")) == Settings(scale="pareto")
