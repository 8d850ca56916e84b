#!/usr/bin/python3
"""Runs the examples of the README and the manual, and checks the links between their pages.

usage: tests/tools/manual_commands.py BUILD-FOLDER [PAGE...]

Each page starts in a folder that holds the samples. Blocks that build, install or benchmark are listed but not run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOT_RUN = re.compile(r"installer/|cmake |(?<!PWD/)build/|tests/|ocellus-cli (bench|accuracy)")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page.name}: no {path}#{anchor}"


def failed_examples(page, folder):
    python = ""
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "c":
            name = re.search(r"kernel void (\w+)", code)[1]
            (folder / f"{name}.cl").write_text(code)
        elif language == "python":
            python += code
        elif language == "sh" and NOT_RUN.search(code):
            print(f"{page.name}: not run: {code.splitlines()[0]}")
        elif language == "sh":
            script = code.replace("ocellus-cli submit", "ocellus-cli submit --dry-run")
            yield from failures_of(["bash", "-ec", script], page, folder)
    if python:
        yield from failures_of([sys.executable, "-c", python], page, folder)


def failures_of(command, page, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        yield f"{page.name}: exit {result.returncode} from\n{command[-1]}{result.stderr}"


def write_samples(folder):
    listing = subprocess.run(["ocellus-cli", "sample"], capture_output=True, text=True, check=True).stdout
    for line in listing.splitlines():
        subprocess.run(["ocellus-cli", "sample", line.split()[0]], cwd=folder, capture_output=True, check=True)


def main(build, *pages):
    os.environ["PATH"] = f"{Path(build).resolve()}/bin:{os.environ['PATH']}"
    os.environ["PYTHONPATH"] = f"{Path(build).resolve()}/python"
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = f"{scratch}/preferences"
        samples = Path(scratch, "samples")
        samples.mkdir()
        write_samples(samples)
        for page in [Path(name) for name in pages] or sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
            failures += broken_links(page)
            failures += failed_examples(page, shutil.copytree(samples, Path(scratch, page.name)))
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
