"""What the terminal says of a claim that cannot be checked."""

from verify.report.terminal import describe_claim


def test_the_message_is_given_once_with_its_line(check_claim):
    text = describe_claim(check_claim("@claim\n@forall(x=Reals())\ndef c(x):\n    x * x >= 1\n    return x * x >= 0"))
    assert text.count("computed and then dropped") == 1 and "x * x >= 1" in text
