"""Checkpoints: what is saved, when, and whether it belongs to this run."""
