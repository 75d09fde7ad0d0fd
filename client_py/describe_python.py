"""Prints this Python's headers, its modules' suffix, and where packages go under a prefix."""

import site
import sys
import sysconfig
from pathlib import Path

prefix = sys.argv[1]
# Debian's Python looks in folders of its own under /usr and /usr/local.
searched = [path for path in site.getsitepackages() if Path(path).is_relative_to(f"{prefix}/lib")]
usual = sysconfig.get_path("platlib", "posix_prefix", {"base": prefix, "platbase": prefix})

print(sysconfig.get_path("include"))
print(sysconfig.get_config_var("EXT_SUFFIX"))
print(searched[0] if searched else usual)
