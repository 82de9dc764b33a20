"""A linear program in floats, by HiGHS. scipy has the same solver, but takes 0.3 s to import."""

from itertools import accumulate

import highspy

MAX_ITERATIONS = 20_000
OPTIONS: dict[str, int | str] = {
    "output_flag": False,
    "threads": 1,
    "solver": "simplex",
    "simplex_iteration_limit": MAX_ITERATIONS,
}


def maximise_last(columns: list[dict[int, int]], totals: list[int]) -> tuple[list[float] | None, int]:
    """Nonnegative weights on the columns that give the totals, at a vertex; and the iterations that it took."""
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(totals)
    program.col_cost_ = [0.0] * (len(columns) - 1) + [-1.0]
    program.col_lower_, program.col_upper_ = [0.0] * len(columns), [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = list(map(float, totals))
    program.a_matrix_.start_ = [0, *accumulate(map(len, columns))]
    program.a_matrix_.index_ = [row for column in columns for row in column]
    program.a_matrix_.value_ = [entry for column in columns for entry in column.values()]
    solver = highspy.Highs()
    for name, value in OPTIONS.items():
        solver.setOptionValue(name, value)
    solver.passModel(program)
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return solver.getSolution().col_value if is_solved else None, max(solver.getInfo().simplex_iteration_count, 0)
