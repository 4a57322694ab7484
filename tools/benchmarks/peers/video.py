"""BlazePose with OpenCV and onnxruntime, in MediaPipe's standard loop: detect until a person is found, then track.

It estimates the poses of one person, and omits the network that converts poses to intervals.
"""

import cv2
import numpy as np
import onnxruntime

from harness import run_job

POSES_PER_SECOND = 5
ANCHORS = np.array(
    [
        ((cell % side + 0.5) / side, (cell // side + 0.5) / side)
        for side, count in [(28, 2), (14, 2), (7, 6)]
        for cell in range(side * side)
        for _ in range(count)
    ]
)
# The landmarks that fewlabel stores, with six numbers for each after a flag for the person.
JOINTS = [0, 7, 8, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26, 27, 28]


def open_network(file):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(file, options)


def run_on_region(network, frame, region, size, min_value):
    """The network's outputs for a rotated square region, and a function from its pixels to the frame's."""
    centre, side, angle = region
    rotation = side / size * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    to_frame = lambda points: (points - size / 2) @ rotation.T + centre
    warp = np.c_[rotation, to_frame(np.full(2, 0.5)) - 0.5]
    crop = cv2.cvtColor(
        cv2.warpAffine(frame, warp, (size, size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), cv2.COLOR_BGR2RGB
    )
    return network.run(
        None, {"input": crop[None] * np.float32((1 - min_value) / 255) + np.float32(min_value)}
    ), to_frame


def get_body_region(hips, crown):
    dx, dy = crown - hips
    return hips, 2.5 * np.hypot(dx, dy), np.arctan2(dx, -dy)


def find_person(detector, frame):
    size = np.array(frame.shape[1::-1])
    (boxes, logits), to_frame = run_on_region(detector, frame, (size / 2, size.max(), 0), 224, -1)
    best = logits.argmax()
    if logits.flat[best] > 0:
        return get_body_region(*to_frame(224 * ANCHORS[best] + boxes[0, best, 4:8].reshape(2, 2)))


def track_poses(video, networks, pose_file):
    """Returns the median distance of the joints from those in fewlabel's `pose_file`, as a fraction of the frame height."""
    detector, landmarker = map(open_network, networks)
    capture, region, joints_by_step, step = cv2.VideoCapture(video), None, {}, -1
    while capture.grab():
        previous_step, step = step, int(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 * POSES_PER_SECOND + 0.02)
        if step == previous_step:
            continue
        frame = capture.retrieve()[1]
        region = region or find_person(detector, frame)
        if region:
            (landmarks, presence, _), to_frame = run_on_region(landmarker, frame, region, 256, 0)
            points, region = to_frame(landmarks.reshape(-1, 5)[:, :2]), None
            if presence.flat[0] > 0.5:
                joints_by_step[step], region = points[JOINTS] / len(frame), get_body_region(*points[33:35])
    fewlabel_poses = np.load(pose_file)[:, : 1 + 6 * len(JOINTS)]
    common_steps = [step for step in joints_by_step if step < len(fewlabel_poses) and fewlabel_poses[step, 0]]
    return float(
        np.median(
            [
                np.hypot(*(joints_by_step[step] - fewlabel_poses[step, 1:].reshape(-1, 6)[:, :2]).T)
                for step in common_steps
            ]
        )
    )


run_job(globals())
