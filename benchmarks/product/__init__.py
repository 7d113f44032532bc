"""Every page, command and socket action, timed at a usual size and at ten times the rows."""
