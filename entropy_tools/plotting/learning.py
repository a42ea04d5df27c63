"""A learning curve beside its theory."""

from typing import Any

import numpy as np

from ..learning import LearningCurve
from .canvas import axes, literal, title


def learning_errors(curve: LearningCurve, ax: Any = None) -> Any:
    """Draw the measured errors with their intervals, the minimax band and the predicted slope, on log-log axes.

    A sample size with no mistake shows as a triangle at the upper end of its interval.
    """
    ax, order = axes(ax), np.argsort(curve.samples)
    m, error, (low, high) = curve.samples[order], curve.error[order], curve.interval[:, order]
    ax.set(xscale="log", yscale="log", xlabel="samples", ylabel="misclassification error")
    if m[0] == m[-1]:  # one sample size gives the axis no length
        ax.update_datalim([(m[0] / 2, 1), (m[0] * 2, 1)], updatey=False)
    seen, name = error > 0, literal(curve.learner)
    slope = "" if curve.slope.value is None else f", slope {curve.slope.value:.2f}"
    label = f"{name}:\nmean and {100 * curve.confidence:g}% interval{slope}"
    bars = np.array([error - low, high - error])[:, seen]
    colour = ax.errorbar(m[seen], error[seen], bars, fmt="o-", ms=4, capsize=3, label=label)[0].get_color()
    if not seen.all():
        ax.plot(m[~seen], high[~seen], "v", color=colour, label="no mistake seen: upper end")
    if curve.minimax:
        lower, upper = np.array([(risk.lower, risk.upper) for risk in curve.minimax])[order].T
        ax.fill_between(
            m, lower, upper, color="0.5", alpha=0.2, lw=0, label="minimax error of the class (certified)"
        )
        ax.plot(m, lower, m, upper, color="0.5", lw=0.8, marker="_")
    if curve.predicted_slope is not None and seen.any():
        line = m.astype(float) ** curve.predicted_slope
        line *= np.exp(np.log(error[seen] / line[seen]).mean())
        ax.plot(m, line, "k--", lw=1, label=f"predicted slope {curve.predicted_slope:.2f} (height fitted)")
    title(ax, curve.problem)
    # Several curves on one pair of axes repeat the entries of the theory.
    handles, texts = ax.get_legend_handles_labels()
    kept = [i for i, text in enumerate(texts) if "interval" in text or text not in texts[:i]]
    ax.legend([handles[i] for i in kept], [texts[i] for i in kept], fontsize="small", loc="lower left")
    return ax
