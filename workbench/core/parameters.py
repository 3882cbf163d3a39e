"""Parameters are declared once; the form, validation and `--set` all read the declaration."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from workbench.core.errors import Refusal
from workbench.core.wording import listing, number, quoted


@dataclass(frozen=True)
class Setting:
    """Goes in a parameter's `Annotated` type. Give either `choices` or `limits`."""

    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)  # value: label
    limits: tuple[float, float] | None = None
    # The top of the slider; larger values are typed. Without it there is no slider.
    slider: int | None = None
    # The range that a sweep of it tries at first, where its limits are too wide.
    sweep: tuple[float, float] | None = None
    is_swept: bool = True
    # What None is called, for a parameter that may be left open.
    unset: str | None = None
    rare: bool = False
    # Only reads a result, so changing it runs nothing.
    reading: bool = False
    # Its value means nothing for other data, as a length does not.
    for_one_data_set: bool = False
    # Has an effect only while another parameter has one of these values.
    only_with: tuple[str, tuple[str, ...]] | None = None

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        if self.limits:
            return handler(Annotated[source, Field(ge=self.limits[0], le=self.limits[1])])
        return handler(Literal[tuple(self.choices)])

    def spell(self, value: Any) -> str:
        return self.choices.get(value) or (self.unset or "" if value is None else f"{value:g}".replace("-", "−"))

    def allowed(self, whole: bool) -> str:
        if not self.limits:
            return listing(list(self.choices), 12, "or")
        low, high = self.limits
        return f"a {'whole ' * whole}number from {number(low)} to {number(high)}{', or none' * bool(self.unset)}"


@dataclass(frozen=True)
class Outline:
    """What is known of the data before it is prepared, and decides which choices make sense."""

    features: int
    is_distances: bool
    has_amounts: bool  # to predict, rather than classes
    is_text: bool


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {name: info.metadata[0] for name, info in cls.model_fields.items()}

    @classmethod
    def is_whole(cls, name: str) -> bool:
        kind = cls.model_fields[name].annotation
        return float not in (kind, *get_args(kind))

    def applies(self, name: str, outline: Outline | None = None) -> bool:
        condition = self.settings()[name].only_with
        return condition is None or getattr(self, condition[0]) in condition[1]

    def conflicts(self, outline: Outline) -> Iterator[str]:
        """Why the choices make no sense together, or for such data."""
        yield from ()

    def objections(self, name: str, outline: Outline) -> dict[str, str]:
        """The values of a choice that would make no sense now, each with the reason."""
        options = {value: self.model_copy(update={name: value}) for value in self.settings()[name].choices}
        return {value: reason for value, option in options.items() if (reason := next(option.conflicts(outline), ""))}

    def fitted(self, outline: Outline, fixed: Collection[str] = ()) -> Self:
        """With as few choices changed as it takes to make sense. If only `fixed` ones would do, it is refused."""
        if not any(self.conflicts(outline)):
            return self
        free = {name: s.choices for name, s in self.settings().items() if s.choices and name not in fixed}
        options = [self.model_copy(update=dict(zip(free, values, strict=True))) for values in product(*free.values())]
        options.sort(key=lambda option: sum(getattr(option, name) != getattr(self, name) for name in free))
        best = min(options, key=lambda option: len(list(option.conflicts(outline))))
        for reason in best.conflicts(outline):
            raise Refusal(reason)
        return best

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A copy with some values replaced. They may be typed text; a wrong one is refused by name."""
        settings = self.settings()
        for name in changes.keys() - settings.keys():
            others = f"Use {listing(list(settings), 12, 'or')}." if settings else "This method has none."
            raise Refusal(f"There is no parameter {quoted(name)}. {others}")
        typed = {name: value.strip().lower() for name, value in changes.items() if isinstance(value, str)}
        unset = {name: None for name, text in typed.items() if text == "none" and settings[name].unset}
        try:
            return self.model_validate({**dict(self), **changes, **typed, **unset})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            allowed = settings[name].allowed(self.is_whole(name))
            raise Refusal(f"{name} must be {allowed}, not {quoted(str(changes[name]))}.") from None

    def unattended(self) -> Self:
        """For runs in a batch, where nobody can be asked for a click."""
        return self

    def for_other_data(self) -> Self:
        return self.changed({name: None for name, setting in self.settings().items() if setting.for_one_data_set})

    def computed(self) -> tuple[object, ...]:
        """The values on which a run depends."""
        return tuple(getattr(self, name) for name, setting in self.settings().items() if not setting.reading)

    def with_least_readings(self) -> Self:
        """With the parameters that only read a result at their lowest values, which any result allows."""
        return self.changed({name: s.limits[0] for name, s in self.settings().items() if s.reading and s.limits})
