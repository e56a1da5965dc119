"""What can be set about a training run, and the words for it on the page and the command line."""

from typing import Annotated, Any

from pydantic import Field, StrictBool

from gridmdp.learning.agent import Constants
from gridmdp.learning.algorithms import (
    ALGORITHMS,
    EXPLORATION,
    Algorithm,
    AlgorithmName,
    default_algorithm,
)
from gridmdp.learning.features import KINDS, Kind
from gridmdp.support import limits
from gridmdp.support.numbers import readable
from gridmdp.support.validation import Chance, Index, Model, Reward

SCHEDULE = "epsilon", "final_epsilon", "epsilon_decay"
SHARED_STEP = 0.3  # Where features overlap, a first step of 1 would throw many states about.


def _setting(default: object, label: str, meaning: str, **bounds: float) -> Any:
    return Field(default, title=label, description=meaning, **bounds)  # type: ignore[call-overload]


class Settings(Model):
    """ε in episode k is `final_epsilon + (epsilon − final_epsilon) · epsilon_decay ** k`."""

    algorithm: AlgorithmName = default_algorithm(evaluating=False)
    step_size: Annotated[Chance, Field(gt=0)] | None = _setting(
        None, "α", "a constant step size (default: shrinks with each estimate's updates)"
    )
    epsilon: Chance | None = _setting(None, "First ε", "ε in the first episode")
    final_epsilon: Chance | None = _setting(None, "Final ε", "what ε decays to")
    epsilon_decay: Chance | None = _setting(
        None, "ε decay", "the share of the gap that is left after each episode"
    )
    n: Index = _setting(4, "n", "rewards in an n-step return", ge=1, le=limits.PAGE_STEPS)
    lambda_: Chance = _setting(0.8, "λ", "what is left of a trace after each step, besides γ")
    every_visit: StrictBool = _setting(False, "Every visit", "Monte Carlo learns from each visit")
    planning_steps: Index = _setting(
        10, "Planning steps", "updates from the model for each real step", le=200
    )
    latest_only: StrictBool = _setting(
        False, "Latest outcome only", "the model forgets all but each action's latest outcome"
    )
    kappa: Chance = _setting(0.0001, "κ", "the size of Dyna-Q+'s bonus")
    actor_step_size: Chance = _setting(0.2, "Actor's β", "the step size of the actor")
    replay: StrictBool = _setting(True, "Replay", "DQN replays earlier steps")
    target_network: StrictBool = _setting(True, "Target network", "DQN's targets come from a copy")
    features: Kind = _setting("table", "Features", "what the estimates are a function of")
    width: Index = _setting(2, "Width", "the side of a block or a tile", ge=1, le=limits.SIDE)
    initial_q: Reward = _setting(0, "Initial value", "every estimate's first value")
    max_steps: Index = _setting(
        1000, "Step limit", "the step limit of an episode", ge=1, le=limits.STEPS
    )
    seed: Index = 0

    @classmethod
    def bounds(cls, name: str) -> tuple[float, float]:
        """The least and the most of a number. Those that may be None are all chances."""
        checks = cls.model_fields[name].metadata
        least = max((check.ge for check in checks if hasattr(check, "ge")), default=0)
        return least, min((check.le for check in checks if hasattr(check, "le")), default=1)

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def schedule(self) -> dict[str, float]:
        """The algorithm's own, unless any part of it is set."""
        given = {name: value for name in SCHEDULE if (value := getattr(self, name)) is not None}
        usual = EXPLORATION if given else self.method.exploration
        return dict(zip(SCHEDULE, usual, strict=True)) | given

    def in_use(self, evaluating: bool) -> list[str]:
        """The settings that make a difference to this algorithm, in the order of a form."""
        explores = not evaluating and not self.method.has_critic
        sized = self.features in ("blocks", "tiles")
        common = "features", *["width"] * sized, "initial_q", "max_steps"
        return ["step_size", *SCHEDULE * explores, *self.method.settings, *common]

    def constants(self, gamma: float, evaluating: bool) -> Constants:
        first, power = (1, 1) if evaluating and self.method.averages else self.method.shrinking
        if self.features in ("coordinates", "tiles"):
            first = min(first, SHARED_STEP)
        own = {name: getattr(self, name) for name in Constants._fields if hasattr(self, name)}
        own |= {name: float(own[name]) for name in ("actor_step_size", "lambda_", "kappa")}
        own["step_size"] = float(self.step_size or first)
        own["step_decay"] = 0.0 if self.step_size else float(power)
        own["accumulates"] = evaluating or self.features == "coordinates"
        tabular = self.features == "table"
        return Constants(evaluating=evaluating, tabular=tabular, gamma=float(gamma), **own)

    @property
    def effort(self) -> int:
        """Roughly how many times as long as tabular Q-learning it takes over a step."""
        own = {"n": self.n // 4, "planning_steps": 5 * self.planning_steps}
        work = self.method.effort + sum(own.get(name, 0) for name in self.method.settings)
        return work if self.features == "table" or self.method.has_network else 3 * work

    def in_words(self, name: str) -> str:
        """One setting, as a legend has it."""
        label, value = str(Settings.model_fields[name].title), getattr(self, name)
        value = self.schedule.get(name, value)
        if name == "features":
            return KINDS[self.features].lower()
        if isinstance(value, bool):
            return f"{'' if value else 'no '}{label.lower()}"
        if value is None:
            return f"shrinking {label}"
        return f"{label[0].lower()}{label[1:]} = {readable(value)}"


def told_apart(runs: list[Settings], evaluating: bool) -> list[str]:
    """A name for each run, from what differs among them."""
    names = []
    for run in runs:
        differing = [
            name
            for name in run.in_use(evaluating)
            for others in [[other for other in runs if name in other.in_use(evaluating)]]
            if len({getattr(other, name) for other in others}) > 1
        ]
        words = [run.in_words(name) for name in differing]
        if not words or len({other.algorithm for other in runs}) > 1:
            words.insert(0, run.method.label)
        names.append(", ".join(words))
    return [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]
