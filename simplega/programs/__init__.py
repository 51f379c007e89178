"""Programs, which tree GP and GEP share: primitives, text, evaluation and fitness cases."""
