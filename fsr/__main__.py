import sys

from fsr.cli.commands import main

sys.exit(main())
