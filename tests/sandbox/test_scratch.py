import os
import subprocess
import sys

from tests.support import ROOT

ENDS_WHILE_AT_WORK = """
import os, threading, time
from refactorgpt.sandbox import clear_scratch, scratch_folder

def work():
    with scratch_folder():
        time.sleep(60)

with scratch_folder():
    clear_scratch(own_too=True)
    late = threading.Thread(target=work)
    late.start()
    late.join(0.3)
    os._exit(0)
"""


def test_a_process_that_is_ending_makes_no_new_folder(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", ENDS_WHILE_AT_WORK], cwd=ROOT, env=environment, check=True, timeout=30)
    assert not list(tmp_path.iterdir())
