"""Pictures of results. Each `draw_` function fills the matplotlib axes that it is given."""

import io
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text

from riskproofs.bandits.experiments.records import Measurements, Trajectory
from riskproofs.display import code_point, legible
from riskproofs.errors import InputError
from riskproofs.io.files import write_atomically
from riskproofs.locks import DRAWING, quietly

FORMATS = ("png", "svg", "pdf")
FEW_POINTS, FEW_LINES = 10, 4  # so few get markers, and wide bands
WIDE_RATIO = 30  # between regrets, beyond which the scale is logarithmic
REGULAR = 400  # the weight of a font that is not bold


class _Series(NamedTuple):
    label: str
    colour: str
    t: np.ndarray
    curve: dict[str, np.ndarray]
    constant: float | None


def _series(results: Measurements, quantity: str) -> Iterator[_Series]:
    """A line for each policy and parameter value: along one run, or across swept horizons."""
    names = dict.fromkeys(map(results.name, results.results))
    for i, name in enumerate(names):
        cases = [x for x in results.results if results.name(x) == name]
        if getattr(cases[0], quantity) is None:
            continue
        if len(cases) == 1:
            t, curve = cases[0].checkpoints.t, dict(getattr(cases[0].checkpoints, quantity))
        else:
            t, ends = [x.horizon for x in cases], [getattr(x, quantity) for x in cases]
            curve = {key: [getattr(end, key) for end in ends] for key in Trajectory.model_fields}
        arrays = {key: np.array(values) for key, values in curve.items()}
        yield _Series(plain(name), f"C{i}", np.array(t, float), arrays, cases[0].constant)


def plain(text: str) -> str:
    """Users' text is not TeX, and a leading _ would hide it from a legend."""
    shown = legible(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{shown}" if shown.startswith("_") else shown


def find_glyphs(made: Figure) -> None:
    """For a file that holds its own glyphs: take what the font lacks from other installed fonts,
    and show the code point of a character that none of them has."""
    for text in made.findobj(Text):
        if text.get_text().isascii():
            continue
        families = list(text.get_fontfamily())
        usual = get_font(findfont(text.get_fontproperties()))
        lacking = {x for x in text.get_text() if not usual.get_char_index(ord(x))}
        for font in sorted(fontManager.ttflist, key=lambda font: font.name) if lacking else ():
            # "Last Resort" has a box for every character.
            if font.style == "normal" and font.weight == REGULAR and "Last Resort" not in font.name:
                with suppress(OSError, RuntimeError):  # removed since matplotlib listed it
                    face = get_font(font.fname)
                    found = {x for x in lacking if face.get_char_index(ord(x))}
                    families += [font.name] * bool(found)
                    lacking -= found
        text.set_fontfamily(families)
        text.set_text("".join(code_point(x) if x in lacking else x for x in text.get_text()))


def _draw(ax: Axes, line: _Series, scale: np.ndarray | float = 1.0, bands: bool = True) -> None:
    values = {key: xs / scale for key, xs in line.curve.items()}
    marker = "o" if len(line.t) < FEW_POINTS else None
    ax.plot(line.t, values["mean"], color=line.colour, label=line.label, marker=marker, ms=3)
    ax.fill_between(line.t, values["q25"], values["q75"], color=line.colour, alpha=0.2, lw=0)
    if bands:
        ax.fill_between(line.t, values["q05"], values["q95"], color=line.colour, alpha=0.1, lw=0)


def _finish(ax: Axes, results: Measurements, label: str) -> None:
    swept = len({result.horizon for result in results.results}) > 1
    ax.set(xscale="log", xlabel="horizon T" if swept else "round t", ylabel=label)
    ax.grid(alpha=0.25)
    ax.margins(x=0.01)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small", frameon=False)


def draw_regret(ax: Axes, results: Measurements) -> None:
    """Mean regret, its central 50% and 90% bands, and C·log t where Theorem 3 applies."""
    lines = list(_series(results, "regret"))
    for line in lines:
        _draw(ax, line, bands=len(lines) <= FEW_LINES)
    constants = {line.constant: line for line in reversed(lines) if line.constant}
    for i, (constant, line) in enumerate(constants.items()):
        colour = line.colour if len(constants) > 1 else "black"
        label = f"C·log t, C = {constant:.4g}" if len(constants) == 1 else "C·log t"
        asymptote = constant * np.log(line.t)
        ax.plot(line.t, asymptote, "--", color=colour, lw=1, label=None if i else label)
    ends = [line.curve["mean"][-1] for line in lines]
    if max(ends) > WIDE_RATIO * min(ends) > 0:  # linear regret would flatten the rest
        ax.set_yscale("log", nonpositive="mask")
    _finish(ax, results, "regret")


def draw_mixture_regret(ax: Axes, results: Measurements) -> None:
    """Mean mixture regret and its central 50% band."""
    lines = list(_series(results, "mixture_regret"))
    for line in lines:
        _draw(ax, line, bands=False)
    means = np.concatenate([[0.0], *(line.curve["mean"] for line in lines)])
    if means.any():
        ax.set(yscale="log", ylim=(means[means > 0].min() / 4, means.max() * 2))
    _finish(ax, results, "mixture regret")


def draw_ratio(ax: Axes, results: Measurements) -> None:
    """Regret over C·log t, which Theorem 3 says tends to 1 for ρ-TS."""
    lines = [line for line in _series(results, "regret") if line.constant]
    for line in lines:
        asymptote = np.where(line.t > 1, (line.constant or 0) * np.log(line.t), np.nan)
        _draw(ax, line, asymptote, bands=len(lines) <= FEW_LINES)
    ax.axhline(1, color="black", linestyle="--", lw=1)
    ax.set_ylim(0, min(max(ax.get_ylim()[1], 1.1), 2))
    _finish(ax, results, "regret / (C·log t)")


def figure(results: Measurements) -> Figure:
    """Regret, beside its ratio to the asymptote if there is one, and mixture regret if not."""
    made = Figure(figsize=(11, 4.4), layout="constrained")
    left, right = made.subplots(1, 2)
    draw_regret(left, results)
    theorem = any(x.constant and x.policy == "rho-ts" for x in results.results)
    (draw_ratio if theorem else draw_mixture_regret)(right, results)
    first = results.results[0]
    made.suptitle(plain(f"{results.title or first.functional.formula[:80]} ({first.runs:,} runs)"))
    return made


def file_format(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"{path}: a plot's name ends in .{', .'.join(FORMATS)}")
    return suffix


def save(results: Measurements, path: str | os.PathLike[str]) -> None:
    made, kind = figure(results), file_format(path)
    if kind != "svg":  # which keeps text as text, for the viewer's fonts to draw
        find_glyphs(made)
    with DRAWING, rc_context({"svg.fonttype": "none"}), quietly():
        made.savefig(content := io.BytesIO(), format=kind, dpi=130)
    write_atomically(path, content.getvalue())
