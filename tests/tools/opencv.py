"""Three of OpenCV's functions, through its C interface. Its Python package would bring a GUI and
video codecs with it, and runs the same library."""

import ctypes
import ctypes.util
from functools import cache

import numpy as np

from ac_run import Array

NEAREST, LINEAR, CUBIC, AREA = range(4)
WARP_FILL_OUTLIERS, WARP_INVERSE_MAP = 8, 16
YUV_TO_RGB = {"NV12": 90, "NV21": 92, "I420": 100, "YUYV": 115}
DEPTHS = {"uint8": 0, "uint16": 2, "float32": 5, "float64": 6}


class Scalar(ctypes.Structure):
    _fields_ = [("channels", ctypes.c_double * 4)]


@cache
def library() -> ctypes.CDLL:
    name = ctypes.util.find_library("opencv_imgproc")
    assert name, "OpenCV is missing: ./dev test host gets libopencv-imgproc-dev"
    return ctypes.CDLL(name)


def header(image: Array) -> "ctypes.Array[ctypes.c_uint64]":
    """A CvMat for the memory of an array [rows, columns] or [rows, columns, channels]."""
    assert image.flags.c_contiguous
    rows, columns, channels = np.atleast_3d(image).shape
    kind = DEPTHS[image.dtype.name] + 8 * (channels - 1)
    mat = (ctypes.c_uint64 * 8)()
    data = ctypes.c_void_p(image.ctypes.data)
    library().cvInitMatHeader(mat, rows, columns, kind, data, image[0].nbytes)
    return mat


def resize(image: Array, size: tuple[int, int], interpolation: int) -> Array:
    result = np.empty(size + image.shape[2:], image.dtype)
    library().cvResize(header(image), header(result), interpolation)
    return result


def warp(
    image: Array, matrix: Array, size: tuple[int, int], interpolation: int, value: int
) -> Array:
    result = np.empty(size + image.shape[2:], image.dtype)
    flags = interpolation | WARP_FILL_OUTLIERS | WARP_INVERSE_MAP
    border = Scalar((value,) * 4)
    library().cvWarpAffine(header(image), header(result), header(matrix), flags, border)
    return result


def yuv_to_rgb(frame: Array, size: tuple[int, int], packing: str) -> Array:
    result = np.empty((*size, 3), np.uint8)
    library().cvCvtColor(header(frame), header(result), YUV_TO_RGB[packing])
    return result
