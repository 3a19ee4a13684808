"""The search for proofs. Nothing here is trusted: it only proposes steps to the kernel.

Each part imports only from those above it:

    algebra/            ways to write a term, its zeros, antiderivatives, simple rationals
    sampling/           points of a range or a scope, and a term's values there
    search              the engine: it tries rules, remembers, and keeps to a budget
    scouting/           numerical looks at a term: sign changes, dips, outlines, subdivisions
    tactics/            which rules to try, by kind of claim; start at `table`
    counterexamples/    witnesses against a property, at fixed parameter values
    questions/          what users ask: a verdict, regions, a pivot, a Hölder pair
"""
