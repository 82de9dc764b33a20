"""Fills a block of lanes with the weights of consecutive instances of a box, a product of ranges of rows.

It is compiled into `machine.run`. `hunt/streams.py` writes the box, with one line for each weight.
"""

from typing import Any

import numpy as np
from numba import njit, uint64

from verify.batch.elementary import inlined
from verify.batch.instructions import LANES, WEIGHTS

N = np.uint64(LANES)
# The columns of a line. A WIDTH of zero means the integers around the ORIGIN in place of a table.
# Rows that are multisets have a LENGTH, take up SPREAD lines in all, and keep a CURSOR in the table.
STRIDE, ROWS, START, OFFSET, WIDTH, ORIGIN, BELOW, ABOVE, LENGTH, SPREAD, CURSOR = range(11)


@inlined
def weight_at(table: Any, index: int, offset: int, width: int, origin: int, below: int, above: int) -> float:
    if width:
        return table[uint64(offset + index * width)]
    if index > 2 * min(below, above):
        return float(origin + (index - below if above > below else above - index))
    return float(origin + ((index + 1) >> 1 if index & 1 else -(index >> 1)))


@inlined
def count_rows(box: Any, k: int, table: Any, first: int, lanes: int, r: Any) -> None:
    stride, rows, start, offset, width = box[k, STRIDE], box[k, ROWS], box[k, START], box[k, OFFSET], box[k, WIDTH]
    origin, below, above = box[k, ORIGIN], box[k, BELOW], box[k, ABOVE]
    row, digit, run = uint64(WEIGHTS + k) * N, first // stride % rows, stride - first % stride
    i = 0
    while i < lanes:
        weight = weight_at(table, start + digit, offset, width, origin, below, above)
        if stride == 1:
            r[row + uint64(i)] = weight
            i += 1
        else:
            end = lanes if rows == 1 else min(lanes, i + run)
            for j in range(uint64(i), uint64(end)):
                r[row + j] = weight
            i, run = end, stride
        digit = digit + 1 if digit + 1 < rows else 0


@inlined
def seek(table: Any, cursor: int, length: int, digit: int) -> None:
    """Moves a cursor to this row. It holds the number of its row, that row's members, and those of row 0."""
    members = cursor + 1
    if digit < table[cursor]:
        table[cursor] = 0
        for place in range(length):
            table[members + place] = table[members + length + place]
    while table[cursor] < digit:
        place = 0
        while place + 1 < length and table[members + place] == table[members + place + 1]:
            table[members + place] = 0
            place += 1
        table[members + place] += 1
        table[cursor] += 1


@inlined
def count_multisets(box: Any, k: int, table: Any, first: int, lanes: int, r: Any) -> None:
    """All the weights of one ascending vector, by stretches in which only its least member changes."""
    stride, rows, length, cursor = box[k, STRIDE], box[k, ROWS], box[k, LENGTH], box[k, CURSOR]
    offset, width, origin, below, above = box[k, OFFSET], box[k, WIDTH], box[k, ORIGIN], box[k, BELOW], box[k, ABOVE]
    each = box[k, SPREAD] // length
    digit, run, i = first // stride % rows, stride - first % stride, 0
    while i < lanes:
        seek(table, cursor, length, digit)
        taken = min(lanes - i, rows - digit, int(table[cursor + 2] - table[cursor + 1]) + 1) if stride == 1 else 1
        end = i + taken if stride == 1 else min(lanes, i + run)
        for place in range(length):
            member = int(table[cursor + 1 + place])
            for column in range(each):
                row = uint64(WEIGHTS + k + place * each + column) * N
                if place == 0 and stride == 1:
                    for j in range(taken):
                        weight = weight_at(table, member + j, offset + column, width, origin, below, above)
                        r[row + uint64(i + j)] = weight
                else:
                    weight = weight_at(table, member, offset + column, width, origin, below, above)
                    for lane in range(uint64(i), uint64(end)):
                        r[row + lane] = weight
        table[cursor] += taken - 1
        table[cursor + 1] += taken - 1
        i, run, digit = end, stride, digit + taken if digit + taken < rows else 0


@njit(error_model="numpy", nogil=True)
def count_through(box: Any, table: Any, first: int, lanes: int, r: Any) -> None:
    k = 0
    while k < len(box):
        if box[k, LENGTH]:
            count_multisets(box, k, table, first, lanes, r)
            k += box[k, SPREAD]
        else:
            count_rows(box, k, table, first, lanes, r)
            k += 1
