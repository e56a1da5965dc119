"""The value of every belief between two states: the highest of some straight lines."""

import numpy as np

from gridmdp.hidden.plan import Plan
from gridmdp.mdp.model import MDP
from gridmdp.render import charts
from gridmdp.render.scene import Data
from gridmdp.support.curves import Curve, Curves

POINTS = 201
LOWER, UPPER = "the plan", "upper bound"


def value_curves(mdp: MDP, plan: Plan) -> Curves | None:
    """Each action's α-vectors make one curve, with a gap after each. None unless two states act."""
    pair = np.flatnonzero(~mdp.endings)
    if len(pair) != 2:
        return None
    along, beliefs = np.linspace(0, 1, POINTS), np.zeros((POINTS, mdp.n_states))
    beliefs[:, pair] = np.column_stack([along, 1 - along])
    lower, upper = plan.lower_at(beliefs), plan.upper_at(beliefs)
    # A steep vector is cut off where it would flatten the rest.
    floor = lower.min() - max(np.ptp(np.append(lower, upper)), 0.05 * abs(lower.min()))
    curves = [Curve(LOWER, along, lower), Curve(UPPER, along, upper)]
    for action in np.unique(plan.actions).tolist():
        points = [
            point
            for at_one, at_zero in plan.vectors[plan.actions == action][:, pair].tolist()
            for point in _segment(at_zero, at_one, floor)
        ]
        if points:
            curves.append(Curve(f"α: {mdp.actions[action]}", *np.transpose(points[:-1])))
    return Curves("Value over beliefs", f"chance of {mdp.state_name(int(pair[0]))}", curves)


def _segment(at_zero: float, at_one: float, floor: float) -> list[tuple[float, float]]:
    if max(at_zero, at_one) < floor:
        return []
    crossing = (floor - at_zero) / (at_one - at_zero) if at_one != at_zero else 0
    ends = (0, at_zero), (1, at_one)
    return [*((x, y) if y >= floor else (crossing, floor) for x, y in ends), (1, np.nan)]


def value_chart(plot: Curves) -> Data:
    """It shows the round that the timeline is at."""
    (_, along, lower, _), (_, _, upper, _), *vectors = plot.curves
    styles = [{"color": charts.GREY, "width": 7}, {"color": charts.GREY, "dash": "dot"}]
    traces = [charts.line(along, lower, LOWER), charts.line(along, upper, UPPER)]
    traces[0]["opacity"] = 0.35
    for number, (name, x, y, _) in enumerate(vectors):
        traces.append(
            charts.line(x, y, name[: charts.LONGEST_NAME]) | {"mode": "lines", "silent": True}
        )
        styles.append({"color": charts.COLOURS[number % len(charts.COLOURS)], "width": 1.5})
    traces = [trace | {"line": style} for trace, style in zip(traces, styles, strict=True)]
    return charts.chart(
        plot.title, traces, plot.x_label[: charts.LONGEST_NAME], {"height": 230}, live=True
    )
