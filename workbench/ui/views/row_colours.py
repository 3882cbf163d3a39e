"""What the views of the data itself know of each row: its class, and what the step says of it."""

import numpy as np

from workbench.core.arrays import Array
from workbench.core.dataset import Column, Kind
from workbench.core.offers.clusters import Clustering
from workbench.data.limits import MOST_CLASSES
from workbench.data.roles import classes_of
from workbench.ui.items.legend import Entries, named_styles
from workbench.ui.items.markers import NOISE, styles_of
from workbench.ui.views.dots import dimmed
from workbench.workspace.moment import Moment, Sight
from workbench.workspace.result_rows import result_columns


def results_of(sight: Sight) -> tuple[Column, ...]:
    if not isinstance(sight, Moment):
        return ()
    return sight.of_step(
        ("results", sight.complete), lambda: tuple(result_columns(sight.run, sight.step, sight.is_last))
    )


def class_column(sight: Sight) -> Column | None:
    """The target, if it holds classes."""
    target = sight.preparation.target

    def derive() -> Column | None:
        if not target or not (column := sight.data.column(target)).holds_classes or len(column.levels) > MOST_CLASSES:
            return None
        return Column(target, Kind.CATEGORICAL, *classes_of(column))

    return sight.of_data(("classes", target), derive)


def row_styles(sight: Sight) -> tuple[Array, Entries]:
    """By cluster if the step makes clusters and the lens does not ask for classes; else by class."""
    column = class_column(sight)
    if isinstance(sight, Moment) and isinstance(sight.step, Clustering) and not (column and sight.lens.colour_by_class):
        clusters = results_of(sight)[0]
        names, styles = list(clusters.levels), styles_of(clusters.values)
        noise = ((names.pop(), NOISE),) if sight.step.leaves_noise else ()
        styles[clusters.values == len(names)] = NOISE
        legend = named_styles([f"{'Cluster ' * (not at)}{name}" for at, name in enumerate(names[:100])])
        return dimmed(styles, sight, slice(None)), noise + legend
    styles = styles_of(column.values) if column else np.zeros(sight.data.rows, np.uint8)
    return dimmed(styles, sight, slice(None)), named_styles(column.levels if column else ())
