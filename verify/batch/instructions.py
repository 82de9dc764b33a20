"""The instructions of a tape, which `tape` writes and `machine` runs on many instances at once.

An instruction is `(operation, out, out_high, a, a_high, b, b_high)`, all registers, with three float
parameters `(slack, absolute, floor)`. A truth value is 1, -1 or 0 for unknown, so that `and` is MIN, `or`
is MAX and `not` is NEG.
"""

LANES = 128  # instances in a block; small enough that the registers of a small claim stay in cache
LIMIT = 2.0**480  # no register exceeds this, so no product overflows and there is never a NaN
EXACT_BELOW = 2.0**52
FUNCTION_ERROR = 2.0**-44  # allowed to exp, log, sin, cos, tanh and atan; `elementary` says why it is enough

# Where the machine takes its weights from, and what it counts.
SAMPLE, ENUMERATE, GIVEN = range(3)
POSITION, PASSED, UNSETTLED, KEPT, PRINTED, MISSED = range(6)

# The first registers. The weights follow them, and then the constants.
OK, ALIVE, STATED, SOFTNESS, WEIGHTS = range(5)

# OK ends as 1, as 0 for unknown, or as one of these.
SURELY_UNDEFINED, SURELY_FALSE = -0.5, -1.0

# One float in each lane.
ADD, SUB, MUL, DIV, MULADD, NEG, ABS, MIN, MAX, SQRT, FLOOR, WHERE, EXP, LOG, SIN, COS, TANH, ATAN = range(18)
# Intervals. They widen by `slack` times the operands plus `absolute`, and raise the low end to `floor`.
# An `absolute` of zero marks integers, which need no widening while they are small.
WIDEN, I_ADD, I_SUB, I_MUL, I_MUL_POSITIVE, I_DIV, I_SHARE, GUARD = range(18, 26)
LESS, AT_MOST, MARGIN = range(26, 29)
# These change the first registers, and have no output.
ASSUME, DEMAND, MARK_STATED, SCORE = range(29, 33)
