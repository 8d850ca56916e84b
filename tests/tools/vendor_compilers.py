#!/usr/bin/env python3
"""Compiles every kernel with AMD's and Intel's own compilers, under each maker's tuning table. Nothing is run.

Fails on a compiler's error, or on a kernel that passes a limit of their smaller cards. Lists the kernels that spill.

usage: vendor_compilers.py KERNEL-PROGRAMS [--all]      --all lists every kernel's registers and memory
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

MAX_GROUP = 256
MAX_LOCAL_BYTES = 32 * 1024
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ocellus/vendor-compilers"


class Kernel(NamedTuple):
    name: str
    group: int
    local_bytes: int
    lanes: int
    registers: int
    scratch_bytes: int


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout.decode()}")
    return done.stdout.decode()


def number(key, text):
    found = re.search(rf"{key}: +(\d+)", text)
    return int(found[1]) if found else 0


def compile_for_amd(card, source, options):
    libraries = "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
    assembly = run("clang-15", "-target", "amdgcn-amd-amdhsa", f"-mcpu={card}", libraries, *options, "-S", "-o-", source)
    return [
        Kernel(
            re.search(r"^    \.name: +(\w+)", text, re.MULTILINE)[1],
            number("max_flat_workgroup_size", text),
            number("group_segment_fixed_size", text),
            number("wavefront_size", text),
            number("vgpr_count", text),
            number("private_segment_fixed_size", text),
        )
        for text in assembly.split("  - .args:")[1:]
    ]


def compile_for_intel(card, source, options):
    binary = source.with_suffix(f".{card}")
    output = ["--format", "zebin", "-out_dir", binary.parent, "-output", binary.name, "-output_no_suffix"]
    run("ocloc", "compile", "-device", card, "-file", source, "-options", " ".join(options), *output)
    return [
        Kernel(
            text.split()[0],
            math.prod(json.loads(re.search(r"required_work_group_size: (.*)", text)[1])),
            number("slm_size", text),
            number("simd_size", text),
            number("grf_count", text),
            sum(map(int, re.findall(r"usage: +(?:spill_fill|private|single)_space\s+size: +(\d+)", text))),
        )
        for text in binary.read_text("latin-1").split("\n  - name:")[1:]
        if "required_work_group_size" in text
    ]


# Vega has 64 lanes and RDNA 32. Tiger Lake shares the host's memory, and has no double precision.
CARDS = {"gfx900": ("amd", compile_for_amd), "gfx1030": ("amd", compile_for_amd), "tgllp": ("intel", compile_for_intel)}


def kernels_of(card, source):
    """A source's name holds a digest of its text, so it serves as the cache's key."""
    cached = CACHE / f"{source.stem}-{card}.json"
    if not cached.exists():
        options = ["-cl-std=CL1.2", *source.read_text().partition("\n")[0].split()[1:]]
        cached.write_text(json.dumps(CARDS[card][1](card, source, options)))
    return [Kernel(*fields) for fields in json.loads(cached.read_text())]


def main():
    CACHE.mkdir(parents=True, exist_ok=True)
    failures = 0
    for card, (table, _) in CARDS.items():
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            run("env", f"OCELLUS_SHAPES={table}", sys.argv[1], folder)
            sources = sorted(Path(folder).glob("*.cl"))
            programs = list(pool.map(kernels_of, [card] * len(sources), sources))
        for source, kernels in zip(sources, programs, strict=True):
            for kernel in kernels:
                is_over = kernel.group > MAX_GROUP or kernel.local_bytes > MAX_LOCAL_BYTES
                failures += is_over
                if is_over or kernel.scratch_bytes or "--all" in sys.argv:
                    print(card, source.stem, kernel, "PASSES A LIMIT" if is_over else "")
        failures += not all(programs)
        print(f"{card}: {sum(map(len, programs))} kernels in {sum(map(bool, programs))} of {len(programs)} programs")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
