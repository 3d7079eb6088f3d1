import pytest

from settingsfile.cli import main
from settingsfile.reader import read_settings


@pytest.mark.parametrize(
    "line, value",
    [('key = "#00ff00"', "#00ff00"), ('key = "a # b"  # note', "a # b"), ('key = plain # a "quoted" note', "plain")],
)
def test_a_hash_in_quotes(saved, line, value):
    assert dict(read_settings(saved(line))) == {"key": value}


def test_the_command_prints_the_whole_value(saved, capsys):
    assert main([str(saved('channel = "#general"\n'))]) == 0
    assert capsys.readouterr().out == "channel: #general\n"
