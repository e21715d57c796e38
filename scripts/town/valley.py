"""The valley. A place in it is `s` metres down the river and `t` metres to its right, the south."""

import math

Point = tuple[float, float]

HALF_SIZE = (600, 420)
HALF_WIDTH = 17.0
BRIDGE = 12.0
# The flood wall stands this far from the river's middle, from one of these to the other.
WALL = 20.0
WALL_ENDS = (-252.0, 262.0)


def ramp(start: float, end: float, value: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def heading(s: float) -> Point:
    slope = 40 / 190 * math.cos(s / 190 + 0.9)
    return 1 / math.hypot(1, slope), slope / math.hypot(1, slope)


def place(s: float, t: float) -> Point:
    """The scene's x and z."""
    along_x, along_z = heading(s)
    return s - t * along_z, 40 * math.sin(s / 190 + 0.9) + t * along_x


def in_valley(x: float, z: float) -> Point:
    s, t = x, 0.0
    for _ in range(8):
        (near_x, near_z), (along_x, along_z) = place(s, 0), heading(s)
        t = (z - near_z) * along_x - (x - near_x) * along_z
        s += 0.8 * ((x - near_x) * along_x + (z - near_z) * along_z)
    return s, t


def bank(s: float) -> float:
    """The elevation of the quays."""
    return 100 - 0.001 * s


def ground(s: float, t: float) -> float:
    away = abs(t)
    # The flood plain is widest at the town, and the wall ends where it narrows.
    plain = 150 - 118 * ramp(215, 330, abs(s)) if t > 0 else 150 - 105 * ramp(230, 480, abs(s))
    hill = max(away - plain, 0.0)
    rolling = 1 + 0.3 * math.sin(s / 83 + t / 140) + 0.15 * math.sin(s / 41 - t / 67)
    rise = 0.0075 * max(away - 30, 0.0) + 44 * rolling * (1 - math.exp(-((hill / 210) ** 1.6)))
    spur = 3.2 * ramp(232, 275, abs(s - 5)) * ramp(19, 34, t)
    approach = 1.9 * ramp(34, 7, abs(s - BRIDGE)) * ramp(78, 26, away)
    channel = ramp(HALF_WIDTH + 1.5, HALF_WIDTH - 3.5, away)
    return bank(s) + (rise + spur + approach) * (1 - channel) - 2.8 * channel


def first_level(s: float, t: float) -> float:
    """The flood at time 0, which has not passed the wall."""
    level = bank(s) + 0.95
    is_defended = t > WALL - 2 and WALL_ENDS[0] - 20 < s < WALL_ENDS[1] + 20
    return math.nan if is_defended or abs(t) > 220 else level
