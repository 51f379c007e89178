"""Tree genetic programming: a representation and its operators. The loop is the core's."""

from .operators import (
    Create,
    Encapsulation,
    HoistMutation,
    Permutation,
    PointMutation,
    Prune,
    ShrinkMutation,
    SubtreeCrossover,
    SubtreeMutation,
)
