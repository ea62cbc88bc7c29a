"""Works around two faults of Wine 8. The Windows replica installs this file as sitecustomize.py."""

import sys
from concurrent.futures import process

# Wine crashes on the WMI query that `platform` makes. Without this module it asks another way.
sys.modules["_wmi"] = None


def wakeup(self):
    """Wake the process pool's manager with one byte, because Wine loses an empty message."""
    with self._lock:
        if not self._closed:
            self._writer.send_bytes(b".")


process._ThreadWakeup.wakeup = wakeup
