"""Learners, each fitted on a batch of training sets."""
