"""What a lesson is made of. One renderer, the Lessons page, shows them all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from es_lab.control import Control
from es_lab.experiment import Experiment
from es_lab.figures.style import Chart
from es_lab.game.rounds import new_game
from es_lab.lessons.pictures import start_of_curves
from es_lab.settings import CONTROLS, Settings


class Choice(NamedTuple):
    label: str
    why: str  # for a student who picks it; it must hold whatever the run shows


class Variant(NamedTuple):
    """A run that the student can switch a lesson to."""

    label: str
    settings: Settings


@dataclass(frozen=True)
class Finding:
    """What one run showed. Its text may claim only what was computed from that run."""

    answer: str | None  # the choice that came true, if any did
    text: str
    charts: tuple[Chart, ...] = ()


@dataclass(frozen=True)
class Lesson:
    name: str  # in links
    title: str
    setup: str
    question: str
    choices: Mapping[str, Choice]
    usual: str  # the choice that comes true on most seeds; a test checks this
    settings: Settings
    controls: Mapping[str, tuple[float, ...] | None]  # setting -> the values on offer, or all
    observe: Callable[[Experiment], Finding]
    takeaway: str
    player: bool = False  # show the run in the player, and offer it in the Playground
    starts_at_stop: bool = False  # where the player's cursor rests, in place of the last epoch
    log_scale: bool = False
    reading: str = ""
    picture: Callable[[Experiment], Chart] = start_of_curves  # before the question, and on its card
    stops: Mapping[str, int] = field(default_factory=dict)  # label -> a patience to mark
    game: bool = False  # the student stops the run by hand
    variants: Mapping[str, Variant] = field(default_factory=dict)  # the first is `settings`
    unnamed_variant: str = ""  # meant by a link that gives every value but "run"

    def control(self, name: str) -> Control:
        if name == "run":
            labels = {name: variant.label for name, variant in self.variants.items()}
            return Control("Run", "Which model learns, and from what.", choices=labels)
        stops = self.controls.get(name)
        if stops is None:
            return CONTROLS[name]
        return replace(CONTROLS[name], stops=stops, low=stops[0], high=stops[-1])

    def first_values(self) -> dict[str, Any]:
        """All that a student or a link can change, as the lesson opens."""
        run = {"run": next(iter(self.variants))} if self.variants else {}
        return run | {name: getattr(self.settings, name) for name in (*self.controls, "seed")}

    def linked_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        values = self.first_values() | dict(given)
        if self.unnamed_variant and values.keys() - given.keys() == {"run"}:
            values["run"] = self.unnamed_variant
        return values

    def settings_with(self, values: Mapping[str, Any]) -> Settings:
        changes = dict(values)
        base = self.variants[changes.pop("run")].settings if self.variants else self.settings
        return replace(base, **changes)

    def pictured(self, seed: int) -> Settings:
        """The run that the question is about, whatever the controls say now."""
        settings = replace(self.settings, seed=seed)
        return new_game(settings).round_settings if self.game else settings

    def feedback(
        self, prediction: str, finding: Finding
    ) -> tuple[Literal["right", "wrong", "rare"], str]:
        why = self.choices[prediction].why
        if finding.answer == self.usual:
            if prediction == self.usual:
                return "right", f"**Right.** {why}"
            return "wrong", f"**Not quite.** {why} The answer is “{self.choices[self.usual].label}”"
        usual = f"Most seeds give “{self.choices[self.usual].label}”"
        if prediction == finding.answer:
            return "rare", f"**True of this run, but not as a rule.** {usual}"
        if prediction == self.usual:
            return "rare", f"**Usually right, but not in this run.** {usual}"
        return "wrong", f"**Not quite.** {why} This run is unusual too. {usual}"
