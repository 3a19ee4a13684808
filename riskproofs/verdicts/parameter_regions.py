"""Where in the parameters' ranges each property holds, or for which constants a claim does."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from riskproofs.catalog import Functional
from riskproofs.catalog import functional as load
from riskproofs.catalog.arguments import Domain, unambiguous
from riskproofs.catalog.parameters import Assigned, merged
from riskproofs.catalog.properties import PROPERTIES, SHAPES
from riskproofs.errors import InputError
from riskproofs.formula.precision import exclusive, exclusive_property
from riskproofs.prover.questions.regions.surveys import all_of
from riskproofs.verdicts.claims.conjecture import Conjecture
from riskproofs.verdicts.claims.constants import is_claim, with_constants
from riskproofs.verdicts.maps.covering import Covering
from riskproofs.verdicts.maps.region import Region
from riskproofs.verdicts.session import Session, Theorems

MAX_DIGITS, MAX_DEPTH, MAX_MAPPED = 30, 10, 2
TRUTH = "true"  # the one property of a claim


@dataclass(frozen=True, repr=False)
class Regions(Theorems):
    """For each property, regions that cover the values of the parameters in `names`."""

    about: Functional | Conjecture
    names: tuple[str, ...]
    _coverings: dict[str, Covering]
    session: Session

    @property
    def functional(self) -> Functional:
        if isinstance(self.about, Conjecture):
            raise AttributeError("these regions are of a claim, which is in `about`")
        return self.about

    @property
    def exact(self) -> dict[str, list[Region]]:
        """With conditions, where a threshold or a curve has a closed form."""
        return {name: covering.exact for name, covering in self._coverings.items()}

    @exclusive_property
    def properties(self) -> dict[str, list[Region]]:
        """As plain boxes."""
        return {name: covering.boxes() for name, covering in self._coverings.items()}

    def __getitem__(self, property: str) -> list[Region]:
        return self.properties[property]

    def holds_somewhere(self, property: str) -> bool:
        """Whether a proved region has a value that provably meets `where`."""
        proved = [x for x in self.exact[property] if x.verdict == "proved"]
        members = (self.session.members(all_of(x.conditions), x.ranges) for x in proved)
        return any(next(values, None) is not None for values in members)

    def __repr__(self) -> str:
        lines = [str(self.about) if isinstance(self.about, Conjecture) else repr(self.about)]
        for property, found in self.exact.items():
            lines += [f"  {property}: {region.verdict} for {region}" for region in found]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        about = self.about
        if isinstance(about, Conjecture):
            found: dict[str, Any] = {"claim": about.text, "parameters": dict(about.variables)}
        else:
            found = {"id": about.id, "formula": about.formula, "domain": str(about.domain)}
            found["parameters"] = {name: str(x.range) for name, x in about.parameters.items()}
        return found | {
            "where": about.where,
            "over": list(self.names),
            "regions": {p: [x.to_json() for x in boxes] for p, boxes in self.properties.items()},
            "exact": {
                p: [x.to_json() | {"text": str(x)} for x in parts]
                for p, parts in self.exact.items()
            },
        }


@exclusive
@unambiguous()
def regions(
    thing: object,
    /,
    properties: str | Iterable[str] = PROPERTIES,
    *,
    over: str | Iterable[str] | None = None,
    where: object = None,
    digits: int = 10,
    depth: int = 5,
    domain: Domain = None,
    effort: float = 1,
    progress: Callable[[], object] = lambda: None,
    parameters: Assigned = None,
    **keywords: object,
) -> Regions:
    """Split the range of one or two parameters into proved, refuted and unknown regions.

    A boundary in one parameter is exact, or enclosed to `digits` significant digits. One in two is
    a curve, or else each range is halved up to `depth` times. For a claim, as `prove` takes it,
    the parameters are the constants that `over` names.
    """
    given = merged(parameters, keywords)
    wanted = [properties] if isinstance(properties, str) else list(properties)
    if not (1 <= digits <= MAX_DIGITS and 0 <= depth <= MAX_DEPTH):
        raise InputError(f"digits must be from 1 to {MAX_DIGITS}, and depth from 0 to {MAX_DEPTH}")
    about: Functional | Conjecture
    if is_claim(thing):
        if wanted not in (list(PROPERTIES), [TRUTH]) or domain is not None:
            raise InputError("a claim has no properties and no domain; give each variable a range")
        about, names = with_constants(thing, where, given, over)
        if len(names) > MAX_MAPPED:
            raise InputError("regions are drawn over one or two constants")
        session, wanted = Session(about.heading, effort), [TRUTH]
    else:
        if over or where is not None:
            raise InputError("`over` and `where` are for a claim, such as 'sin(x) >= c*x'")
        about = load(thing, domain=domain, parameters=given)
        if strangers := [name for name in wanted if name not in SHAPES]:
            known = ", ".join(SHAPES)
            raise InputError(f"{strangers[0]!r} is not a property; they are {known}")
        session, names = Session(about, effort), _varying(about)
    coverings = {}
    for property in wanted:
        coverings[property] = Covering(session, property, names, digits, depth)
        progress()
    return Regions(about, names, coverings, session)


def _varying(functional: Functional) -> tuple[str, ...]:
    names = tuple(name for name, x in functional.parameters.items() if x.range.value is None)
    if len(names) > MAX_MAPPED:
        raise InputError(
            f"{functional.id}: regions are drawn over one or two parameters, and "
            f"{', '.join(names)} vary; fix the others, as in --param {names[-1]}=VALUE"
        )
    return names
