"""Whether pare's answer agrees with the peer's."""

import math
from pathlib import Path

from benchmarks.job import Answer, Verdict
from benchmarks.models import Model
from benchmarks.peers import Problem


def same_answer(_table: Path, _model: Model, ours: Answer, theirs: Answer) -> Verdict:
    """For jobs with one right answer."""
    if ours.selected != theirs.selected:
        return Verdict(False, f"other features, {ours.score:.4f} against {theirs.score:.4f}")
    if not math.isclose(ours.score, theirs.score, rel_tol=1e-6):
        return Verdict(False, f"same features, but {ours.score:.7g} against {theirs.score:.7g}")
    return Verdict(True, f"same features and score, {ours.score:.4f}")


def equally_good(table: Path, model: Model, ours: Answer, theirs: Answer) -> Verdict:
    """For jobs where ties or chance choose the path. pare must do the same work."""
    if ours.evaluations != theirs.evaluations:
        return Verdict(False, f"{ours.evaluations} subsets scored against {theirs.evaluations}")
    if len(ours.selected) != len(theirs.selected):
        return Verdict(False, f"{len(ours.selected)} features against {len(theirs.selected)}")
    if (same := same_answer(table, model, ours, theirs)).agrees:
        return same
    return as_useful(table, model, ours, theirs)


def as_useful(table: Path, model: Model, ours: Answer, theirs: Answer) -> Verdict:
    """For jobs whose answers may differ in size too. scikit-learn scores both selections anew.

    Its score for pare's must match the one that pare reports, and be no worse than the peer's, both within
    a standard error of the peer's fold scores. The two sides may also differ by the model's own tolerance.
    """
    problem = Problem.read(table, model)
    our_folds, their_folds = (
        problem.fold_scores([problem.names.index(name) for name in answer.selected])
        for answer in (ours, theirs)
    )
    error = their_folds.std(ddof=1) / math.sqrt(len(their_folds))
    rescored = model.metric.sign * our_folds.mean()
    allowance = error + model.tolerance * abs(rescored)
    if abs(rescored - ours.score) > allowance:
        return Verdict(False, f"pare reports {ours.score:.4f} where scikit-learn finds {rescored:.4f}")
    agrees = bool(our_folds.mean() >= their_folds.mean() - allowance)
    scores = f"{rescored:.4f} against {model.metric.sign * their_folds.mean():.4f} ± {error:.4f}"
    return Verdict(agrees, f"{'no worse' if agrees else 'worse'}, {scores}")


def as_concordant(_table: Path, _model: Model, ours: Answer, theirs: Answer) -> Verdict:
    """For survival: the best concordance along the path, on the same folds, may be at most 0.005 less."""
    return Verdict(
        ours.score >= theirs.score - 0.005, f"concordance {ours.score:.4f} against {theirs.score:.4f}"
    )


def near_score(_table: Path, _model: Model, ours: Answer, theirs: Answer) -> Verdict:
    """For a peer whose default solver is approximate: within 2%."""
    return Verdict(
        math.isclose(ours.score, theirs.score, rel_tol=0.02), f"{ours.score:.4f} against {theirs.score:.4f}"
    )
