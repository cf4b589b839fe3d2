"""How the name of an operator's folder and its type are spelled."""

import re

MAX_LENGTH = 64
SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")


def snake_case(op_type: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_type).lower()


def folded(name: str) -> str:
    """The same for a folder's name and its operator's type."""
    return name.replace("_", "").lower()


def type_of(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def custom_type(op_type: str) -> str:
    """The type that leaves CANN's built-in of this one alone."""
    return f"Custom{op_type}"


def spelling_fault(name: str) -> str | None:
    if len(name) > MAX_LENGTH:
        return f"it is longer than {MAX_LENGTH} characters"
    if not SNAKE_CASE.fullmatch(name):
        close = re.sub(r"[\W_]+", "_", snake_case(name)).strip("_")
        example = close if SNAKE_CASE.fullmatch(close) else "leaky_relu"
        return f"use lower-case letters, digits and single underscores, with a letter first, as in {example}"
    if (derived := snake_case(type_of(name))) != name:
        return f"its type would be {type_of(name)}, whose files CANN expects to be named {derived}; use that name"
    return None
