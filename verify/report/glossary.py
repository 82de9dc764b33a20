"""The fixed words of the reports: what each verdict means, and how the run was made."""

from verify.report.scope import counted, listed
from verify.results import ENGINES, Settings

# To a reader of the paper, "error" would mean a mistake of its author's.
VERDICT_NAMES = {"error": "check failed"}
MEANINGS = {
    "proved": "It holds on the whole declared domain, which may be smaller than the paper's.",
    "tested": "No counterexample was found. That is evidence, not a proof.",
    "refuted": "A witness meets every hypothesis and breaks the conclusion. Rounding plays no part.",
    "undefined": "A witness meets the hypotheses so far, then divides by zero or leaves a function's range.",
    "vacuous": "No instance met the hypotheses and stated something, so nothing was checked.",
    "undecided": "The check ran out of time, could not tell two sides apart, or found too little evidence.",
    "error": "The claim's code broke, or a step of the proof given with it fails. That refutes nothing.",
}
NOTES = [
    "A claim is a statement written out as a program. A verdict is about that program, on the domain declared for it.",
    "The declared domain is the range that a claim gives to each of its variables.",
    "An instance is one choice of all the variables that meets the hypotheses. A witness is one where the claim fails.",
    "A certificate is a proof that a small checker has verified. The solver is Z3, whose answer is taken on trust.",
    "A written proof is judged apart from its statement, by the steps that were encoded. A gap refutes nothing, and"
    " that the steps add up to a proof is machine-checked only where a claim is said to follow from them.",
    "A harmless slip is a misprint whose repair holds, or a strict inequality that fails only by equality while the"
    " conclusion drawn from it survives.",
    "The kind of each flaw and its explanation were written with the claim. The check supplies the witness.",
]
SECOND_OPINION = "Some value here is not rational. Interval arithmetic decided its comparisons, and mpmath agrees."
PART_WITNESS_NOTE = "Parts that had already failed are left out here, or shown in their non-strict form."
PLOT_NOTE = "A plot shows the cases drawn, and no others. No verdict rests on it."


def verdict_name(verdict: str) -> str:
    return VERDICT_NAMES.get(verdict, verdict)


def settings_text(settings: Settings) -> str:
    parts = [f"{settings.effort} effort", f"seed {settings.seed}"]
    if set(settings.engines) != set(ENGINES):
        parts.append(f"engines limited to {listed(settings.engines) or 'none'}")
    if settings.samples is not None:
        parts.append(f"{counted(settings.samples, 'sample')} a claim")
    parts += [f"{name} set to {lo}" + f"..{hi}" * (hi != lo) for name, (lo, hi) in settings.sizes.items()]
    return ", ".join(parts)


def partial_run_text(settings: Settings) -> str:
    return settings.select and f"This is a partial run: only claims selected by -k {settings.select} were checked."
