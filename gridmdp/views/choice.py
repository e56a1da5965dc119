"""Which view is on show."""

from gridmdp.views.compare import CompareView
from gridmdp.views.estimate import EstimateView
from gridmdp.views.learn import LearnView
from gridmdp.views.policy import PolicyView
from gridmdp.views.predict import PredictView
from gridmdp.views.showing import Showing
from gridmdp.views.simulate import DriveView, SimulateView
from gridmdp.views.solve import SolveView
from gridmdp.views.tipping import TippingView
from gridmdp.views.updates import UpdatesView
from gridmdp.views.view import View


def view_type(showing: Showing) -> type[View]:
    match showing.view:
        case "solve":
            topics = {"convergence": SolveView, "thresholds": TippingView, "compare": CompareView}
            return topics[showing.topic]
        case "policy":
            return DriveView if showing.driving else PolicyView
        case "simulate":
            return SimulateView
        case "predict":
            return PredictView
        case "learn" if showing.lesson == "estimate":
            return EstimateView
        case _:
            return UpdatesView if showing.episode else LearnView
