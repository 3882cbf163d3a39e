import numpy as np
import pytest

from workbench.workspace.cache import Cache
from workbench.workspace.player import Player


def seconds_to_play(steps, speed=1.0):
    player, frames = Player(), 0
    player.load(range(steps), 0)
    player.speed = speed
    player.toggle()
    while player.playing:
        player.advance(1 / 60, computing=False)
        frames += 1
    assert player.index == steps - 1
    return frames / 60


@pytest.mark.parametrize("steps", [40, 345, 5000, 200_000])
def test_a_long_run_plays_through_in_about_half_a_minute(steps):
    assert 24 < seconds_to_play(steps) < 35


def test_a_short_run_takes_about_a_second_a_step_and_follows_the_speed():
    assert seconds_to_play(12) == pytest.approx(11, abs=0.1)
    assert seconds_to_play(12, speed=4) == pytest.approx(11 / 4, abs=0.1)


def test_playing_waits_for_a_run_that_is_still_computing():
    steps, player = [0, 1], Player()
    player.load(steps, 0)
    player.toggle()
    player.advance(100, computing=True)
    steps += [2, 3, 4]
    player.advance(0, computing=True)
    assert (player.playing, player.index) == (True, 2)


def test_playing_at_the_end_starts_over():
    player = Player()
    player.load(range(5), None)
    player.toggle()
    assert (player.playing, player.index) == (True, 0)


def test_the_cache_keeps_to_its_budget_and_drops_the_least_recently_used():
    cache, derived = Cache(budget=100_000), []

    def get(key):
        return cache.get("owner", key, lambda: derived.append(key) or np.zeros(500))

    for key in range(1, 200):
        get(0)
        get(key)
    assert derived == list(range(200))
    assert 90_000 < cache.used <= 100_000
    cache.keep_only()
    assert cache.used == 0
