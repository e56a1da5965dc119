"""Solve, tipping points: the values of a parameter at which the plan changes."""

import hashlib
from functools import partial
from typing import NamedTuple

import numpy as np

from gridmdp.mdp.model import MDP
from gridmdp.mdp.states import Finding
from gridmdp.planning.thresholds import RESOLUTION, Threshold, finding_thresholds
from gridmdp.render import charts
from gridmdp.render.scene import Data, Frame, final_arrows
from gridmdp.solver.solution import Solution, solve
from gridmdp.support.arrays import Mask
from gridmdp.support.curves import thinned
from gridmdp.support.numbers import counted, readable
from gridmdp.support.work import Job, Work, part
from gridmdp.views import blocks
from gridmdp.views.planner import PlannerView
from gridmdp.views.solve.options import SolveOptions, mode_tabs
from gridmdp.views.view import Panel, Traits

MOST_STATES_UNASKED = 200
CURVE_POINTS = 41


class Survey(NamedTuple):
    thresholds: list[Threshold]
    curve: dict[float, float]
    """The start's value at each of some parameter values."""


class TippingView(PlannerView[SolveOptions]):
    def traits(self) -> Traits:
        forget = self.control.keyed({"threshold": None})
        return Traits(on_edit=forget, keeps_request=self.parameter)

    @property
    def parameter(self) -> str:
        return self.options.vary if self.options.vary in self.mdp.parameters else "gamma"

    @property
    def symbol(self) -> str:
        return self.mdp.parameters[self.parameter].label.removeprefix("Discount ").lower()

    @property
    def span(self) -> tuple[float, float]:
        low, high = self.options.low, self.options.high
        usual = self.mdp.parameters[self.parameter].usual
        return usual[0] if low is None else low, usual[1] if high is None else high

    def _sides(self, at: float) -> list[Solution]:
        """The solutions just below and just above a threshold."""
        low, high = self.span
        sides = max(at - RESOLUTION, low), min(at + RESOLUTION, high)
        key, varied = ("sides", self.parameter, sides), partial(self.mdp.varied, self.parameter)
        return self.study.keep(key, lambda: [solve(varied(side)) for side in sides])

    def _flipped(self, at: float) -> Mask:
        below, above = self._sides(at)
        return (below.best_actions != above.best_actions).any(axis=1)

    @property
    def chosen(self) -> float | None:
        return self.options.threshold

    def frame(self, step: int | None) -> Frame:
        frame = super().frame(step)
        if self.chosen is None:
            return frame
        frame.caption = f"Just above {self.symbol} = {_exactly(self.chosen)}"
        if step is None:
            below, _ = self._sides(self.chosen)
            frame.ghosts = final_arrows(below) * self._flipped(self.chosen)[:, None]
            frame.caption += ". Hollow arrows: just below"
        return frame

    def truth(self) -> Solution:
        return self.study.solution if self.chosen is None else self._sides(self.chosen)[1]

    def drawn(self) -> MDP:
        return self.truth().mdp

    def findings(self) -> list[Finding]:
        if self.chosen is None:
            return super().findings()
        states = np.flatnonzero(self._flipped(self.chosen))
        where, many = f"{self.symbol} = {_exactly(self.chosen)}", counted(len(states), self.noun)
        return [Finding(f"At {where}, the best action changes in {many}.", states)]

    def numbers_in_words(self) -> str:
        words = super().numbers_in_words()
        return words if self.chosen is None else f"{words}, just above the tipping point"

    def controls(self) -> list[Data]:
        control, (low, high) = self.control, self.span
        fresh = {"threshold": None, "requested": False}
        limits, anew = self.mdp.parameters[self.parameter].limits, {"low": None, "high": None}
        names = {name: parameter.label for name, parameter in self.mdp.parameters.items()}
        span = blocks.row(
            control.menu("vary", "Vary", names, value=self.parameter, resets=fresh | anew),
            control.number("low", "From", *limits, 0.1, value=low, resets=fresh),
            control.number("high", "To", *limits, 0.1, value=high, resets=fresh),
        )
        return [mode_tabs(control), span]

    def panel(self) -> Panel:
        control = self.control
        if self.mdp.n_states > MOST_STATES_UNASKED and not self.showing.requested:
            note = blocks.text("This is a large problem, so the search can take a while.")
            find = control.button("Find where the plan changes", {"requested": True}, primary=True)
            return Panel(self.count(), [note, find])
        surveying = partial(_surveying, self.mdp, self.parameter, *self.span)
        with self.study.shared(family := self._family()) as shared:
            survey = shared.keep(family, lambda: Job(surveying)).result(self.deadline)
        values = [threshold.value for threshold in survey.thresholds]
        options = {None: f"{counted(len(values), 'tipping point')}: choose one"} | {
            at.value: f"{_exactly(at.value)} · {self._who(at)}" for at in survey.thresholds
        }
        menu = control.menu("threshold", "Tipping point", options, resets={"step": None}, bare=True)
        nothing = blocks.text("The best actions are the same across this whole range.")
        shown = [self._slider(values), menu if values else nothing, self._chart(survey, values)]
        return Panel(self.count(), shown, values if self.parameter == "gamma" else [])

    def _chart(self, survey: Survey, ticks: list[float]) -> Data:
        x, y = list(survey.curve), list(survey.curve.values())
        curve = charts.line(x, y, "start") | {"silent": True}
        dots: Data = {"type": "scatter", "mode": "markers"}
        dots |= {"x": ticks, "y": charts.numbers(np.interp(ticks, x, y))}
        dots["marker"] = {"color": charts.ORANGE, "size": 6}
        layout = {"xaxis": {"range": self.span}}
        picks = {"key": self.control.path("threshold"), "resets": {"step": None}}
        return charts.chart("Value of the start", [curve, dots], self.symbol, layout, picks=picks)

    def _who(self, threshold: Threshold) -> str:
        if len(threshold.states) > 2:
            return counted(len(threshold.states), self.noun)
        # Another slip can reach states that this one does not.
        known = threshold.states.max(initial=0) < self.board.mdp.n_states
        mdp = self.board.mdp if known else self.mdp.varied(self.parameter, threshold.value)
        named = mdp.labelled(self.showing.labels)
        return " ".join(named.state_name(state) for state in threshold.states.tolist())

    def _slider(self, ticks: list[float]) -> Data:
        (low, high), known = self.span, self.mdp.parameters[self.parameter]
        slider = {"kind": "parameter", "name": self.parameter, "label": known.label}
        return slider | {"min": low, "max": high, "ticks": ticks, "shares": known.shares}

    def _family(self) -> bytes:
        """The same for every value of the parameter, so that dragging it repeats no search."""

        def digest() -> bytes:
            total = hashlib.sha256(repr((self.parameter, self.span)).encode())
            for end in (self.mdp.varied(self.parameter, value) for value in self.span):
                chances = end.probability.round(13)  # A slip's shares differ in their last digits.
                for array in (end.row_start, end.next_state, chances, end.reward, end.start):
                    total.update(array.tobytes() + repr((len(array), end.gamma)).encode())
            return total.digest()

        return self.study.keep(("family", self.parameter, self.span), digest)


def _surveying(mdp: MDP, parameter: str, low: float, high: float) -> Work[Survey]:
    search = finding_thresholds(lambda value: mdp.varied(parameter, value), low, high)
    thresholds = yield from part(search, 0, 0.9)
    some = thinned(len(thresholds) - 1, 30) if thresholds else []
    spread = [thresholds[index].value for index in some]
    points = sorted({*np.linspace(low, high, CURVE_POINTS).tolist(), *spread})
    curve = {}
    for number, value in enumerate(points):
        curve[value] = solve(mdp.varied(parameter, value)).start_value
        yield 0.9 + 0.1 * number / len(points)
    return Survey(thresholds, curve)


def _exactly(value: float) -> str:
    return f"{value:.6f}".replace("-", "−") if abs(value) < 1e9 else readable(value)
