import signal
import sys

import pytest

from tastelab.checks import calls

SWALLOWERS = {
    "a plain loop": "while True: STEP",
    "except: pass": "while True:\n  try: STEP\n  except: pass",
    "two deep": "while True:\n  try:\n   while True:\n    try: STEP\n    except: continue\n"
    "  except BaseException: pass",
    "in a helper": "def step():\n  try: STEP\n  except: pass\n while True:\n  try: step()\n"
    "  except: pass",
    "then returning": "try:\n  while True: STEP\n except: return 1",
}


def call(body, step, seconds):
    env = {"signal": signal}
    exec(f"def answer():\n {body.replace('STEP', step)}", env)
    return calls.call(env, "answer", [], {}, seconds)


@pytest.mark.parametrize("platform", [sys.platform, "win32"])
@pytest.mark.parametrize("body", SWALLOWERS)
def test_no_loop_outlasts_the_time_limit(body, platform, monkeypatch):
    before = sys.gettrace(), signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(sys, "platform", platform)
    assert call(SWALLOWERS[body], "sum(range(10**5))", 0.02).error == "timeout"
    assert (sys.gettrace(), signal.getsignal(signal.SIGINT)) == before
    assert call("return 2", "", 1).value == 2


@pytest.mark.parametrize("body", SWALLOWERS)
def test_stop_ends_any_loop_and_reaches_the_kernel(body):
    stdout = sys.stdout
    with pytest.raises(KeyboardInterrupt):
        call(SWALLOWERS[body], "signal.raise_signal(signal.SIGINT)", 60)
    assert sys.stdout is stdout
