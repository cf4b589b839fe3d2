"""A long run shows its progress in a log too."""

import time

from opsmath.verify import display


def test_a_line_now_and_then_and_none_for_a_short_run(capfd, monkeypatch):
    with display.showing_progress(verbose=False) as show:
        show("Verifying floor", 1, 2)
    assert capfd.readouterr().err == ""

    monkeypatch.setattr(display, "_SECONDS_BETWEEN_LINES", 0.01)
    printed, deadline = "", time.monotonic() + 30
    with display.showing_progress(verbose=False) as show:
        show("Verifying floor", 3, 400)
        while "/400" not in printed and time.monotonic() < deadline:
            printed += capfd.readouterr().err
    assert "Verifying floor: 3/400\n" in printed
