"""Released agents, and their returns beside the exact value."""

from functools import partial

import numpy as np

from gridmdp.mdp.simulation import Episodes, completing, simulating
from gridmdp.render import charts
from gridmdp.render.scene import Data, Frame, final_arrows
from gridmdp.solver.solution import Solution
from gridmdp.support import limits
from gridmdp.support.numbers import counted, readable
from gridmdp.views import blocks
from gridmdp.views.agents import AgentView
from gridmdp.views.simulate.form import SimulateOptions, agent_menu, release_buttons
from gridmdp.views.view import Panel, Traits, reading

ANIMATED_STEPS = 1000
FEWEST_FOR_HISTOGRAM = 500


class SimulateView(AgentView[SimulateOptions]):
    def traits(self) -> Traits:
        return Traits(reads=reading(self.showing.follow))

    def truth(self) -> Solution:
        return self.study.evaluation(self.showing.follow)

    def episodes(self, count: int, record: bool = True) -> Episodes:
        follow, seed = self.showing.follow, self.showing.seed
        max_steps = self.options.max_steps or ANIMATED_STEPS
        mdp, policy = self.mdp, self.study.policy(follow)
        key = ("episodes", follow, count, seed, max_steps, record)
        return self.job(key, lambda: simulating(mdp, policy, count, seed, max_steps, record))

    def sample(self) -> tuple[Episodes, float]:
        """The runs behind the mean return, and the exact number that it estimates."""
        follow, seed, agents = self.showing.follow, self.showing.seed, self.options.agents
        count = agents if agents > 1 else FEWEST_FOR_HISTOGRAM
        begun, policy = self.episodes(count, record=agents > 1), self.study.policy(follow)
        if self.options.max_steps:
            return begun, self.earning_within(follow, self.options.max_steps)
        truth = self.truth()
        rest = partial(completing, begun, self.mdp, policy, seed, lambda: truth.precise_values)
        return self.job(("whole", follow, count, seed), rest), truth.start_value

    def backdrop(self) -> Frame:
        if self.is_bare_chain:
            return Frame()
        truth = self.truth()
        arrows = truth.policy * (final_arrows(truth) > 0)
        return Frame(truth.precise_values, arrows, q=truth.q if self.showing.wedges else None)

    def frame(self, step: int | None) -> Frame:
        episodes = self.episodes(self.options.agents)
        step = int(episodes.steps.max()) if step is None else min(step, limits.PAGE_STEPS)
        unfinished = "truncated" if self.options.max_steps else "still going"
        if self.options.agents == 1:
            frame = self.one_agent(episodes, step)
            if step >= episodes.steps[0]:
                frame.caption += f" · {unfinished}" if episodes.truncated[0] else " · ended"
            return frame
        done = episodes.steps <= step
        counts = {
            "moving": np.count_nonzero(~done),
            "ended": np.count_nonzero(done & ~episodes.truncated),
            unfinished: np.count_nonzero(done & episodes.truncated),
        }
        caption = " · ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        return Frame(agents=episodes.states_at(self.mdp, step), caption=caption)

    def controls(self) -> list[Data]:
        control, again = self.control, {"step": 0}
        number = partial(control.number, resets=again)
        settings = blocks.row(
            number("agents", "Agents", 1, limits.PAGE_AGENTS),
            number("seed", "Seed", 0, 2**31),
            number("max_steps", "Step limit", 1, limits.PAGE_STEPS, blank="none"),
        )
        policy = control.tabs("follow", "Policy", blocks.POLICIES, resets=again)
        return [
            *agent_menu(self),
            *([policy] if self.mdp.n_actions > 1 else []),
            settings,
            release_buttons(self),
        ]

    def panel(self) -> Panel:
        shown = self.episodes(self.options.agents)
        steps = self.steps_table("Steps of the first agent", shown)
        if self.is_bare_chain:
            return Panel(int(shown.steps.max()), [steps])
        (sample, exact), limit = self.sample(), self.options.max_steps
        name = f"Exact, in {counted(limit, 'step')}" if limit else "Exact value"
        facts = {
            "Mean return": f"{readable(sample.mean_return)} ± {readable(sample.standard_error, 2)}",
            name: readable(exact) if limit else self.truth().start_in_words(),
            "Truncated": f"{np.count_nonzero(sample.truncated):,} of {len(sample.returns):,}",
        }
        remark = [blocks.text(sample.remark)] if sample.remark else []
        details = [_histogram(sample, exact), steps]
        return Panel(int(shown.steps.max()), [blocks.facts(facts), *remark, *details])


def _histogram(sample: Episodes, exact: float) -> Data:
    bars, cut = [], sample.truncated
    for name, runs, colour in (("ended", ~cut, charts.BLUE), ("truncated", cut, charts.GREY)):
        bar = {"type": "histogram", "bins": 30, "name": name}
        if runs.any():
            returns = charts.numbers(sample.returns[runs])
            bars.append(bar | {"x": returns, "marker": {"color": colour}})
    layout = charts.rule("x", exact, f"exact {readable(exact)}")
    title = f"Returns of {counted(len(sample.returns), 'run')}"
    return charts.chart(title, bars, "discounted return", layout)
