"""Errors whose messages are fit to show: the cause, then the cure."""


class UserError(Exception):
    """A member asked for something that cannot be done."""


class UntrainedError(UserError):
    def __init__(self) -> None:
        super().__init__("I haven't learned anything in this channel yet.")


class SetupError(Exception):
    """The operator must change something before the bot can start."""
