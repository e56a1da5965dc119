"""The controls for one learner's settings. Only those that its algorithm reads are shown."""

from gridmdp.learning.algorithms import ALGORITHMS
from gridmdp.learning.features import KINDS
from gridmdp.learning.settings import SCHEDULE, Settings
from gridmdp.render.scene import Data
from gridmdp.support import limits
from gridmdp.views.blocks import Controls

# What ↑ and ↓ add to each number.
STEPS = {
    **dict.fromkeys(("step_size", "epsilon", "final_epsilon", "lambda_", "actor_step_size"), 0.05),
    **dict.fromkeys(("n", "planning_steps", "width", "max_steps"), 1),
    "epsilon_decay": 0.001,
    "kappa": 0.0001,
    "initial_q": 0.1,
}
# Where the page allows less than the library does.
NARROWER = {"step_size": (0.000001, 1), "max_steps": (1, limits.PAGE_STEPS)}
# A moment of one run is no moment of another.
BETWEEN_EPISODES = {"beat": 0}


def algorithm_menu(
    control: Controls, key: str, settings: Settings, names: list[str], label: str = "Algorithm"
) -> Data:
    options = {name: ALGORITHMS[name].label for name in names}
    details: Data = {"value": settings.algorithm, "resets": BETWEEN_EPISODES}
    return control.menu(f"{key}.algorithm", label, options, **details)


def fields(
    control: Controls, key: str, settings: Settings, names: list[str], has_layers: bool = False
) -> list[Data]:
    shown = []
    for name in names:
        path, about = f"{key}.{name}", Settings.model_fields[name]
        label, value = str(about.title), settings.schedule.get(name, getattr(settings, name))
        details: Data = {"value": value, "resets": BETWEEN_EPISODES, "title": about.description}
        if name in SCHEDULE:  # The other two stay as they are shown.
            held = {f"{key}.{part}": value for part, value in settings.schedule.items()}
            details["resets"] = BETWEEN_EPISODES | held
        if name == "step_size":
            label, details["blank"] = "Step size α", "shrinking"
        if name == "features":
            kinds = {
                k: name for k, name in KINDS.items() if k != "cell" or has_layers or k == value
            }
            shown.append(control.menu(path, label, kinds, **details))
        elif name in STEPS:
            least, most = NARROWER.get(name) or Settings.bounds(name)
            shown.append(control.number(path, label, least, most, STEPS[name], **details))
        else:
            shown.append(control.toggle(path, label, **details))
    return shown
