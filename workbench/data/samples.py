"""The data sets that come with the program. resources/data/CREDITS.md gives their terms."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

from workbench.core.wording import Noun


@dataclass(frozen=True)
class Sample:
    id: str
    title: str
    noun: Noun
    credit: str
    features: tuple[str, ...] = ()  # none: as for a file
    target: str | None = None
    test: Literal["folds", "loo"] | None = None

    @property
    def path(self) -> Path:
        folder = Path(str(files("workbench.resources"))) / "data"
        return folder / self.id if (folder / self.id).is_dir() else folder / f"{self.id}.csv"


SAMPLES = {
    sample.id: sample
    for sample in (
        Sample(
            "penguins",
            "Penguins",
            Noun("penguin", "penguins"),
            "Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman (2020). CC0",
            ("bill_length_mm", "flipper_length_mm"),
            "species",
        ),
        Sample(
            "iris",
            "Iris",
            Noun("iris", "irises"),
            "Edgar Anderson (1935), R. A. Fisher (1936)",
            ("petal_length_cm", "petal_width_cm"),
            "species",
        ),
        Sample("old_faithful", "Old Faithful", Noun("eruption", "eruptions"), "W. Härdle (1991)"),
        Sample("cars", "Stopping cars", Noun("car", "cars"), "M. Ezekiel (1930)"),
        Sample(
            "titanic",
            "Titanic",
            Noun("person", "people"),
            "R. J. MacG. Dawson (1995)",
            ("class", "sex", "age"),
            "survived",
            "folds",
        ),
        Sample(
            "play_tennis",
            "Play tennis",
            Noun("day", "days"),
            "J. R. Quinlan, Induction of Decision Trees (1986)",
            ("outlook", "temperature", "humidity", "wind"),
            "play",
            "loo",
        ),
        Sample("european_road_km", "European roads", Noun("city", "cities"), "The Cambridge Encyclopaedia (1990)"),
        Sample(
            "novels",
            "Two novels",
            Noun("sentence", "sentences"),
            "Herman Melville, Moby-Dick (1851); Jane Austen, Pride and Prejudice (1813)",
            ("sentence",),
            "book",
        ),
        Sample(
            "mnist",
            "MNIST digits",
            Noun("digit", "digits"),
            "Yann LeCun, Corinna Cortes and Christopher Burges, from NIST data. CC BY-SA 3.0",
            target="label",
        ),
    )
}
