import numpy as np
import pytest
from scipy import signal

from rex.ink.find import find_ink
from rex.instruments.orientation import (
    RADIUS,
    SIGMA_ACROSS,
    SIGMA_ALONG,
    on_grid,
    orientation_map,
    orientations,
)
from tests.pages import page


def dense_bank(cells):
    """Run each filter over the whole image, as published, and give (180, points) responses."""
    image = np.zeros(cells.max(axis=0)[::-1] + 1)
    np.add.at(image, (cells[:, 1], cells[:, 0]), 1)
    y, x = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    responses = []
    for angle in np.radians(np.arange(180)):
        along = x * np.cos(angle) - y * np.sin(angle)
        across = x * np.sin(angle) + y * np.cos(angle)
        weights = np.exp(-((along / SIGMA_ALONG) ** 2 + (across / SIGMA_ACROSS) ** 2) / 2)
        weights[x * x + y * y > RADIUS**2] = 0
        responses.append(signal.fftconvolve(image, weights, "same")[cells[:, 1], cells[:, 0]])
    return np.array(responses)


def test_the_sparse_kernel_picks_what_the_dense_bank_picks():
    cells = on_grid(find_ink(np.array(page(columns=16, lines=1))).contours.points)
    sparse = orientations(cells, np.arange(len(cells)))
    dense = dense_bank(cells)
    assert (sparse == dense.argmax(axis=0)).mean() > 0.95
    # The rest are ties, within the rounding of the weights.
    assert (dense[sparse, np.arange(len(cells))] > 0.998 * dense.max(axis=0)).all()


@pytest.mark.parametrize("degrees", [0, 1, 17, 45, 88, 90, 133, 179])
def test_a_straight_edge_is_measured_at_its_angle(degrees):
    angle = np.radians(degrees)
    points = np.arange(0, 800, 2)[:, None] * np.array([np.cos(angle), -np.sin(angle)])
    angles = orientations(on_grid(points.astype(np.float32)), np.arange(20, 380)).astype(int)
    assert abs(np.mean((angles - degrees + 90) % 180 - 90)) < 0.5


def test_the_grid_favours_no_direction():
    random = np.random.default_rng(0)
    circles = []
    for number in range(1500):
        radius = random.uniform(12, 24)
        centre = np.array(divmod(number, 40)) * 90 + random.random(2)
        turn = np.linspace(0, 2 * np.pi, round(np.pi * radius), False) + random.random()
        circles.append(centre + radius * np.c_[np.cos(turn), np.sin(turn)])
    cells = on_grid(np.concatenate(circles).astype(np.float32))
    angles = orientations(cells, np.arange(len(cells))).astype(int)
    sectors = np.bincount((angles + 7) % 180 // 15) / len(angles) * 12
    assert np.abs(sectors - 1).max() < 0.06


def test_the_map_lies_on_the_edge_of_the_ink():
    grey = np.array(page(size=30).rotate(6, expand=True, fillcolor=255))
    x, y = orientation_map(find_ink(grey))[0].astype(int).T
    around = np.array([grey[y + dy, x + dx] for dy in (-2, 0, 2) for dx in (-2, 0, 2)])
    assert ((around.min(axis=0) < 128) & (around.max(axis=0) > 128)).mean() > 0.98
