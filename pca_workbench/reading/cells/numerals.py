"""What counts as a number, a gap or a word, and how people dress numbers up."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_workbench.reading.cells.survey_answers import ANSWER

# Gaps wherever they stand.
CERTAIN_GAPS = (
    *("", "n/a", "N/A", "n.a.", "N.A.", "NaN", "nan", "NAN", "null", "NULL", "<NA>", "NaT", "?"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "\\N"),
)
# Gaps among numbers; among words, "NA", "None" or "-" may be labels.
_GAP = (
    r"(?i)^(?:|n[./]?a\.?|[+-]?nan|nat|null|none|missing|<na>|\\n|\?+|[.…]+|[-–—−－_=]+"
    r"|:-+:?|-+:|:(?: [a-z]{1,3})?|#+|#[\p{L}¡¿/0_.]+[!?]|#n[/.]?[avdb]|err:\d+)$"
)
DASH_CELL = r"^[-–—−－]{1,2}$"
# A gap like any other, but its bits remember the dash until `read_dashes` decides what it means.
_DASH_BITS = np.uint64(0x7FF8_0000_0000_0001)
DASH = _DASH_BITS.view(np.float64)
_SIGNS = r"%‰°\p{Sc}"
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
_MEASURE = r"(?:[kcdmµμun]?(?:m|g|l)|[dmµμu]L|mmol|mol|s|ms|min|h|ha|lbs?|oz|ft|in|yrs?|mph)[²³23]?"
UNIT = (
    rf"(?:{_MEASURE}(?:/(?:{_MEASURE}|L))?|[°º] ?[CF]|℃|℉|[kMG]?Hz|[kM]?Wh|kW|[hkM]?Pa|m?bar|mV|mA"
    rf"|mmHg|kcal|kJ|pp[mb]|bpm|rpm|dB|[KMGT]B|zł|Kč|元|円|[{_SIGNS}]|{_CURRENCY})"
)
# Footnote marks, and the status flags of statistical offices ("12.3 p" is provisional).
_FLAG = r"^(?:[*†‡]+|[bdepu]{1,3}|[(\[]\w{1,2}[)\]])$"
_DIGITS = r"[0-9](?:[0-9., ']*[0-9])?"
ANSWER_WORDS = "answer text"  # the affix of any words after a rating
# These multiply only money: elsewhere 3B is a code and 300K a temperature.
_POWERS = {
    **dict.fromkeys(("k", "thousand"), "e3"),
    **dict.fromkeys(("m", "mn", "million"), "e6"),
    **dict.fromkeys(("b", "bn", "billion"), "e9"),
    **dict.fromkeys(("t", "tn", "trillion"), "e12"),
}
_LONGEST_AFFIX = 12  # as a bound within the pattern, it would triple the time to compile that
# A cell's shape has a 0 in place of its digits.
_SHAPE = (
    rf"^(?<head>(?<open>\()?(?<lead>[+-])? ?(?<before>{_CURRENCY}|%)? ?(?<sign>[+-])? ?)"
    r"(?<body>[.,]?0[.,]?)(?<exponent>[eED][+-]?[0-9]+)?"
    rf"(?<space> ?)(?<after>[\p{{L}}{_SIGNS}℃℉*†‡][\p{{L}}{_SIGNS}/²³.*†‡]*|{UNIT}"
    r"|[(\[]\w{1,2}[)\]])?(?<close>\))?"
    r"(?: ?(?:[-=:] ?|\()(?<answer>\p{L}[\p{L} ,'/]*)\)?)?$"  # "5 - Strongly agree"
)
_LOOKALIKES = {chr(0xFF01 + i): chr(0x21 + i) for i in range(94)} | {
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009\u3000", " "),
    **dict.fromkeys("\u200b\u200e\u200f\ufeff\0", ""),
    "’": "'",
}
_GLANCE = 2_000  # cells, which show whether a few values repeat throughout
_WRAPPING = " \t\r\n'\"="  # spreadsheets write '12 and ="12" to keep a number as text


def _written_with(mark: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return rf"^(?:\d*|{grouped})(?:[{mark}]\d*)?$"


def dissect(cells: pl.Series) -> pl.DataFrame:
    """Take strings apart, one row for each.

    `point` and `comma` are the value under each decimal mark, null where that mark cannot be
    meant. `affix` is the sign or unit beside the digits, and `is_unit` says that it is a word,
    which only a column that uses it throughout can vouch for. `gap` marks the ways to write a gap.
    """
    if len(cells) > _GLANCE and 2 * cells[:_GLANCE].n_unique() < _GLANCE:
        kinds = cells.unique().alias("kind")
        parts = _dissected(kinds).with_columns(kinds)
        each = cells.to_frame("kind").join(parts, "kind", nulls_equal=True, maintain_order="left")
        return each.drop("kind")
    return _dissected(cells)


def _dissected(cells: pl.Series) -> pl.DataFrame:
    cell = pl.col("cell")
    tidy = pl.DataFrame({"cell": cells.str.replace_many(_LOOKALIKES).str.strip_chars(_WRAPPING)})
    shaped = tidy.with_columns(shape=cell.str.replace(_DIGITS, "0"))
    digits = pl.col("digits")

    def value(mark: str, group: str) -> pl.Expr:
        bare = digits.str.replace_many({group: "", " ": "", "'": "", mark: "."})
        number = (bare + pl.col("exponent")).cast(pl.Float64, strict=False) * pl.col("factor")
        fitting = pl.when(digits.str.contains(_written_with(mark, group))).then(number)
        return pl.coalesce(fitting, "infinity")

    return (
        shaped.lazy()
        .join(_described(shaped["shape"].unique()), on="shape", how="left", maintain_order="left")
        .with_columns(digits=cell.str.slice("head", cell.str.len_chars() - pl.col("around")))
        .select(
            point=value(".", ","),
            comma=value(",", "."),
            affix="affix",
            is_unit=pl.col("is_unit").fill_null(False),
            gap=cell.str.contains(_GAP).fill_null(True),
        )
        .collect()
    )


def _described(shapes: pl.Series) -> pl.LazyFrame:
    """What surrounds the digits. That is slow to find, but a column has few shapes."""
    shape, after, answer = pl.col("shape"), pl.col("after"), pl.col("answer")
    bracketed = pl.col("open").is_not_null()
    negative = bracketed | (pl.coalesce("lead", "sign", pl.lit("")) == "-")
    is_sign = after.str.contains(rf"^(?:[{_SIGNS}]|{_CURRENCY})$")
    # Letters that touch the digits make a code ("3B", "1st", "10k") unless they are a known unit.
    fits = (pl.col("space") == " ") | after.str.contains(rf"^(?:{UNIT}|[^\p{{L}}].*)$")
    named = after.str.to_lowercase().replace_strict(_POWERS, default=None, return_dtype=pl.String)
    power = pl.when(pl.col("before") != "%").then(named)
    scaled = power.is_not_null() & pl.col("exponent").is_null()
    sound = (fits.fill_null(True) | scaled) & (bracketed == pl.col("close").is_not_null())
    parts = pl.col("parts")
    is_wordy = parts.struct["after"].str.len_chars() > _LONGEST_AFFIX
    return (
        pl.LazyFrame({"shape": shapes})
        .with_columns(parts=shape.str.extract_groups(_SHAPE))
        .with_columns(parts=pl.when(is_wordy).then(None).otherwise(parts))
        .unnest("parts")
        .select(
            "shape",
            head=pl.col("head").str.len_chars(),
            around=shape.str.len_chars() - pl.col("body").str.len_chars(),
            exponent=pl.coalesce(pl.col("exponent").str.replace("D", "e"), power, pl.lit("")),
            factor=pl.when(sound).then(pl.when(negative).then(-1.0).otherwise(1.0)),
            infinity=pl.when(shape.str.contains(r"(?i)^[+-]?(?:inf|infinity|∞)$")).then(np.inf),
            affix=pl.coalesce(
                pl.when(answer.is_not_null()).then(pl.lit(ANSWER_WORDS)),
                pl.when(~scaled).then(after),
                "before",
            ),
            is_unit=pl.coalesce(
                ~answer.str.contains(f"^{ANSWER}$"), ~is_sign & ~scaled & ~after.str.contains(_FLAG)
            ),
        )
    )


def is_gap(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.contains(_GAP).fill_null(True)


def is_dash(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(values.view(np.uint64) == _DASH_BITS)


def plain_values(cells: pl.Series, comma: NDArray[np.bool_] | bool = False) -> NDArray[np.float64]:
    """The cells that are bare numbers, far quicker than `dissect`; NaN for all others."""
    bare = cells
    if np.any(comma):
        # Beside a decimal comma a point may group thousands, so such a cell is not bare.
        swapped = bare.str.replace(".", "_", literal=True).str.replace(",", ".", literal=True)
        bare = swapped if np.all(comma) else swapped.zip_with(pl.Series(np.asarray(comma)), bare)
    values = bare.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count():  # stripping all cells would take as long again
        rest = (values.is_null() & cells.is_not_null()).arg_true()
        values.scatter(rest, bare[rest].str.strip_chars().cast(pl.Float64, strict=False))
    return values.to_numpy(writable=True)


def as_text(values: NDArray[np.float64]) -> pl.Series:
    """Numbers written out again, with null for a gap."""
    return pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
