"""From operator folders to vendors/V trees. An operator that fails is left out, and does not stop the others."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opsmath.build.result import Build
    from opsmath.options import Options


def build_operators(options: "Options") -> "Build":
    """One package of the operators that the options select."""
    # Not at the top: the small programs that a build runs from this package must start quickly.
    from opsmath.build.packages import build_together
    from opsmath.build.request import build_request

    request = build_request(options)
    return build_together(request, request.search.find(options.ops))
