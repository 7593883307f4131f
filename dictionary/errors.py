"""The error that users are expected to meet."""


class HeadwordError(Exception):
    """Something the user can put right. The message names the place, the cause and what to do.

    The command line prints it without a traceback and exits with 2.
    """
