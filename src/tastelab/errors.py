"""The one exception that the command line prints without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and the mend."""
