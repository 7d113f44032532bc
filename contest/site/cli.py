"""The `parlour` command, which is Django's `manage.py` with a shorter front page."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

APPS = ("contest", "judging", "analysis")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "contest.site.settings"
    try:
        django.setup()
    except (OSError, ImproperlyConfigured) as error:
        sys.exit(f"parlour: {error}. Check PARLOUR_HOME and DATABASE_URL.")
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(front_page())
    elif arguments == ["--version"]:
        print(version("turing-parlour"))
    else:
        execute_from_command_line(["parlour", *arguments])


def front_page() -> str:
    rows = [
        f"  {name:<12}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app in APPS
    ]
    return "\n".join(
        ["usage: parlour COMMAND [--help]", "", *rows, "", "New here? Try: parlour demo"]
    )


if __name__ == "__main__":
    main()
