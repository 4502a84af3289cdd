"""A long command shows progress on a terminal, and the screen ends up as it would be without."""

import os
import shlex
import subprocess
import sys
import textwrap

import pytest

from eventbook.model import progress
from support import EVENTBOOK
from terminal import Terminal


def program(body, after=0):
    """Runs `body` as a command would run. In it, `wait()` lasts until the test sends a line."""
    head = f"""
        import os, sys, time
        from eventbook.cli.progress_line import progress_shown
        from eventbook.model import progress
        wait = sys.stdin.readline
        with progress_shown("Working", after={after}):
    """
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return [sys.executable, "-c", textwrap.dedent(head) + body]


def go_on(terminal):
    terminal.process.stdin.write(b"\n")
    terminal.process.stdin.flush()


SLOW_RULES = """
import sys, time
from eventbook.cli import main, rules
rules.run = lambda args: {body} or 0
sys.argv[1:] = ["rules"]
main.run()
"""


def test_a_command_that_tells_nothing_still_shows_its_name_and_the_time():
    command = [sys.executable, "-c", SLOW_RULES.format(body="print(sys.stdin.readline().strip() or 'done')")]
    with Terminal(command, stdin=subprocess.PIPE) as terminal:
        terminal.wait_for("Running rules (")
        assert "(0 s)" not in terminal.sent and "(1 s)" not in terminal.sent
        go_on(terminal)
        assert terminal.finish() == 0
        assert terminal.screen == ["done", ""]


@pytest.mark.parametrize("env", [{"CI": "true"}, {"TERM": "dumb"}, {}])
def test_nothing_is_tracked_for_a_log(env):
    command = [sys.executable, "-c", SLOW_RULES.format(body="print(bool(main.import_module(NAME).current()))")]
    command[-1] = command[-1].replace("NAME", repr(progress.__name__))
    with Terminal(command, env=env) as terminal:
        terminal.finish()
        assert terminal.screen == [str(not env), ""]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "False\n"


def test_a_short_run_sends_only_its_own_output():
    with Terminal(program("time.sleep(0.5); print('done')", after=3600)) as terminal:
        terminal.finish()
        assert terminal.sent == "done\r\n"


def test_a_loop_shows_its_count_and_output_passes_whole():
    body = """
        for number in progress.over(range(1500), "Comparing events"):
            if number in (1200, 1300):
                wait()
                print("out", number)
                print("err", file=sys.stderr)
        wait()
    """
    with Terminal(program(body), stdin=subprocess.PIPE) as terminal:
        for text in ("Comparing events: 1,200 of 1,500 (", "Comparing events: 1,300 of 1,500 (", "Working ("):
            terminal.wait_for(text)
            go_on(terminal)
        assert terminal.finish() == 0
        assert terminal.screen == ["out 1200", "err", "out 1300", "err", ""]


def test_a_prompt_keeps_its_line():
    body = "wait(); print('Go on? ', end='', flush=True); time.sleep(0.7); print('yes')"
    with Terminal(program(body), stdin=subprocess.PIPE) as terminal:
        terminal.wait_for("Working")
        go_on(terminal)
        terminal.finish()
        assert terminal.screen == ["Go on? yes", ""]


def test_a_wait_shows_nothing_but_the_work_inside_it():
    body = """
        with progress.idle():
            print("Serving")
            time.sleep(0.7)
            with progress.phase("Building"):
                wait()
    """
    with Terminal(program(body), stdin=subprocess.PIPE) as terminal:
        terminal.wait_for("Building")
        assert "Working" not in terminal.sent.partition("Serving")[2]


def test_the_line_fits_a_narrow_terminal():
    with Terminal(program("wait()"), stdin=subprocess.PIPE, columns=6) as terminal:
        terminal.wait_for("Work")
        assert terminal.screen == ["Worki"]


def test_an_interrupt_leaves_nothing_on_the_line():
    with Terminal([sys.executable, "-c", SLOW_RULES.format(body="time.sleep(600)")]) as terminal:
        terminal.wait_for("Running rules")
        terminal.type("\x03")
        assert terminal.finish() == 130
        assert terminal.screen == [""]


def test_the_terminal_is_left_to_the_reader_of_a_pipe():
    body = "wait(); print('first', flush=True); time.sleep(1.3)"
    with Terminal(["sh", "-c", f"{shlex.join(program(body))} | cat"], stdin=subprocess.PIPE) as terminal:
        terminal.wait_for("Working")
        go_on(terminal)
        terminal.finish()
        assert terminal.screen == ["first", ""]
        assert terminal.sent.endswith("first\r\n")


def test_a_background_job_draws_nothing():
    with Terminal(["sh", "-mc", f"{shlex.join(program('time.sleep(0.7)'))} & wait"]) as terminal:
        terminal.finish()
        assert "Working" not in terminal.sent


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with Terminal([*EVENTBOOK, "rules"], stdout=writer) as terminal:
        os.close(writer)
        assert (terminal.finish(), terminal.sent) == (141, "")


def test_a_loop_that_nobody_watches_costs_nothing():
    items = [1, 2]
    assert progress.over(items, "Counting") is items
    with progress.watched("Working"):
        for _ in progress.over(items, "Counting"):
            break
        assert progress.current()[0].label == "Working"
