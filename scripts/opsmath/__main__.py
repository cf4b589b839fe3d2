"""`python -m opsmath`."""

import sys

from opsmath.cli.main import main

sys.exit(main())
