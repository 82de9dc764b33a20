"""How much work each stage may spend on one claim, and the rules by which it shares that out.

A unit of work is about a microsecond, but is counted, never timed. `hunt/costs.py` says what an instance costs.
"""

from dataclasses import astuple, dataclass
from typing import NamedTuple

from verify.plan.case_record import CaseRecord
from verify.results import Effort

SCALES: dict[Effort, float] = {"quick": 0.2, "standard": 1, "deep": 12}
UNIT_WORK = 250_000  # long jobs are cut into units of about this much, to share among the workers


@dataclass(frozen=True)
class Budget:
    survey: float = 60_000  # the first look at every case
    enumerate: float = 150_000
    exhaust: float = 15_000_000  # to finish a finite domain
    sample: float = 200_000
    tapes: float = 2_000_000  # to make the tapes that sampling runs on
    search: float = 450_000  # for each round
    glance: float = 60_000  # a short search before the provers
    thin: float = 900_000  # a search within hypotheses that samples do not meet
    far: float = 50_000  # numbers far out, and near zero
    grow: float = 600_000  # open sizes, and open integers that make a run longer
    follow: float = 5_000_000  # open sizes, while the sides of a bound draw nearer
    shrink: float = 1_200_000
    provers: float = 1  # times the work that each prover declares
    any_prover: float = 30_000_000  # the most for one prover on one claim

    def scaled(self, factor: float) -> "Budget":
        return Budget(*(amount * factor for amount in astuple(self)))


class Waves(NamedTuple):
    """Jobs go in waves that double in length, so that an early witness wastes little."""

    first: int
    largest: int


# Listing the cases: a small integer that is used as a size gets a case for each of its values.
MAX_PROMOTED_CASES = 1500
SMALL_DOMAIN = 2000  # instances; plain runs exhaust fewer anyway, so these need no trace

# The survey.
SURVEY_WAVES, CASES_PER_SURVEY = Waves(16, 512), 16
SURVEY_SHARES = 200  # its work is shared among the cases, but each gets at least one share in so many
SURVEY_LISTING, SURVEY_SAMPLING = 1 / 4, 1 / 2  # of a case's share: for each of two enumerations, and for samples
SURVEY_UNSETTLED = 1 / 2  # and for plain runs of what floats leave open in any of these
SURVEY_STEEP = 15  # times its share, where only the simplest instances are cheap
MIN_PLAIN, MAX_PLAIN = 2, 200  # of the simplest instances, that it runs off the tape
MAX_SURVEY_LISTED, MAX_SURVEY_SAMPLED = 50_000, 4096
MIN_RELABELLED, MAX_RELABELLED = 10, 200  # runs, to see whether the labels of a graph matter
MAX_REACH, REACH_WEIGHTS = 2**62, 64  # the sampler's settings are counted up to this, over the first so many weights
PROOF_INSTANCES = 16  # the simplest instances, and as many random ones, among which a proof looks for its own

# Enumeration.
ENUMERATION_WAVES = Waves(2, 64)
FIRST_EXHAUST, SECOND_EXHAUST = 20, 5  # `exhaust` is divided by these, before the early provers and the late ones
NEARLY_FITS = 8  # the last attempt also starts a finite case that costs up to so many times what is left
HUGE_COUNT = 1e30  # a larger one is no more affordable, and may not fit a float
OVERSHOOT = 1.01  # so that rounding does not cost a case its last instance
SPARE_RUNS = 20  # each stretch may always make so many plain runs of what floats leave open
TAPE_PAYBACK = 2  # a tape is worth making for work of at least so many times its own cost

# An attempt that runs out of work stops somewhat short of it, so a prover gives up at this part of its `to_waste`.
WASTED = 3 / 4
STALL_FACTOR, WORK_PER_SECOND = 3, 1e6

# Sampling.
FIRST_SAMPLING_WAVE, LARGEST_SAMPLING_WAVE = 8, 128
# With --samples, what floats leave open gets this part of the samples' cost, or a share of this much work.
ASKED_UNSETTLED, ASKED_UNSETTLED_WORK = 1 / 8, 2e6

# A claim about every size is run on so many instances, where they exist, however it is proved.
LEAST_INSTANCES = 1000
CORROBORATING_ROUNDS, CORROBORATING_BUDGETS = 8, 4  # each may spend `exhaust`, and all of them so many times that
SURPLUS = 1.05  # a round aims at so many times the instances that are missing
PILOT = 1 / 8  # the first round, which finds out how many samples are instances, draws this part of them
SUPPORTING_SHARE = 1 / 10  # of those instances and of its budget, for a step or an addition that is proved whole

