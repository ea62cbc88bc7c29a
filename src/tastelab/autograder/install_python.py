"""Installs Colab's version of Python from conda-forge: python -I install_python.py FOLDER.

Gradescope's own Python is older than Colab's, and must stay as it is. Only `image/setup.sh` runs
this file, after it has installed py-rattler in a temporary environment.
"""

import asyncio
import sys
import tempfile

COLAB_PYTHON = "3.13"


async def install(folder: str) -> None:
    import rattler

    with tempfile.TemporaryDirectory() as cache:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"python {COLAB_PYTHON}.*", "python-gil", "pip"],
            gateway=rattler.Gateway(cache_dir=cache),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, folder, cache_dir=cache, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
