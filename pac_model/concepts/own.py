"""What a user's function returns, as a shape."""

from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..limits import InputError
from ..shapes import Box, Shape
from ..shapes.convex import Convex
from ..shapes.predictor import Predictor
from . import CLASSES, concept_class
from .concept import ConceptClass
from .learner import Learner, OwnLearner

FEW = 10  # many classifiers refuse fewer samples than this, or samples with only one label


def _shape(answer: Any, usual: ConceptClass, domain: Box) -> Shape | None:
    """Bare numbers are a shape of the usual class; a dict says its class by its keys."""
    if (
        answer is None
        or isinstance(answer, Predictor)
        or (isinstance(answer, Convex) and answer.domain == domain)
    ):
        return answer
    if callable(predict := getattr(answer, "predict", answer)):
        return Predictor(predict)
    if isinstance(answer, dict):
        classes = (each for each in map(concept_class, CLASSES) if each.dims == domain.dims)
        usual = max(classes, key=lambda each: len(answer.keys() & set(each.keys)))
        for key in answer.keys() - set(usual.keys):
            raise ValueError(f"no shape here has the key {key!r}")
        # scikit-learn gives one number as a list of one, and a normal as a list of one row.
        answer = {
            k: v if k in ("vertices", "intervals") else np.squeeze(v) for k, v in answer.items()
        }
    elif domain.dims == 2:
        usual = concept_class("rectangle")
    return usual.read_answer(answer, domain)


def own_learner(learn: OwnLearner, usual: ConceptClass) -> Learner:
    if isinstance(learn, Learner):
        return learn

    def fit(points: Floats, labels: Flags, domain: Box) -> Shape | None:
        answer = learn((points[0] if len(points) == 1 else points.T).copy(), labels.copy())
        try:
            return _shape(answer, usual, domain)
        except (TypeError, ValueError, KeyError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            wanted = f"a {usual.noun}, the keys of a shape, or a predictor"
            why = f" ({cause[:80]})" * bool(cause and isinstance(answer, dict))
            raise InputError(f"the learner returned {answer!r:.200}, not {wanted}{why}") from None

    def fit_if_able(points: Floats, labels: Flags, domain: Box) -> Shape | None:
        try:
            return fit(points, labels, domain)
        except Exception:
            if len(labels) >= FEW and 0 < labels.sum() < len(labels):
                raise
            return None

    return Learner("your own", fit, fit_if_able=fit_if_able)
