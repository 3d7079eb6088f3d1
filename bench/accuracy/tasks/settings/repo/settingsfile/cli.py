"""Prints a file's settings."""

import sys

from .reader import SettingsError, read_settings


def main(arguments):
    try:
        for key, value in read_settings(arguments[0]):
            print(f"{key}: {value}")
    except SettingsError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
