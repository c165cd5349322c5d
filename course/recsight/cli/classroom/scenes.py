"""Each widget's demo: a few named scenes. The tests check that every caption is true."""

import contextlib
from dataclasses import dataclass
from typing import Any

import recsight_widgets as widgets
from recsight_widgets.base import Widget


@dataclass(frozen=True)
class Scene:
    name: str
    caption: str
    changes: dict[str, Any]  # to the traits, since the scene before


@dataclass(frozen=True)
class Demo:
    widget: Widget
    scenes: list[Scene]

    @property
    def name(self) -> str:
        return self.widget.title.lower().replace(" ", "-")

    def states(self) -> list[dict[str, Any]]:
        """Every setting in every scene, as the widget itself validates them."""
        opening = self._state()
        states = []
        for changes in [*(scene.changes for scene in self.scenes), opening]:
            for name, value in changes.items():
                setattr(self.widget, name, value)
            states.append(self._state())
        return states[:-1]

    def choices(self) -> dict[str, list[int]]:
        """What each whole-number setting accepts, so that a page can check its address."""
        choices: dict[str, list[int]] = {}
        for name, opening in self._state().items():
            if type(opening) is int:
                for value in range(256):
                    with contextlib.suppress(ValueError):
                        setattr(self.widget, name, value)
                        choices.setdefault(name, []).append(value)
                setattr(self.widget, name, opening)
        return choices

    def _state(self) -> dict[str, Any]:
        own = set(self.widget.keys) - set(Widget.class_trait_names())
        return self.widget.get_state(sorted(name for name in own if not name.startswith("_")))


def demos() -> list[Demo]:
    """In the order in which the lessons meet them."""
    return [code_tree(), explorer(), tuner(), picker(), noising(), chain()]


def _scene(name: str, caption: str, **changes: Any) -> Scene:
    return Scene(name, caption, changes)


def code_tree() -> Demo:
    tree = widgets.CodeTree()
    path: tuple[int, ...] = ()
    for _ in range(3):
        path += (int(tree.branches(path)[0][0]),)
    scenes = [
        _scene("The whole catalogue", "Every Beauty product has a code of four tokens.", prefix=()),
        _scene("One token", "A first token names a family of similar products.", prefix=path[:1]),
        _scene("Two tokens", "The second token narrows the family down.", prefix=path[:2]),
        _scene(
            "A collision",
            "These products share three tokens. The fourth only tells them apart.",
            prefix=path,
        ),
    ]
    return Demo(tree, scenes)


def explorer() -> Demo:
    scenes = [
        _scene(
            "The item is lost",
            "Width 50 at each step. The red crosses are top-10 items that fell at step 1.",
            widths=(50, 50, 50, 50),
        ),
        _scene(
            "Widening step 2 doesn't help",
            "A larger budget, and the same losses: no step can bring back what step 1 pruned.",
            widths=(50, 100, 50, 50),
        ),
        _scene(
            "Moving width to step 1 does",
            "The first scene's budget, spent differently, finds all of this user's top 10.",
            widths=(100, 30, 20, 10),
        ),
        _scene(
            "Too much of a good thing",
            "Starve the later steps, and they lose items instead. Drag to find the balance.",
            widths=(140, 5, 5, 10),
            locked=True,
        ),
    ]
    return Demo(widgets.BeamExplorer(), scenes)


def tuner() -> Demo:
    even, front = (50, 50, 50, 50), (100, 30, 20, 10)
    scenes = [
        _scene("Beam-50", "Over all Beauty's test users, the losses are at step 1.", widths=even),
        _scene(
            "Front-151",
            "The same budget, loaded at the front, loses far fewer. Pin A is Beam-50.",
            widths=front,
            pins=[even],
        ),
        _scene(
            "The position matters",
            "The same three widths, with the wide one second, do worse than Beam-50.",
            widths=(30, 100, 20, 10),
        ),
        _scene(
            "Another model, another answer",
            "On Sports, Front-151 starves step 2 and loses to Beam-50. Can you do better?",
            setting=("sports", "rq-kmeans"),
            widths=front,
            locked=True,
        ),
    ]
    return Demo(widgets.ScheduleTuner(), scenes)


def picker() -> Demo:
    scenes = [
        _scene(
            "At first, any negative teaches",
            "After one epoch, a random item still carries plenty of gradient weight.",
            stage="early",
        ),
        _scene(
            "Uniform negatives become easy",
            "The trained model scores them far below the positive, and learns almost nothing.",
            stage="trained",
        ),
        _scene(
            "Hard negatives teach again",
            "DNS keeps the best-scoring of 8 candidates, and the weight rises.",
            sampler="dns",
            candidates=8,
        ),
        _scene(
            "Too hard is false",
            "With 128 candidates, more picks are red diamonds: items that the user really chose.",
            candidates=128,
        ),
    ]
    return Demo(widgets.NegativePicker(user=4), scenes)


def noising() -> Demo:
    widget = widgets.ForwardNoising()
    scenes = [
        _scene("A clean positive", "An item that the user chose scores well above μ−.", step=0),
        _scene(
            "The turning point",
            "Noise has brought the expected score down to μ−. About half the copies are above it.",
            step=widget.turning_step,
        ),
        _scene(
            "Where ADAR's rule stops",
            "The rule looks only at the positive's score, and picks a much noisier step.",
            step=widget.rule_step,
        ),
        _scene(
            "No turning point",
            "The expected score sinks towards zero, so it never reaches a level below zero.",
            level=-0.5,
        ),
    ]
    return Demo(widget, scenes)


def chain() -> Demo:
    widget = widgets.ReverseChain()
    scenes = [
        _scene("Pure noise", "The chain knows the user, and nothing about any item."),
        _scene("Halfway", "Each step removes a little noise.", step=widget.step // 2),
        _scene("A finished vector", "It ends with a higher score than it began with.", step=0),
        _scene(
            "Where ADAR stops",
            "The adaptive rule takes its negative from the noisy end, with next to no denoising.",
            step=widget.stops(widget.pair)["adaptive"][0],
        ),
    ]
    return Demo(widget, scenes)
