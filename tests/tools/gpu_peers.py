#!/usr/bin/env python3
"""Times CuPy and PyTorch on the work of `ocellus-cli bench`, with the input on the GPU. Prints median milliseconds.

usage: gpu_peers.py [CASE...]
"""

import statistics
import sys
import time

import cupy as cp
import torch
from cupyx.scipy import ndimage


def median_time(work):
    times = []
    while len(times) < 4 or (sum(times[1:]) < 0.2 and len(times) < 200):
        start = time.perf_counter()
        work()
        cp.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])


def disc(radius):
    y, x = cp.ogrid[-radius : radius + 1, -radius : radius + 1]
    return x * x + y * y <= radius * radius


def otsu(image):
    counts = cp.bincount(image.ravel()).astype(cp.float64)
    below, moment = cp.cumsum(counts), cp.cumsum(counts * cp.arange(len(counts)))
    between = (moment[-1] * below - moment * below[-1]) ** 2 / (below * (below[-1] - below) + 1)
    return image > cp.argmax(between)


def richardson_lucy(image, rounds):
    observed = torch.as_tensor(image, device="cuda")
    transfer = torch.fft.rfftn(observed / observed.sum())
    mirrored = transfer.conj().resolve_conj()

    def work():
        estimate = observed
        for _ in range(rounds):
            blurred = torch.fft.irfftn(torch.fft.rfftn(estimate) * transfer, observed.shape)
            estimate = estimate * torch.fft.irfftn(torch.fft.rfftn(observed / blurred) * mirrored, observed.shape)

    return work


def cases():
    floats = cp.random.random((4096, 4096), dtype=cp.float32)
    words, octets = (floats * 65535).astype(cp.uint16), (floats * 255).astype(cp.uint8)
    volume = cp.random.random((128, 512, 512), dtype=cp.float32)
    rgb = torch.as_tensor(cp.stack([octets] * 3, axis=-1), device="cuda")
    weights = torch.tensor([0.299, 0.587, 0.114], device="cuda")
    smooth = ndimage.gaussian_filter(cp.random.standard_normal(floats.shape, dtype=cp.float32), 6)
    mask = smooth > 0.5244 * smooth.std()
    tensor = torch.as_tensor(floats, device="cuda")
    small, large, largest = disc(1), disc(10), disc(15)
    return {
        "gaussian-uint8": lambda: ndimage.gaussian_filter(octets, 2, output=cp.float32),
        "gaussian-uint16": lambda: ndimage.gaussian_filter(words, 2, output=cp.float32),
        "median-1": lambda: ndimage.median_filter(words, 3),
        "median-2": lambda: ndimage.median_filter(words, 5),
        "median-5": lambda: ndimage.median_filter(words, 11),
        "threshold": lambda: otsu(words),
        "threshold-uint8": lambda: otsu(octets),
        "gradient": lambda: cp.hypot(ndimage.sobel(floats, 0), ndimage.sobel(floats, 1)),
        "invert": lambda: ~words,
        "invert-uint8": lambda: ~octets,
        "channel": lambda: rgb.float() @ weights,
        "crop": lambda: words[8:, 8:].copy(),
        "resize": lambda: torch.nn.functional.avg_pool2d(tensor[None], 2),
        "combine": lambda: tensor + tensor,
        "expression": lambda: 2 * tensor,
        "noise": lambda: torch.add(tensor, torch.randn_like(tensor), alpha=10),
        "erode-1": lambda: ndimage.grey_erosion(floats, footprint=small),
        "erode-10": lambda: ndimage.grey_erosion(floats, footprint=large),
        "open-1": lambda: ndimage.grey_opening(floats, footprint=small),
        "top-hat-15": lambda: ndimage.white_tophat(floats, footprint=largest),
        "label": lambda: ndimage.label(mask, cp.ones((3, 3))),
        "distance": lambda: ndimage.distance_transform_edt(mask),
        "fill-holes": lambda: ndimage.binary_fill_holes(mask),
        "gaussian-3d": lambda: ndimage.gaussian_filter(volume, 2),
        "project": lambda: torch.as_tensor(volume, device="cuda").amax(0),
        "deconvolve-plain": richardson_lucy(floats[:2048, :2048] + 1, 20),
        "deconvolve-plain-3d": richardson_lucy(volume + 1, 20),
    }


if __name__ == "__main__":
    for name, work in cases().items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            print(f"{name:20} {median_time(work):9.3f}", flush=True)
