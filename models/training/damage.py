"""What compression does to a picture: JPEG, and H.264 as a phone streams it."""

import random

import av
import cv2
import numpy as np
from av.video.codeccontext import VideoCodecContext
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


def as_jpeg(picture: Pixels, quality: int) -> Pixels:
    encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED), np.uint8)


def as_h264(picture: Pixels, quantiser: int) -> Pixels:
    height, width = picture.shape[:2]
    layout = "gray" if picture.ndim == 2 else "rgb24"
    even = cv2.copyMakeBorder(picture, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    encoder: VideoCodecContext = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = even.shape[:2]
    encoder.pix_fmt, encoder.thread_count = "yuv420p", 1
    encoder.options = {"qp": str(quantiser), "preset": "superfast", "tune": "zerolatency"}
    packets = encoder.encode(av.VideoFrame.from_ndarray(even, layout).reformat(format="yuv420p"))
    decoder: VideoCodecContext = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    frames = [frame for packet in [*packets, None] for frame in decoder.decode(packet)]
    return np.asarray(frames[0].to_ndarray(format=layout)[:height, :width], np.uint8)


def compressed(picture: Pixels) -> Pixels:
    return (
        as_h264(picture, random.randint(24, 36)) if random.random() < 0.3 else as_jpeg(picture, random.randint(45, 95))
    )
