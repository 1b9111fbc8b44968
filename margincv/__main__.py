import sys

from margincv.cli import main

sys.exit(main())
