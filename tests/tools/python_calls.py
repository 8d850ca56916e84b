#!/usr/bin/env python3
"""Times a call of the Python package on a 1080p array, beside OpenCV and CuPy where they are installed.

Each time is from a NumPy array to a NumPy result, so it includes the transfers. Prints median milliseconds.

usage: python_calls.py [DEVICE]
"""

import statistics
import sys
import time
from importlib.util import find_spec

import numpy as np
import ocellus as oc


def median_time(work):
    for _ in range(3):
        work()
    times = []
    while len(times) < 5 or (sum(times) < 0.5 and len(times) < 1000):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def scene():
    """144 discs with radii from 15 to 45, in noise."""
    random = np.random.default_rng(1)
    y, x = np.mgrid[:1080, :1920]
    radius = random.uniform(15, 45, (9, 16))[y // 120, x // 120]
    inside = np.clip(radius - np.hypot(x % 120 - 60, y % 120 - 60), 0, 1)
    return (60 + 120 * inside + random.normal(0, 5, x.shape)).astype(np.uint8)


def ocellus_calls(image, device):
    words, tiny = image * np.uint16(257), image[:16, :16].copy()
    return {
        "gaussian, 16×16": lambda: oc.run(tiny, oc.gaussian(sigma=2), device=device).image,
        "gaussian": lambda: oc.run(image, oc.gaussian(sigma=2), device=device).image,
        "median 5×5, uint16": lambda: oc.run(words, oc.median(radius=2), device=device).image,
        "erode, radius 10": lambda: oc.run(image, oc.erode(radius=10), device=device).image,
        "canny": lambda: oc.run(image, oc.canny(), device=device).image,
        "circles": lambda: oc.run(image, oc.circles(min_radius=10, max_radius=60), device=device).tables,
        "particles": lambda: oc.run(image, oc.particles(level=120, split=False, fill_holes=False), device=device).tables,
    }


def disc(radius):
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return x * x + y * y <= radius * radius


def opencv_calls(image):
    import cv2

    words, tiny, element = image * np.uint16(257), image[:16, :16].copy(), disc(10).astype(np.uint8)
    taps = cv2.getGaussianKernel(17, 2, cv2.CV_32F)
    return {
        "gaussian, 16×16": lambda: cv2.GaussianBlur(tiny, (17, 17), 2),
        "gaussian": lambda: cv2.sepFilter2D(image, cv2.CV_32F, taps, taps),
        "gaussian, to uint8": lambda: cv2.GaussianBlur(image, (17, 17), 2),
        "median 5×5, uint16": lambda: cv2.medianBlur(words, 5),
        "erode, radius 10": lambda: cv2.erode(image, element),
        "canny": lambda: cv2.Canny(image, 100, 200, L2gradient=True),
        "circles": lambda: cv2.HoughCircles(image, cv2.HOUGH_GRADIENT_ALT, 1.5, 10, None, 300, 0.8, 10, 60),
        "particles": lambda: cv2.connectedComponentsWithStats((image > 120).view(np.uint8)),
    }


def cupy_calls(image):
    import cupy as cp
    from cupyx.scipy import ndimage

    def gaussian(pixels):
        return ndimage.gaussian_filter(cp.asarray(pixels), 2, output=cp.float32, mode="nearest").get()

    def particles():
        pixels = cp.asarray(image)
        labels, count = ndimage.label(pixels > 120, cp.ones((3, 3)))
        sums = [cp.bincount(labels.ravel(), weights, count + 1) for weights in (None, rows, columns, pixels.ravel())]
        return cp.stack(sums).get()

    words, tiny, element = image * np.uint16(257), image[:16, :16].copy(), cp.asarray(disc(10))
    rows, columns = cp.indices(image.shape).reshape(2, -1)
    return {
        "gaussian, 16×16": lambda: gaussian(tiny),
        "gaussian": lambda: gaussian(image),
        "median 5×5, uint16": lambda: ndimage.median_filter(cp.asarray(words), 5).get(),
        "erode, radius 10": lambda: ndimage.grey_erosion(cp.asarray(image), footprint=element).get(),
        "particles": particles,
    }


if __name__ == "__main__":
    pixels = scene()
    libraries = {"Ocellus": ocellus_calls(pixels, sys.argv[1] if sys.argv[1:] else "auto")}
    for title, module, calls in [("OpenCV", "cv2", opencv_calls), ("CuPy", "cupy", cupy_calls)]:
        if find_spec(module):
            libraries[title] = calls(pixels)
    print("Devices:", ", ".join(device.name for device in oc.devices()))
    print(" " * 20, *(f"{title:>9}" for title in libraries))
    for case in dict.fromkeys(case for calls in libraries.values() for case in calls):
        times = [f"{median_time(calls[case]):9.3f}" if case in calls else " " * 9 for calls in libraries.values()]
        print(f"{case:20}", *times, flush=True)
