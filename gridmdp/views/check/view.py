"""The given values and arrows on the board, with the wrong ones outlined."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gridmdp.mdp.labels import cell_name
from gridmdp.mdp.model import MDP
from gridmdp.mdp.states import Finding
from gridmdp.render.scene import Data, Frame, Scale, final_arrows, value_scale
from gridmdp.solver.solution import Solution
from gridmdp.support.arrays import Floats, Mask
from gridmdp.support.numbers import readable
from gridmdp.views import blocks
from gridmdp.views.backup import bellman_backup
from gridmdp.views.check.options import CheckOptions
from gridmdp.views.view import Panel, Traits, View, reading

SIDES = {"given": "Yours", "true": "True", "difference": "Difference"}
CAPTIONS = {"given": "Your values", "true": "The true values", "difference": "Yours − true"}
MOST_LISTED = 50


class Differences(NamedTuple):
    """The names of the states that are wrong. With none, it counts as false."""

    values: list[str]
    policy: list[str]

    def __bool__(self) -> bool:
        return bool(self.values or self.policy)


class Given(NamedTuple):
    values: Floats
    has_value: Mask
    policy: Floats
    has_action: Mask
    is_foreign: Mask
    """Whether it takes an action that has since been removed."""


@lru_cache(2)
def _cell_names(shape: tuple[int, int]) -> NDArray[np.object_]:
    return np.array([cell_name("rows", shape, cell) for cell in np.ndindex(shape)], object)


def _names_of(mdp: MDP) -> pd.Index:
    """Naming every cell anew would be the slowest part of a stroke."""
    states = mdp.states
    names = np.empty(len(states), object)
    is_cell = (states.positions >= 0) & (states.noun == "cell") & (not states.has_layers)
    if states.shape and is_cell.any():
        names[is_cell] = _cell_names(states.shape)[states.positions[is_cell]]
    names[~is_cell] = [mdp.state_name(state) for state in np.flatnonzero(~is_cell).tolist()]
    return pd.Index(names, dtype=object)


class CheckView(View[CheckOptions]):
    def traits(self) -> Traits:
        return Traits(reading(self.showing.follow))

    def truth(self) -> Solution:
        return self.study.evaluation(self.showing.follow)

    def timeline(self) -> tuple[str, str]:
        return "", ""

    def heading(self, step: int | None) -> str:
        return ""

    @cached_property
    def given(self) -> Given:
        """Each list ends with a blank, for the states that were not named."""
        mdp, values, policy = self.mdp, self.options.values or {}, self.options.policy or {}
        names, actions = _names_of(mdp), set(mdp.actions)
        valued, chosen = (
            pd.Index(list(own), dtype=object).get_indexer(names) for own in (values, policy)
        )
        numbers = [np.nan if number == "undefined" else number for number in values.values()]
        choices = [*policy.values(), {}]
        chances = [[choice.get(action, 0.0) for choice in choices] for action in mdp.actions]
        return Given(
            np.array([*numbers, np.nan], np.float64)[valued],
            (valued >= 0) & ~mdp.terminal,
            np.array(chances).T[chosen],
            np.array([bool(choice) for choice in choices])[chosen] & ~mdp.terminal,
            np.array([not actions.issuperset(choice) for choice in choices])[chosen],
        )

    @cached_property
    def wrong_values(self) -> Mask:
        given, true = self.given, self.truth().precise_values
        close = np.isclose(given.values, true, 1e-9, self.options.tolerance, equal_nan=True)
        return given.has_value & ~close

    @cached_property
    def wrong_actions(self) -> Mask:
        """Any of the actions that tie for best is right, and so is any mix of them."""
        given, best = self.given, self.study.solution.best_actions
        return given.has_action & (given.is_foreign | ((given.policy > 0) & ~best).any(axis=1))

    def differences(self) -> Differences:
        self.truth().proved()
        wrong = map(np.flatnonzero, (self.wrong_values, self.wrong_actions))
        return Differences(*([self.mdp.state_name(int(at)) for at in states] for states in wrong))

    @property
    def side(self) -> str:
        return self.options.side if self.options.values else "true"

    def _values(self) -> Floats:
        given, true = self.given, self.truth().precise_values
        if self.side == "true":
            return true
        if self.side == "given":
            return np.where(self.mdp.terminal, 0.0, given.values)
        with np.errstate(invalid="ignore"):
            change = np.where(self.wrong_values, given.values - true, 0.0)
        return np.where(given.has_value | self.mdp.terminal, change, np.nan)

    def frame(self, step: int | None) -> Frame:
        caption, truth = CAPTIONS[self.side], self.truth()
        q = truth.q if self.showing.wedges and self.side == "true" else None
        if not self.options.policy:
            arrows = final_arrows(truth) if self.side == "true" else None
            return Frame(self._values(), arrows, q=q, caption=caption)
        best = self.study.solution.best_actions & self.wrong_actions[:, None]
        caption += ", with your arrows" + ". Hollow: the best" * bool(best.any())
        return Frame(self._values(), self.given.policy, best, q, caption=caption)

    def scale(self) -> Scale:
        if self.side == "difference":
            return value_scale(self._values(), "Difference", signed=True)
        # One scale for both, so that going from one to the other shows only what differs.
        both = np.append(self.given.values, self.truth().precise_values[~self.mdp.terminal])
        return value_scale(both)

    def findings(self) -> list[Finding]:
        values, actions = self.wrong_values, self.wrong_actions
        if not (values | actions).any():
            return []
        what = " or ".join(["value"] * bool(values.any()) + ["action"] * bool(actions.any()))
        template = f"Your {what} differs from the truth in {{these}}."
        return [self.mdp.states.finding(template, values | actions)]

    def explain(self, state: int, step: int | None) -> Data:
        truth, given = self.truth(), self.given
        yours = [f"V = {self.board.written(given.values[state])}"] * bool(given.has_value[state])
        yours += [self._actions(given.policy[state] > 0)] * bool(given.has_action[state])
        summary = f"You have {' and '.join(yours)}. " * bool(yours)
        summary += "In truth: chance × (reward + γ × next value)"
        return bellman_backup(self.board, state, truth.precise_values, summary, truth.given)

    def _actions(self, chosen: Mask) -> str:
        return " or ".join(np.array(self.mdp.actions)[chosen].tolist())

    def controls(self) -> list[Data]:
        control = self.control
        if not self.options.values:
            return []
        of = control.menu("follow", "Values of the policy", blocks.POLICIES)
        tolerance = control.number("tolerance", "Right within", 0, 1e12, 0.01)
        return [control.tabs("side", "Values", SIDES), blocks.row(of, tolerance)]

    def panel(self) -> Panel:
        given, true, best = (
            self.given,
            self.truth().precise_values,
            self.study.solution.best_actions,
        )
        parts = {
            "Values": (given.has_value, self.wrong_values),
            "Actions": (given.has_action, self.wrong_actions),
        }
        facts = {
            f"{name} right": f"{np.count_nonzero(has & ~wrong):,} of {np.count_nonzero(has):,}"
            for name, (has, wrong) in parts.items()
            if has.any()
        }
        rows = [
            (self.cite(state), readable(given.values[state], 5), readable(true[state], 5))
            for state in np.flatnonzero(self.wrong_values)[:MOST_LISTED].tolist()
        ] + [
            (self.cite(state), self._actions(given.policy[state] > 0), self._actions(best[state]))
            for state in np.flatnonzero(self.wrong_actions)[:MOST_LISTED].tolist()
        ]
        listed = pd.DataFrame(rows, columns=[self.noun, "yours", "true"])
        return Panel(0, [blocks.facts(facts), *[blocks.table("Differences", listed)] * bool(rows)])
