"""`python -m opsmath`."""

import sys

from opsmath.cli import main

sys.exit(main())
