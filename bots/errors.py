class UserError(Exception):
    """A problem that the user can mend. Its message is one line: the place, the cause, the cure.

    Commands print it and pages show it, with no traceback.
    """
