"""What the views of planning share: a run on the timeline, and its true limit after it."""

from collections.abc import Sequence

import numpy as np

from gridmdp.formats.questions import BestQuestion, Question, ValueQuestion
from gridmdp.formats.tables import Answer, Estimate
from gridmdp.render import charts
from gridmdp.render.scene import Data, Frame, Scale, final_arrows, value_scale
from gridmdp.solver.policies import PolicyName
from gridmdp.support import limits
from gridmdp.support.curves import thinned
from gridmdp.support.numbers import counted
from gridmdp.views import blocks
from gridmdp.views.backup import bellman_backup, card
from gridmdp.views.runs import SHOWN_WHILE_DIVERGING, Approach, Run, Sweeps, best_of
from gridmdp.views.view import Own, View

LIMITS = {"converged": "Solved", "unproved": "Unproved"}
DIVERGING = "Diverging: some values grow without limit"
FLOOR = 1e-7  # A log axis has no zero.
ENDINGS = {
    "converges": "Within 1e−6 of the true values after {steps}.",
    "diverges": "This run diverges: some values grow without limit, so it never finishes.",
    "settles elsewhere": (
        "After {steps} this run settles on other numbers than the true values. At γ = 1 it can: "
        "waiting may be free, and a sweep's horizon rewards a grab at the last moment."
    ),
    "oscillates": "This run goes round in a cycle for ever. The true values are its average.",
    "too slow": "Still short of the true values after {steps}, where the timeline stops.",
}


class PlannerView(View[Own]):
    """By default the run is synchronous sweeps towards the truth."""

    def run(self) -> Run:
        truth = self.truth()
        return self.study.keep(("run", truth), lambda: Sweeps(truth))

    def timeline(self) -> tuple[str, str]:
        return self.run_unit(), LIMITS.get(self.truth().status, "The limit")

    def heading(self, step: int | None) -> str:
        solved = step is None and self.truth().status == "converged"
        return "" if solved else super().heading(step)

    def run_unit(self) -> str:
        return "sweep"

    def count(self) -> int:
        return len(self.approach(self.run()).errors) - 1

    def last_animated_step(self) -> int:
        """Where nothing more would be seen to change."""
        errors = self.approach(self.run()).errors
        settled = (step for step, error in enumerate(errors) if error < errors[0] / 200)
        return next(settled, len(errors) - 1)

    def numbers(self) -> Answer:
        if self.showing.step is None:
            return super().numbers()
        frame = self.showing_instead(wedges=True).frame(self.showing.step)
        assert frame.values is not None and frame.q is not None and frame.arrows is not None
        chances = frame.arrows / np.maximum(frame.arrows.sum(axis=1, keepdims=True), 1.0)
        return Estimate(
            self.drawn(), frame.values, frame.q, best_of(self.drawn(), frame.q), chances
        )

    def numbers_in_words(self) -> str:
        step = self.showing.step
        return super().numbers_in_words() if step is None else f"At {self.run_unit()} {step:,}"

    def scale(self) -> Scale:
        truth = self.truth()
        values = truth.precise_values[~truth.mdp.terminal]
        if self.showing.step is not None and not np.isfinite(values).all():
            values = self.run().values(SHOWN_WHILE_DIVERGING, self.deadline)
        if self.showing.wedges:
            values = np.append(values, truth.q[truth.mdp.available])
        return value_scale(values, from_zero=self.showing.step is not None)

    def frame(self, step: int | None) -> Frame:
        truth, wedges = self.truth(), self.showing.wedges
        if step is None:
            return Frame(truth.precise_values, final_arrows(truth), q=truth.q if wedges else None)
        run = self.run()
        arrows, values = run.arrows(step, self.deadline), run.values(step, self.deadline)
        q = run.q(step, self.deadline) if wedges else None
        return Frame(values, arrows, q=q, caption=DIVERGING if truth.status == "diverges" else "")

    def explain(self, state: int, step: int | None) -> Data:
        truth = self.truth()
        taking = "Best action" if truth.given is None else "Average by π"
        if step is None:
            summary = f"{taking}: chance × (reward + γ × next value)"
            return bellman_backup(self.board, state, truth.precise_values, summary, truth.given)
        if step == 0:
            return card(self.board, state, "Every value starts at zero.", [], "V = 0")
        summary = f"{taking}: chance × (reward + γ × value at sweep {step - 1})"
        inputs = self.run().inputs(state, step, self.deadline)
        return bellman_backup(self.board, state, inputs, summary, truth.given)

    def questions_on(
        self, state: int | None, sweep: int | None, policy: PolicyName
    ) -> list[Question]:
        """Its value, its best action where there is a choice to make, and each Q."""
        if state is None or self.mdp.terminal[state] or sweep == 0:
            return []
        limits.require_at_most(sweep or 0, limits.EXERCISE_STEPS, "sweeps for an exercise")
        in_place = bool(sweep) and self.sweeps_in_place()
        about = {"state": self.mdp.state_name(state), "sweep": sweep, "in_place": in_place}
        actions = [self.mdp.actions[at] for at in np.flatnonzero(self.mdp.available[state])]
        value, *qs = (
            ValueQuestion.parse(about | {"policy": policy, "action": action})
            for action in (None, *actions * (self.mdp.n_actions > 1))
        )
        chooses = policy == "optimal" and len(actions) > 1
        return [value, *[BestQuestion.parse(about)] * chooses, *qs]

    def gives_away(self) -> bool:
        """A sweep's working has the sweep before, which is a fair question until they agree."""
        if not (step := self.showing.step):
            return step is None
        before, now = (self.run().values(at, self.deadline) for at in (step - 1, step))
        return bool(np.allclose(before, now, rtol=0.01, atol=0))

    def approach(self, run: Run) -> Approach:
        return self.job(("approach", run), run.approaching)

    def convergence(self, runs: Sequence[Run], follows: str | None = "step") -> list[Data]:
        """The chart of these runs, and a sentence on the first."""
        diverges, traces = not self.truth().finite, []
        for run, colour in zip(runs, charts.COLOURS, strict=False):
            series = self.approach(run).sizes if diverges else self.approach(run).errors
            steps = thinned(len(series) - 1)
            heights = [max(series[step], FLOOR) for step in steps]
            traces.append(charts.line(steps, heights, run.name, colour) | {"floor": FLOOR})
        title = "Largest value, in size" if diverges else "Largest error"
        layout = {} if diverges else charts.LOGARITHMIC
        first, unit = self.approach(runs[0]), runs[0].unit
        sentence = ENDINGS[first.ending].format(steps=counted(len(first.errors) - 1, unit))
        chart = charts.chart(title, traces, unit, layout, follows=follows)
        return [chart, blocks.text(sentence)] if len(first.errors) > 1 else []
