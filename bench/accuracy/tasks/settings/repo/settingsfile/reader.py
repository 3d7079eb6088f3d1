"""Reading files of settings."""


class SettingsError(Exception):
    """A line is not a setting."""


def read_settings(path):
    """Yield each (key, value) of a file of `key = value` lines. A `#` starts a comment."""
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, start=1):
            text = line.split("#")[0].strip()
            if not text:
                continue
            key, equals, value = text.partition("=")
            if not equals:
                raise SettingsError(f"line {number} has no =")
            yield key.strip(), value.strip().strip('"')
