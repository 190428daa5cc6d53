"""Errors whose messages are fit to show: the cause, then the cure."""


class UserError(Exception):
    """A member asked for something that cannot be done."""


class UntrainedError(UserError):
    def __init__(self) -> None:
        super().__init__("I haven't learned anything in this channel yet.")


class AlreadyLearnedError(UserError):
    def __init__(self, what: str, about_the_rest: str = "") -> None:
        cure = "To learn it afresh, remove it first with /forget source."
        rest = f"Some of the file is kept out. {about_the_rest}" if about_the_rest else cure
        super().__init__(f"I have already learned {what}, so nothing has changed. {rest}")


class LearningOffError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "Learning from channels is switched off for this bot. Only whoever hosts me can turn "
            "it on, by setting SMARG_CHANNEL_LEARNING."
        )


class SetupError(Exception):
    """The operator must change something before the bot can start."""


class UnreachableError(Exception):
    """Discord or the database cannot be reached, which trying again may cure."""
