"""Learners whose fits are a few matrix products, so that all training sets are solved together."""

from margincv.learners.base import Learner

LINEAR_LEARNERS: tuple[Learner, ...] = ()
