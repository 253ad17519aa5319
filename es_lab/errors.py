"""The errors that are the visitor's to fix."""


class InputError(ValueError):
    """A bad file, link or setting. The message is one plain line that names the cause."""


class InputNeeded(InputError):
    """Nothing is wrong, but the visitor has yet to supply something."""


def check_count(count: float, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The file has more than the limit of {limit:,} {things}.")
