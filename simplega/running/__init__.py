"""From the user's call to a result. Read evolution.py first, and then evaluating/evaluator.py."""
