"""Where training reads and writes."""

import os
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WEIGHTS = HERE.parent / "weights"
PACKAGES = HERE / "node_modules"
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
WORK = ROOT / ".cache/training"
