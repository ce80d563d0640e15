"""The open-source packages whose demo pages are rendered, and the files that those pages ask other hosts for."""

import re
import subprocess
import tarfile
from pathlib import Path

from ..paths import WORK

FOLDER = WORK / "site-packages"
# Each package's pages, and how often it is drawn. All are MIT, but for Material Design Lite (Apache-2.0).
SITES = {
    "@tabler/preview@1.2.0": ("dist/*.html", 5),
    "admin-lte@2.4.18": ("pages/*/*.html", 3),
    "adminator-admin-dashboard@4.3.0": ("dist/*.html", 2),
    "adminbsb-materialdesign@1.0.7": ("pages/*/*.html", 4),
    "black-dashboard@1.0.0": ("examples/*.html", 1),
    "fomantic-ui@2.9.4": ("examples/**/*.html", 2),
    "gentelella@4.2.0": ("dist/production/*.html", 4),
    "jquery-weui@1.2.1": ("dist/demos/*.html", 2),
    "material-dashboard@3.1.0": ("pages/*.html", 1),
    "material-design-lite@1.3.0": ("dist/templates/*/index.html", 1),
    "material-kit@2.0.4": ("index.html", 1),
    "sneat-bootstrap-html-admin-template-free@1.0.0": ("html/*.html", 3),
    "startbootstrap-sb-admin-2@3.3.7": ("pages/*.html", 1),
    "startbootstrap-sb-admin-2@4.1.4": ("*.html", 1),
    "tabler-ui@0.0.34": ("dist/*.html", 2),
    "uikit@3.25.29": ("tests/*.html", 3),
}
# What some pages load from a host or a build step, and their own package holds too.
OWN_FILES = {
    "material-design-lite@1.3.0": ["dist/material.min.css", "dist/material.min.js"],
    "uikit@3.25.29": ["dist/css/uikit.min.css", "dist/js/uikit.min.js", "dist/js/uikit-icons.min.js"],
}
# A pattern of an address on another host, the package that stands in for it, and its style sheet.
ICON_FONTS = [
    (r"Material\+Icons", "material-icons@1.13.14", "iconfont/material-icons.css"),
    (r"font-?awesome.*/v5.*css", "@fortawesome/fontawesome-free@5.15.4", "css/all.css"),
    (r"font-?awesome.*css", "font-awesome@4.7.0", "css/font-awesome.css"),
]


def host(package: str) -> str:
    return re.sub(r"\W+", "-", package).strip("-") + ".invalid"


def unpacked(package: str) -> Path:
    """Only the files are wanted: installing would also fetch each site's build tools."""
    folder = FOLDER / host(package)
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        name = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).split()[-1]
        with tarfile.open(folder / name) as archive:
            archive.extractall(folder, filter="data")
        (folder / name).unlink()
    return folder / "package"


def addresses(package: str) -> list[str]:
    folder = unpacked(package)
    return [f"http://{host(package)}/{page.relative_to(folder)}" for page in sorted(folder.glob(SITES[package][0]))]
