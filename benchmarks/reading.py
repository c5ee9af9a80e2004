"""How `winohunt check` scales: the time and memory of a file and of one ten times as long."""

import argparse
import csv
import json
import os
import random
import sys
import tempfile
from pathlib import Path

_CHECK = [sys.executable, "-c", "from winohunt.cli import main; main()", "check"]


def write_problems(path: Path, count: int) -> None:
    """Shuffled twins of 20 words that name no groups, so that the reader has to find them."""
    chance = random.Random(0)
    words = list(dict.fromkeys("".join(chance.choices("abcdefghijklmnop", k=5)) for _ in range(5000)))

    def record(pair: int, answer: str) -> dict[str, str]:
        story = random.Random(pair)
        one, other = story.sample(words[:200], 2)
        text = f"The {one} {' '.join(story.choices(words, k=12))} the {other} because [it] was {answer}{pair}."
        return {"text": text, "candidate1": f"the {one}", "candidate2": f"the {other}", "answer": answer}

    records = (record(index // 2, "AB"[index % 2]) for index in chance.sample(range(count), count))
    with path.open("w", newline="") as stream:
        if path.suffix == ".csv":
            writer = csv.DictWriter(stream, list(record(0, "A")))
            writer.writeheader()
            writer.writerows(records)
        else:
            stream.writelines(json.dumps(each) + "\n" for each in records)


def measure(path: Path) -> tuple[float, float]:
    """The command's CPU seconds, which other work on the machine disturbs least, and its peak memory in MB."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, [*_CHECK, str(path)], os.environ, file_actions=quiet), 0)
    if status:
        sys.exit(f"check failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=100_000, help="the size of the larger file")
    parser.add_argument("--format", choices=["jsonl", "csv"], default="jsonl")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs is reported")
    options = parser.parse_args()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (2, options.problems // 10, options.problems):
            write_problems(path := Path(folder, f"problems.{options.format}"), count)
            seconds, megabytes = min(measure(path) for _ in range(options.repeats))
            times.append(seconds)
            print(f"{count:>9,} problems: {seconds:6.2f} CPU seconds, {megabytes:5.0f} MB")
    print(f"ten times the problems take {times[2] / times[1]:.1f} times as long (target: at most 12, within 1,000 MB)")


if __name__ == "__main__":
    main()
