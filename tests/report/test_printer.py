import io

from rich.console import Console

from verify.report import printer


def test_text_is_only_text_in_any_encoding():
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    printer.say(Console(file=pipe, width=10), ("[bold]δ", "red"), " \x1b[2J\nproved")
    pipe.seek(0)
    assert pipe.read() == "[bold]\\u03b4 \\x1b[2J proved\n"


def test_a_warning_keeps_its_lines(capsys):
    printer.warn("first\r\n  second \x07")
    assert capsys.readouterr() == ("", "first\n  second \\x07\n")
