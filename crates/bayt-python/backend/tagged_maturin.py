"""maturin's build backend, with wheels tagged for the glibc that they need.

Left to itself it tags them `linux_x86_64`, which pip installs on any Linux, however old.
"""

import os

from maturin import (
    build_editable,
    build_sdist,
    build_wheel,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

# With no value, this asks for the oldest manylinux that the library runs on.
os.environ["MATURIN_PEP517_ARGS"] = (
    os.environ.get("MATURIN_PEP517_ARGS", "") + " --compatibility"
)
