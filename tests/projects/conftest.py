import shutil
import subprocess

import pytest

from refactorgpt.projects.java.mvn import CLASS_PATH
from tests.project_support import JUNITS, LOMBOK, pom, written
from tests.support import need


@pytest.fixture(scope="session")
def _junit(tmp_path_factory):
    need(shutil.which("mvn"), "Maven")
    everything = pom(*JUNITS.values(), "org.junit.platform:junit-platform-launcher:1.14.4", LOMBOK)
    folder = written(tmp_path_factory.mktemp("fetch"), {"pom.xml": everything})
    subprocess.run(["mvn", "-q", CLASS_PATH], cwd=folder, check=True)
