"""A floor: kit with no rule at all. It takes kit's arguments.

It still reads the files into the route model, and matches each endpoint with its component's
options, which any check against the catalog needs.
"""

import gc

gc.disable()

from kit.cli.main import main  # noqa: E402
from kit.validation.reporting import checking  # noqa: E402

checking.find_problems = lambda context: []
main()
