"""What is decided only on request: a shape in a parameter, and the landmarks of an S shape."""

from dataclasses import replace
from itertools import islice

from riskproofs.formula.tree import Expr
from riskproofs.kernel.statements import Established, Statement
from riskproofs.prover.questions.families import decide_dependence
from riskproofs.prover.questions.landmarks import fixed_point_candidates, inflection_candidates
from riskproofs.verdicts.results import Landmark, Result
from riskproofs.verdicts.session import Session

MAX_CANDIDATES = 4
LANDMARK_SHARE, TRY_SHARE = 2, 0.5  # of one question's budget


def dependence(session: Session, property: str) -> Established | None:
    """A formula that is undefined somewhere has no property, in a parameter as in p."""
    questions = Statement("defined"), Statement("defined", "fails at")
    defined = session.checked(session.decider.decide("defined"), *questions)
    if defined and defined.statement.kind != "holds":
        return defined
    found = decide_dependence(session.decider, property)
    return session.accept(found, Statement(property), Statement(property, "fails at"))


def with_landmarks(session: Session, result: Result) -> Result:
    """A proved S shape, with its inflection point and its fixed point where they are certified."""
    (claim,) = Statement(result.property).claims(session.subject)
    usual = next(session.members(), None)
    if usual is None:
        return result

    def shown(property: str, place: Expr) -> bool:
        return bool(session.show(Statement(property, data=(place,)), TRY_SHARE))

    inflection = fixed = None
    with session.decider.trying(LANDMARK_SHARE) as search:
        places = islice(inflection_candidates(search, claim, usual), MAX_CANDIDATES)
        inflection = next((Landmark(x) for x in places if shown(f"{result.property}_at", x)), None)
    with session.decider.trying(LANDMARK_SHARE) as search:
        places = islice(fixed_point_candidates(search, claim, usual), MAX_CANDIDATES)
        fixed = next((Landmark(x) for x in places if shown("fixed_at", x)), None)
    if fixed and shown("only_fixed_at", fixed.place):
        fixed = fixed._replace(is_unique=True)
    return replace(result, inflection=inflection, fixed_point=fixed)
