import pytest

from settingsfile.cli import main
from settingsfile.reader import SettingsError, read_settings


def test_comments_and_blank_lines(saved):
    assert list(read_settings(saved('# top\n\na = 1  # one\nb = "two"\n'))) == [("a", "1"), ("b", "two")]


def test_reading_is_lazy(saved):
    settings = read_settings(saved("a = 1\nbroken\n"))
    assert next(settings) == ("a", "1")
    with pytest.raises(SettingsError, match="line 2"):
        next(settings)


def test_the_command_reports_a_bad_line(saved, capsys):
    assert main([str(saved("broken"))]) == 1
    assert capsys.readouterr().err == "line 1 has no =\n"
