"""The one exception that the command line prints without a traceback."""


class UserError(Exception):
    """Something that the user can fix. The message names the cause and the fix."""
