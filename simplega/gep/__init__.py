"""Gene expression programming (Ferreira 2001): a representation and its operators."""

from .operators import (
    ConstantMutation,
    DcTransposition,
    GeneRecombination,
    GeneTransposition,
    ISTransposition,
    RISTransposition,
    SymbolMutation,
    gep_operators,
)