# Search. It steers by one part of one case at a time: a pair.
SEARCH_WAVES = Waves(4, 32)
MAX_PARTS = 6  # of one case
MEASURED_SIZES = 24  # how loose a bound is should be known for so many sizes, even at some cost
SECOND_CASES = 4  # sizes get more than one case each only with so many times the room, and fill that part of it
TAPE_SEARCH, PLAIN_SEARCH_RUNS = 3000, 150  # the least that is worth a search: work on a tape, or else runs
RUNS_PER_WEIGHT, MAX_SEARCH_BOOST = 300, 15  # plain runs need so many to get anywhere, for up to so many budgets
START_CASES, OWN_STARTS = 3, 8  # it starts from the best point of so many near cases, and from more of its own
RETRIES = 5
TOUCHING, FAR = 1e-5, 0.999  # a margin between these is worth another round
PROGRESS = 0.95  # and the rounds go on while one of them shrinks to this part of what it was

OUTSKIRT_CASES = 3  # that share `thin`, `far`, and what `grow` has for integers

# Open sizes, past their first range.
GROWTH = 1.4  # of a size in one step
EVERY_SIZE = 1 / 2  # of `grow`; until that is spent, a step is 1
FORESIGHT = 5  # a margin is followed if, at its present rate, it is gone when the log of the size is so much larger
GROWN_CASES, MAX_GROWN_CASES = 3, 300  # of one size: that are examined; that it may have
GROWN_SURVEY = 1 / 8  # of `survey`, for each
SIZE_WORK = 2000  # to list the cases of a size
PREPARING_RUNS, CLOSED_RUNS = 30, 10  # to price, trace and survey a case; to price and run one with no variables
BISECTIONS = 6  # for the least size that fails

# Shrinking.
SMALLER_SIZES = 1 / 8  # of its work, for another look at the sizes below a witness that the survey found
MAX_SEARCHED_MISSES, MAX_MISSES = 3, 6  # smaller cases in a row with no witness, before it stops searching; trying

# Diagnosis examines variants of the claim, each with a part of its budget.
PART_BUDGET, HYPOTHESIS_BUDGET = 0.4, 0.25
PART_SHRINKING = 1 / 2  # of that budget's `shrink`
PART_PROVING = 2 / 15  # of its `any_prover`, since a part need not be proved at all costs

# The best value of a constant. A probe is a short search at one value; a verdict is a full check there.
PROBE_SEARCH, PROBE_SHRINKING = 1 / 2, 1 / 16  # of `search`, for each probe; of `shrink`, for the last witness
PROBED_CASES, MAX_PROBES = 3, 40  # the cases of one probe; the probes between two verdicts
FAR_PROBES = 3  # on each side of the declared value, to see whether the claim can fail there at all
FIRST_STEP = 4000  # places of the scale. A search that no witness cuts short goes on to the tightest instance.
GALLOP = 8  # a step that finds a witness makes the next one so many times as long
CLOSE_VERDICTS, MAX_VERDICTS = 5, 12  # after the first so many are refuted, it settles for a wider bracket
MAX_MENDED = 3  # constants of a refuted claim
ALL_SIZES_BUDGET, LEAST_SIZE_BUDGET = 2, 0.1  # in a check, the sizes share so many budgets, but each gets this part


def share_of_each_size(sizes: int) -> float:
    return min(max(ALL_SIZES_BUDGET / sizes, LEAST_SIZE_BUDGET), 1)


def stall_seconds(work: float) -> float:
    """When a prover that may stall is killed: after a second, and a few times as long as its work should take."""
    return 1 + STALL_FACTOR * work / WORK_PER_SECOND


def unit_length(case: CaseRecord, listed: bool = False) -> int:
    """How many instances go into one unit. Each worker may have to make the tape again."""
    return case.affordable(UNIT_WORK + TAPE_PAYBACK * case.tape_cost, listed)


def past_the_count(count: float) -> float:
    """Where an enumeration stops at the latest. The count may be an estimate, so it goes well past."""
    return 3 * count + 10


def search_work(budget: Budget, cases: list[CaseRecord]) -> float:
    """For one round. It is more where the search has only plain runs, which are slow."""
    needs = [RUNS_PER_WEIGHT * case.weights * case.run_cost for case in cases if not case.traced]
    boost = max([1, *(need / Budget().search for need in needs)])
    return budget.search * min(boost, MAX_SEARCH_BOOST)


def least_search(case: CaseRecord) -> float:
    return case.tape_cost + TAPE_SEARCH if case.traced else PLAIN_SEARCH_RUNS * case.run_cost


def smaller_case_work(shrinking: float, hard: bool) -> float:
    """To search each smaller case for a witness. Little, unless the first one was `hard` to find."""
    return shrinking / (2 if hard else 50)
