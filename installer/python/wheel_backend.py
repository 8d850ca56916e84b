"""The build backend that pip calls (PEP 517). It needs only the standard library, so it works with no package index.

As a script, it packs a package that CMake has assembled.

usage: wheel_backend.py PACKAGE-FOLDER OUTPUT-FOLDER
"""

import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = "CMakeLists.txt CMakePresets.json LICENSE pyproject.toml app engine installer kernels resources".split()
MISSING_PACKAGES = (
    'Ocellus could not be configured. On Debian, "installer/bootstrap install build python" installs what it needs.'
)


def _version() -> str:
    [version] = re.findall(r"project\(Ocellus VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    return str(version)


def _output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _system_packages(binaries: list[Path]) -> list[str]:
    """The Debian packages of the libraries that the binaries link. A library that is in none is named itself."""
    names = set()
    linked = set(re.findall(r"NEEDED +(\S+)", _output_of("objdump", "-p", *binaries)))
    # A package may list its library under either /lib or /usr/lib.
    paths = dict(re.findall(r"(\S+) => (?:/usr)?(/\S+)", _output_of("ldd", *binaries)))
    for library in linked & paths.keys():
        try:
            names.add(_output_of("dpkg-query", "--search", "*" + paths[library]).split(":")[0])
        except (FileNotFoundError, subprocess.CalledProcessError):
            names.add(library)
    return sorted(names)


def _metadata(system_packages: list[str]) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", project["name"]),
        ("Version", _version()),
        ("Summary", project["description"]),
        ("License", project["license"]["text"]),
        ("Requires-Python", project["requires-python"]),
        *(("Requires-Dist", name) for name in project["dependencies"]),
        *(("Requires-External", name) for name in system_packages),
    ]
    body = "It needs an OpenCL driver, such as pocl-opencl-icd, and the system packages in its Requires-External fields.\n"
    return "".join(f"{name}: {value}\n" for name, value in fields) + "\n" + body


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(package: Path, output_folder: Path) -> str:
    """Returns the wheel's file name. It is tagged for the Python that runs this."""
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    info = f"ocellus-{_version()}.dist-info"
    binaries = [package / "ocellus-worker", *package.glob("*.so")]
    system_packages = _system_packages(binaries)

    files = {f"ocellus/{path.name}": path.read_bytes() for path in sorted(package.iterdir()) if path.is_file()}
    files["ocellus/system-packages.txt"] = "".join(f"{name}\n" for name in system_packages).encode()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = _metadata(system_packages).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: ocellus\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()

    wheel = output_folder / f"ocellus-{_version()}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if package.parent / name in binaries else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """CMAKE_ARGS, in the environment, holds further arguments for CMake."""
    build = ROOT / "build" / "python"
    options = ["-DOCELLUS_BUILD_PROGRAMS=OFF", "-DOCELLUS_BUILD_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
    configure = ["cmake", "--fresh", "--preset", "release", "-B", str(build), *options]
    if not shutil.which("cmake") or subprocess.call(configure + shlex.split(os.environ.get("CMAKE_ARGS", "")), cwd=ROOT) != 0:
        sys.exit(MISSING_PACKAGES)
    subprocess.check_call(["cmake", "--build", build, "--target", "python-package"])
    return pack(build / "python" / "ocellus", Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"ocellus-{_version()}"
    metadata = _metadata([]).encode()
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for name in SOURCES:
            archive.add(ROOT / name, f"{stem}/{name}", filter=lambda entry: None if "__pycache__" in entry.name else entry)
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return f"{stem}.tar.gz"


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]), Path(sys.argv[2])))
