"""A scipy.stats law as an arm, whichever of its two interfaces it has."""

import copyreg
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.laws.arms import Arm

MAX_ATOMS = 1_000_000  # a discrete scipy.stats law with more counts as having infinite support
LEAST_MASS = 1e-300
FADED = 1e-200
MISFIT = 100  # errors of both signs cancel in a total, so each may be this many times larger
MASS_ERROR = 1e-13  # relative, of a probability that scipy has computed well


def error_of_masses(total: float) -> float:
    """The relative error of scipy's masses, judged by how far their total misses 1."""
    return MASS_ERROR + MISFIT * abs(total - 1)


class Distribution(Arm):
    """A univariate scipy.stats law: frozen, as `beta(1, 3)`, or a random variable, as `Normal()`.

    `cdf`, `sf`, `ppf`, `isf` and `pmf` have their classic meanings for both kinds.
    """

    def __init__(self, law: Any) -> None:
        self.law, self._family = law, getattr(law, "dist", law)
        self.classic = hasattr(law, "rvs")
        try:
            lo, hi = law.support()
        except (TypeError, AttributeError):
            name = getattr(law, "name", type(law).__name__)
            raise InputError(f"{name} must be univariate, with all its parameters given") from None
        if np.ndim(lo):
            raise InputError(f"{self} is an array of laws; give each as an arm of its own")
        if not lo <= hi:
            raise InputError(f"the parameters of {self} are outside the distribution's range")
        if self.family_name == "vonmises":  # scipy's density repeats along the whole line
            raise InputError(f"{self} is a law on the circle; vonmises_line is that on an interval")
        self._support = float(lo), float(hi)
        if self.atoms is not None:
            self.mass_error = error_of_masses(self.atoms[1].sum())

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        if self.atoms is not None:
            return super().sample(rng, n)
        if not self.classic:
            return np.asarray(self.law.sample(n, rng=rng), dtype=np.float64)
        if not self.discrete:
            return np.asarray(self.law.rvs(size=n, random_state=rng), dtype=np.float64)
        # scipy casts a discrete law's draws to integers, whatever its `loc` is.
        return self._family.rvs(**self._shapes, size=n, random_state=rng) + self._loc

    def __reduce__(self) -> tuple[Any, ...]:
        from scipy.stats import Normal

        # Left to itself, any Normal(mu, sigma) unpickles as the standard normal (scipy 1.17).
        copyreg.pickle(Normal, lambda law: (partial(Normal, mu=law.mu, sigma=law.sigma), ()))
        return Distribution, (self.law,)

    def cdf(self, x: ArrayLike) -> Floats:
        return self._directly("cdf", x)

    def sf(self, x: ArrayLike) -> Floats:
        if self.bins.size:  # scipy's is 1 − cdf
            edges = self._loc + self._scale * self._family._hbins
            masses = self._family._hpdf[1:-1] * np.diff(self._family._hbins)
            return np.interp(np.asarray(x, float), edges, np.cumsum(np.r_[masses, 0][::-1])[::-1])
        return self._directly("sf" if self.classic else "ccdf", x)

    def ppf(self, u: ArrayLike) -> Floats:
        return self.law.ppf(u) if self.classic else self.law.icdf(u)

    def isf(self, u: ArrayLike) -> Floats:
        return self.law.isf(u) if self.classic else self.law.iccdf(u)

    def pmf(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=np.float64)
        if not self.discrete:
            return np.zeros(x.shape)
        if not self.classic:
            return self.law.pmf(x)
        return self._family.pmf(self._unshifted(x), **self._shapes)

    def log_density(self, x: Floats) -> Floats:
        """The logarithm of the density, or of the mass if the law is discrete."""
        from riskproofs.laws.densities import LOG_DENSITIES  # scipy.stats is slow to import

        if formula := LOG_DENSITIES.get(self.family_name):
            standard = formula((x - self._loc) / self._scale, **self._shapes)
            lo, hi = self.bounds
            return np.where((lo <= x) & (x <= hi), standard - np.log(self._scale), -np.inf)
        if not self.discrete:
            return self._directly("logpdf", x)
        if not self.classic:
            return self.law.logpmf(x)
        k, (lo, hi) = self._unshifted(x), self._support
        if self.family_name and hi == np.inf and ((x >= lo) & (k % 1 == 0)).all():  # as `_directly`
            return self._family._logpmf(k, *(np.full(k.shape, s) for s in self._shapes.values()))
        return self._family.logpmf(k, **self._shapes)

    def _directly(self, method: str, x: ArrayLike) -> Floats:
        """Inside the support, without scipy's checks, which cost far more than its formulas."""
        x, (lo, hi) = np.asarray(x), self._support
        if not (self._is_plain and x.size and lo < x.min() and x.max() < hi):
            return getattr(self.law, method)(x)
        shapes = [np.full(x.size, shape) for shape in self._shapes.values()]
        values = getattr(self._family, f"_{method}")((x.ravel() - self._loc) / self._scale, *shapes)
        return np.reshape(values - np.log(self._scale) if method == "logpdf" else values, x.shape)

    @cached_property
    def _is_plain(self) -> bool:
        """Whether it is a continuous family of scipy's with the usual public methods."""
        usual = "cdf" not in vars(type(self._family))
        return bool(self.family_name) and usual and not self.discrete

    def _unshifted(self, x: Floats) -> Floats:
        """x − loc, which scipy gives no mass unless it is whole to the last bit."""
        k = x - self._loc
        rounding = 2 * np.spacing(np.maximum(abs(x), abs(self._loc)))
        return np.where(abs(k - k.round()) <= rounding, k.round(), k)

    @cached_property
    def family_name(self) -> str | None:
        """Its name in scipy.stats, if it is one of the families there."""
        import scipy.stats

        family = self._family
        known = self.classic and type(getattr(scipy.stats, family.name, None)) is type(family)
        return family.name if known else None

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Those that were given to a frozen law, by name and in scipy's order."""
        shapes = getattr(self._family, "shapes", None) or ""
        names = [*shapes.replace(",", " ").split(), "loc", "scale"]
        given = dict(zip(names, getattr(self.law, "args", ()), strict=False))
        given |= getattr(self.law, "kwds", {})
        return {name: given[name] for name in names if name in given}

    @cached_property
    def _shapes(self) -> dict[str, Any]:
        return {key: x for key, x in self.parameters.items() if key not in ("loc", "scale")}

    @cached_property
    def _scale(self) -> float:
        return float(self.parameters.get("scale", 1))

    @cached_property
    def _loc(self) -> float:
        return float(self.parameters.get("loc", 0))

    @cached_property
    def discrete(self) -> bool:
        if self.classic:
            return hasattr(self._family, "pmf")
        # scipy does not export the class, and `pmf` recurses without end on a transformed variable.
        return any(kind.__name__ == "DiscreteDistribution" for kind in type(self.law).__mro__)

    @cached_property
    def components(self) -> list[tuple[float, Self]]:
        """The weighted parts of a `scipy.stats.Mixture`. Other laws have none."""
        if not hasattr(self.law, "components"):
            return []
        weights = self.law.weights / self.law.weights.sum()
        parts = zip(weights.tolist(), self.law.components, strict=True)
        return [(weight, type(self)(part)) for weight, part in parts if weight > 0]

    @cached_property
    def bins(self) -> Floats:
        """The edges of the bins of an `rv_histogram` that hold any mass. Other laws have none."""
        if not hasattr(self._family, "_hbins"):
            return np.empty(0)
        edges, filled = self._family._hbins, self._family._hpdf[1:-1] > 0
        edges = np.union1d(edges[:-1][filled], edges[1:][filled])
        return self._loc + self._scale * edges

    @cached_property
    def bounds(self) -> tuple[float, float]:
        if self.components:
            los, his = zip(*(part.bounds for _, part in self.components), strict=True)
            return min(los), max(his)
        if self.bins.size:
            return float(self.bins[0]), float(self.bins[-1])
        if self.family_name == "pearson3" and (skew := self.parameters["skew"]):  # a gamma law
            end = self._loc - 2 * self._scale / skew
            return (end, np.inf) if skew > 0 else (-np.inf, end)
        return self._support

    @cached_property
    def log_atoms(self) -> tuple[Floats, Floats] | None:
        """Values and log masses, if the law has finitely many atoms and a mass underflows."""
        if self.atoms is None or self.atoms[1].min() > LEAST_MASS or hasattr(self._family, "xk"):
            return None
        values, masses = self.atoms
        return values, np.where(masses > LEAST_MASS, np.log(masses), self.log_density(values))

    @cached_property
    def atoms(self) -> tuple[Floats, Floats] | None:
        """A mass that underflows stands as LEAST_MASS, since its outcome is still possible."""
        lo, hi = self._support
        if hasattr(self._family, "xk"):  # rv_discrete(values=...), perhaps shifted
            possible = self._family.pk > 0
            return self._family.xk[possible] + self._loc, self._family.pk[possible] * 1.0
        if not (self.discrete and hi - lo < MAX_ATOMS):
            return None
        values = round(lo - self._loc) + np.arange(round(hi - lo) + 1.0) + self._loc
        masses = self.pmf(values)
        possible = masses > 0
        if masses[possible].min() < FADED:  # the zeros beside it are underflow
            possible[:] = True
        return values[possible], np.maximum(masses[possible], LEAST_MASS)

    def to_json(self) -> Any:
        # Stored results are matched by this, so it keeps the arguments as they were written.
        written = str(self)
        if self.classic:
            given = [_short(value) for value in getattr(self.law, "args", ())]
            given += [f"{key}={_short(x)}" for key, x in getattr(self.law, "kwds", {}).items()]
            written = f"{self._family.name}({', '.join(given)})"
        if self.family_name:
            return written
        # The label does not determine a histogram or a user's own class.
        quantiles = self.ppf(np.arange(1, 64) / 64)
        return {"distribution": written, "quantiles": [f"{x:.12g}" for x in quantiles]}

    def __str__(self) -> str:
        if not self.classic:
            return " ".join(str(self.law).split())
        given = [f"{name}={_short(value)}" for name, value in self.parameters.items()]
        return f"{self._family.name}({', '.join(given)})"


def _short(value: Any) -> str:
    return repr(float(value)).removesuffix(".0") if np.ndim(value) == 0 else str(value)
