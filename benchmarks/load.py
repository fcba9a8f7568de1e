"""`python -m benchmarks.load`: a class presses Refactor at once, and then ten classes do."""

import argparse
import itertools
import multiprocessing
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection

import psutil

from benchmarks import snippets
from benchmarks.server import SET_UPS, Client, Server, serving
from benchmarks.yardstick import percentile, timed
from refactorgpt import gallery
from refactorgpt.doctor import hardware

BURSTS = (60, 600)
BETWEEN_PAGES_SECONDS = 0.2


def measure(set_up: str, bursts: Sequence[int]) -> None:
    codes = snippets.endless()
    with serving(set_up) as server:
        _burst(server, list(itertools.islice(codes, 12)))
        pages = ["/", f"/runs/{server.users[0].run(next(codes))['id']}"]
        with _loading(server.users[0], pages) as idle:
            time.sleep(8)
        rates = [_one_after_another(server, codes)]
        for size in bursts:
            for user in server.users:
                user.answers.clear()
            with _loading(server.users[0], pages) as loaded:
                started, _ = time.perf_counter(), psutil.cpu_percent()
                statuses, peak = _burst(server, list(itertools.islice(codes, size)))
                rate, busy = size / (time.perf_counter() - started), psutil.cpu_percent()
            answers = sum((user.answers for user in server.users), Counter[str]())
            # A machine's speed drifts, so the yardstick is taken on both sides of the burst.
            rates.append(_one_after_another(server, codes))
            alone = statistics.mean(rates[-2:])
            print(f"{set_up}, {size} at once: runs {dict(statuses)}, answers {dict(answers)}, peak {peak:.0f} MiB")
            print(f"  {rate:.2f} runs/s = {rate / alone:.2f} times one after another (at least 1.6), {busy:.0f}% busy")
            for name, page in zip(("the first page", "a run's page"), pages, strict=True):
                slow, usual = percentile(loaded[page], 0.95), statistics.median(idle[page])
                print(
                    f"  {name}, 95th percentile: {1000 * slow:.0f} ms = {slow / usual:.1f} times idle (at most 10)",
                    flush=True,
                )
        _with_endless_programs(server, codes)


def _with_endless_programs(server: Server, codes: Iterator[str]) -> None:
    """The same samples both times, but for ten of them."""
    usual, endless = list(itertools.islice(codes, BURSTS[0])), itertools.cycle(snippets.cases("faults/endless-*"))
    mixed = [snippets.marked(next(endless) if at % 6 == 0 else code, f"mixed {at}") for at, code in enumerate(usual)]
    without, held_up = timed(_burst, server, usual), timed(_burst, server, mixed)
    print(f"a burst with ten endless programs takes {held_up / without:.2f} times as long as one without (at most 2)")


def _one_after_another(server: Server, codes: Iterator[str]) -> float:
    """In runs per second."""
    psutil.cpu_percent()
    times = [timed(server.users[0].run, code) for code in itertools.islice(codes, len(gallery.samples()))]
    rate = len(times) / sum(times)
    print(f"one after another: {rate:.2f} runs/s, {psutil.cpu_percent():.0f}% of the cores busy", flush=True)
    return rate


def _burst(server: Server, codes: Sequence[str]) -> tuple[Counter[str], float]:
    """How the runs ended, and the peak of memory."""
    peak = 0.0
    with ThreadPoolExecutor(len(codes)) as clients:
        runs = [clients.submit(user.run, code) for user, code in zip(itertools.cycle(server.users), codes)]
        for run in runs:
            while not run.done():
                peak = max(peak, server.memory_mib())
                wait(runs, 1)
    return Counter(f"{run.result()['status']} {run.result()['outcome']}" for run in runs), peak


@contextmanager
def _loading(user: Client, pages: Sequence[str]) -> Iterator[dict[str, list[float]]]:
    """Times these pages meanwhile, in a process of its own, so that our many threads are not timed with them."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_load, args=(user, pages, theirs))
    process.start()
    ours.recv()
    times: dict[str, list[float]] = {}
    try:
        yield times
    finally:
        ours.send("stop")
        times |= ours.recv()
        process.join()


def _load(user: Client, pages: Sequence[str], pipe: Connection) -> None:
    times: dict[str, list[float]] = {page: [] for page in pages}
    pipe.send("ready")
    for page in itertools.takewhile(lambda _: not pipe.poll(BETWEEN_PAGES_SECONDS), itertools.cycle(pages)):
        times[page].append(timed(user.insist, page))
    pipe.send(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS, action="append")
    parser.add_argument("--burst", type=int, action="append")
    options = parser.parse_args()
    print(hardware())
    for set_up in options.set_up or SET_UPS:
        measure(set_up, options.burst or BURSTS)


if __name__ == "__main__":
    main()
