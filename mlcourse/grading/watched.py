"""Tests get a clean copy of the given data, except where they assert that it was left alone."""

from dataclasses import dataclass

from mlcourse.grading.code import Code


@dataclass(frozen=True)
class Watched:
    names: frozenset[str] = frozenset()  # also of files; the test must see changes made in place
    # For each statement, the given names that it describes with no answer beside them,
    described: tuple[frozenset[str], ...] = ()
    # and those of which it denies something, such as being equal to an answer.
    denied: tuple[frozenset[str], ...] = ()


def watched_by(test: Code, fixed: set[str]) -> Watched:
    """`fixed` has the names whose values depend on no answer."""
    given = fixed = fixed - test.assigns
    for statement in test.statements:  # such as `original = [3, 1, 2]`
        fixed = fixed | statement.binds if statement.reads <= fixed else fixed - statement.binds
    described, denied = [], []
    for statement in test.statements:
        own = [c for c in test.claims if statement.first_line <= c.line <= statement.last_line]
        described.append(
            statement.reads & given if own and statement.reads <= fixed else frozenset()
        )
        denied.append(frozenset(name for c in own if c.is_denial for name in c.names & given))
    claims = (claim for claim in test.claims if claim.is_identity or claim.names <= fixed)
    names = frozenset().union(*(claim.names | claim.strings for claim in claims))
    return Watched(names, tuple(described), tuple(denied))
