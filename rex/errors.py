"""What Rex raises when the input, and not the program, is at fault."""


class InputError(ValueError):
    """Something a person can put right. The message says what, in their words."""


class UnreadableError(InputError):
    """A file that is damaged, too large, or not what it claims to be."""


class NoHandwritingError(InputError):
    """A readable page with nothing to measure."""
