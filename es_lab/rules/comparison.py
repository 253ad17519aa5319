"""Every stopping rule side by side on one curve."""

from dataclasses import dataclass

import es_core
from es_core.history import Progress
from es_core.rules.frameworks import RULES
from es_lab.errors import InputError
from es_lab.logs import Curve
from es_lab.reporting import reporting


@dataclass(frozen=True)
class RuleSettings:
    patience: int = 5
    min_delta: float = 0.0
    alpha: float = 2.0  # for GL and PQ
    strips: int = 2  # for UP


@dataclass(frozen=True)
class RuleResult:
    """One rule on one curve. stop, best and returned count validation checks from 1."""

    rule: str
    settings: RuleSettings
    stop: int | None = None
    best: int | None = None
    returned: int | None = None
    refusal: str = ""  # why the rule cannot run here


def apply_rule(curve: Curve, name: str, settings: RuleSettings) -> RuleResult:
    """Raises InputError if the rule cannot run on this curve with these settings."""
    rule = RULES[name]
    if name in ("gl", "pq") and (curve.higher_is_better or (curve.values < 0).any()):
        raise InputError(f"{rule.label} needs a loss that is positive and should fall.")
    if name == "pq" and (curve.train is None or (curve.train < 0).any()):
        raise InputError(f"{rule.label} also needs the training loss at every check.")
    if settings.patience < rule.least_patience:
        raise InputError(f"{rule.label} refuses a patience of 0.")
    outcome = es_core.replay(curve.losses, name, **vars(settings), train_loss=curve.train)
    switched_off = settings.patience == 0 and rule.zero_patience == "never stops"
    best = None if rule.sliding_window or switched_off else outcome.best_epoch or None
    last = outcome.stop_epoch or len(curve.values)
    returned = best if rule.returns_best and not switched_off else last
    return RuleResult(name, settings, outcome.stop_epoch, best, returned)


def apply_rules(
    curve: Curve, shared: RuleSettings, own_defaults: bool, progress: Progress | None = None
) -> dict[str, RuleResult]:
    """With `own_defaults`, only the rules that have none take the shared settings."""
    results = {}
    for name, rule in reporting(RULES.items(), progress):
        settings = RuleSettings(*rule.defaults) if own_defaults and rule.defaults else shared
        try:
            results[name] = apply_rule(curve, name, settings)
        except InputError as error:
            results[name] = RuleResult(name, settings, refusal=str(error))
    return results


def epoch_of(curve: Curve, check: int | None) -> float | None:
    """The log's own number for a validation check."""
    if check is None:
        return None
    epoch = float(curve.epochs[check - 1])
    return int(epoch) if epoch.is_integer() else epoch


def setting_text(name: str, settings: RuleSettings) -> str:
    if parameter := RULES[name].parameter:
        return f"{parameter} {getattr(settings, parameter):g}"
    return f"patience {settings.patience}, min_delta {settings.min_delta:g}"
