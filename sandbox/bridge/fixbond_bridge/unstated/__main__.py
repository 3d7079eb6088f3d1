"""Tells the host each suspect and its variant of the reference."""

import warnings

from ..bundle import receive_bundle
from ..runner.events import emit
from .find import Search, Sources


def main() -> None:
    # Parsing warns of old escapes in strings.
    warnings.simplefilter("ignore")
    orders, trees = receive_bundle()
    repo, hidden, fixed = (
        {file.path: file.content for file in trees[name] if file.kind != "link"} for name in ("repo", "hidden", "fixed")
    )
    search = Search(Sources(orders["report"], repo, set(orders["testFiles"]), hidden, fixed))
    suspects = list(search.suspects())
    for suspect in suspects[: orders["most"]]:
        emit(
            "suspect",
            kind=suspect.kind,
            thing=suspect.thing,
            path=suspect.path,
            mayBeInherited=suspect.may_be_inherited,
            users=search.demands.users_of(suspect.thing),
            files=search.variant(suspect),
        )
    emit("finished", suspects=len(suspects), control=search.control)


main()
