"""The ways in which work ends early."""


class Refusal(Exception):
    """The input cannot be used. The message names the cause and the remedy in plain words."""


class Unfit(Refusal):
    """The data is of a kind that the method cannot take, so a sample is worth offering."""


class TooManyRows(Refusal):
    """The method would take a sample of the rows."""


class Cancelled(Exception):
    """The work was asked to stop."""
