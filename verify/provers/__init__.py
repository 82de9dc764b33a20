"""The provers. They search for proofs, and nothing that they find counts until the kernel has checked it."""

from verify.provers.algebra import ALGEBRA
from verify.provers.analysis import ANALYSIS
from verify.provers.separation import SEPARATION
from verify.provers.signs import QUICK_SIGNS, SIGNS
from verify.provers.solver import SOLVER

# In the order in which they are tried. A new prover is a file that defines a `Prover`, and its name here.
PROVERS = (QUICK_SIGNS, ALGEBRA, SIGNS, ANALYSIS, SEPARATION, SOLVER)
