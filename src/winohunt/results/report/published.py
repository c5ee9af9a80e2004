"""The figures that others have published, and the collections that they are for."""

from collections.abc import Sequence
from dataclasses import dataclass

from winohunt.hashing import digest


@dataclass(frozen=True)
class Benchmark:
    """`labels` is the hash of its labels in order, by which it is recognised under any name and in any format."""

    name: str
    kind: str
    problems: int
    labels: str
    right: tuple[tuple[str, int], ...]
    source: str


_PRAKASH = (
    "Prakash, Sharma, Mitra and Baral, ACL 2019. Their figures with knowledge appear to rest on texts that were chosen "
    "for each problem, not on hunting alone."
)
_WSC_SYSTEMS = ("BERT", "Trinh and Le", "Trinh and Le with knowledge", "BERT with knowledge")
_OU = "Ou and Li, SemEval-2020 Task 4."
_OU_DEV = (("Bi-LSTM", 0.825), ("Bi-GRU", 0.843), ("BERT", 0.887), ("BERT+Bi-LSTM", 0.908), ("BERT+Bi-GRU", 0.923))
_OU_TEST = (("BERT+Bi-GRU", 836), ("The task's winners", 970))

# The first of each kind is shown for scale where a collection is none of these.
BENCHMARKS = (
    Benchmark(
        "WSC273",
        "winograd",
        273,
        "75c8f86883a84904",
        (*zip(_WSC_SYSTEMS, (173, 174, 189, 194), strict=True),),
        _PRAKASH,
    ),
    Benchmark(
        "WSC285",
        "winograd",
        285,
        "9d255e6ee1de8940",
        (*zip(_WSC_SYSTEMS, (179, 180, 195, 200), strict=True),),
        _PRAKASH,
    ),
    Benchmark("ComVE A, test", "A", 1000, "f04d489e67a1f5d5", _OU_TEST, _OU),
    Benchmark("ComVE A, dev", "A", 997, "430ff7428894e5a0", tuple((name, round(x * 997)) for name, x in _OU_DEV), _OU),
    Benchmark("ComVE B, test", "B", 1000, "eeeb250dc2b6d80c", (("The task's winners", 950),), "SemEval-2020 Task 4."),
)


def benchmark_for(kind: str, labels: Sequence[int | None]) -> tuple[Benchmark | None, bool]:
    """`kind` is `winograd` or a ComVE subtask. Gives the benchmark to show, and whether it is this very collection."""
    alike = [each for each in BENCHMARKS if each.kind == kind]
    same = [each for each in alike if each.labels == digest(list(labels))]
    return next(iter(same or alike), None), bool(same)
