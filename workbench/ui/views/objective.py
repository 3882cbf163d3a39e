"""The objective of a run, step by step."""

from functools import partial

import numpy as np

from workbench.core.offers.general import Optimising
from workbench.core.wording import brief
from workbench.ui.items.curve import Progressing, Series
from workbench.workspace.moment import Moment


def progress_of(moment: Moment) -> Progressing:
    objective = step.objective if isinstance(step := moment.step, Optimising) else None
    series = moment.of_run(("objective", moment.known, moment.complete), partial(_series, moment))
    if objective is None:
        return Progressing(series, moment.index, "")
    return Progressing(series, moment.index, "≈ 0" if 0 < abs(objective) < 1e-9 * series.high else brief(objective))


def _series(moment: Moment) -> Series:
    steps = [step for step in moment.run.steps[: moment.known] if isinstance(step, Optimising)]
    values = np.array([step.objective for step in steps], float)
    # While the run computes the axis grows by doubling, so that it is seldom seen to move.
    length = moment.known if moment.complete else max(16, 1 << moment.known.bit_length())
    known = values[~np.isnan(values)].tolist() or [0.0]
    least, most = min(known), max(known)
    low = least - 0.12 * (most - least if most - least > 1e-9 * abs(most) else abs(most))
    if not steps[0].is_raised:
        low = (max(0.0, low) if moment.complete else 0.0) if least >= 0 else low
    return Series(steps[0].objective_name, "Step", values, length, low, most)
