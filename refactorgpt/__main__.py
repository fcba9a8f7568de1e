import sys

from refactorgpt.cli import main

sys.exit(main())
