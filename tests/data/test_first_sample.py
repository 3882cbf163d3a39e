from tests.helpers import cells, kinds, read, sample
from workbench.data.first_sample import FIRST_SAMPLE


def test_the_kept_sample_is_what_the_reader_gives():
    kept, fresh = sample(FIRST_SAMPLE.id), read(FIRST_SAMPLE.path)
    assert (cells(kept), kinds(kept), kept.notes, kept.reading) == (
        cells(fresh),
        kinds(fresh),
        fresh.notes,
        fresh.reading,
    )
    assert [(c.identifier, c.unit, c.values.dtype) for c in kept.columns] == [
        (c.identifier, c.unit, c.values.dtype) for c in fresh.columns
    ]
