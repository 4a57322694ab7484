"""Prints the versions of Python and of the installed packages that the named peer modules use."""

import platform
import sys
from importlib.metadata import distributions

PACKAGES = {
    "cvae": ["torch"],
    "denoising": ["cleanlab", "scikit-learn"],
    "evolution": ["numpy", "scipy", "pygmo"],
    "files": ["pandas", "python-calamine", "xlsxwriter"],
    "gpu": ["torch", "transformers", "peft"],
    "hazard": ["scikit-learn", "pandas", "cleanlab"],
    "linear_algebra": ["numpy", "scipy", "scikit-learn"],
    "online": ["numpy", "scipy", "pyoselm", "scikit-elm"],
    "relation_prediction": ["torch", "transformers", "onnxruntime"],
    "relation_training": ["torch", "transformers", "peft"],
    "server": ["fastapi", "uvicorn", "scikit-learn"],
    "video": ["opencv-python-headless", "onnxruntime"],
}

installed = {package.name.lower().replace("_", "-"): package.version for package in distributions()}
names = dict.fromkeys(name for module in sys.argv[1:] for name in PACKAGES[module] if name in installed)
print(", ".join([f"Python {platform.python_version()}", *(f"{name} {installed[name]}" for name in names)]))
