"""`polyseme serve` under load on loopback: speed beside the library's, memory, stalls, overload.

    python benchmarks/serving.py DATA [--seconds 60] [--parts load stall overload]

DATA holds retrieval/{cisi,med}/corpus.jsonl. It needs psutil and a quiet machine, and takes under
two minutes. The clients share the server's cores.
"""

import argparse
import json
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, takewhile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from plumbing import POLYSEME, hardware, markdown_table

from polyseme import Tagger
from polyseme.text.passages import sentences
from polyseme.text.readers import read_documents

CLIENTS, CROWD = 16, 300
LARGE = 4_000_000  # characters
COLLECTIONS = "cisi", "med"

Figures = Iterator[tuple[str, str, str]]  # the measure, its target, and what was measured


class Server(NamedTuple):
    port: int
    process: psutil.Process

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=120))

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


class Answer(NamedTuple):
    status: int
    seconds: float
    words: int


def fetch(connection: HTTPConnection, path: str, body: dict | None) -> tuple[int, bytes]:
    """An answer's status and its last bytes."""
    connection.request("POST" if body else "GET", path, body and json.dumps(body).encode())
    response, end = connection.getresponse(), b""
    while piece := response.read(1 << 20):
        end = (end + piece[-8:])[-8:]
    return response.status, end


def ask(connection: HTTPConnection, text: str) -> Answer:
    start = time.perf_counter()
    status, end = fetch(connection, "/api/tag", {"text": text})
    is_whole = end.endswith(b"]}\n") or status != 200
    return Answer(status * is_whole, time.perf_counter() - start, len(text.split()))


def until(seconds: float, texts: list[str]) -> Iterator[str]:
    end = time.perf_counter() + seconds
    return takewhile(lambda _: time.perf_counter() < end, cycle(texts))


def clients(
    server: Server, texts: list[str], seconds: float, meanwhile: Callable[[], None] = lambda: None
) -> list[Answer]:
    def client(number: int) -> list[Answer]:
        with server.connect() as connection:
            return [ask(connection, text) for text in until(seconds, texts[number::CLIENTS])]

    with ThreadPoolExecutor(CLIENTS) as pool:
        each = pool.map(client, range(CLIENTS))
        meanwhile()
        return [answer for answers in each for answer in answers]


def compared(server: Server, tagger: Tagger, name: str, texts: list[str], span: float) -> Figures:
    """Both are timed once they have seen the texts, since both cache word forms."""
    texts = texts[: max(CLIENTS, int(len(texts) * span / 60))]
    with server.connect() as connection:
        for text, _ in zip(texts, tagger.pipe(texts), strict=True):
            ask(connection, text)
    start, cpu = time.perf_counter(), time.process_time()
    words = sum(len(tagged.text.split()) for tagged in tagger.pipe(until(span / 6, texts)))
    library = words / (time.perf_counter() - start)
    library_by_cpu = words / (time.process_time() - cpu)
    memory = []

    def watch() -> None:
        for _ in range(6):
            time.sleep(span / 6)
            memory.append(f"{server.process.memory_info().rss / 1e6:.0f}")

    start, cpu = time.perf_counter(), server.cpu_seconds()
    answers = clients(server, texts, span, watch)
    words = sum(answer.words for answer in answers)
    speed, by_cpu = words / (time.perf_counter() - start), words / (server.cpu_seconds() - cpu)
    failed = sum(answer.status != 200 for answer in answers)
    yield f"{name}: errors in {span:.0f} s", "0", f"{failed} in {len(answers):,} requests"
    shares = f"{speed / library:.2f} ({speed:,.0f} of {library:,.0f} words a second)"
    yield f"{name}: share of the library's speed", "≥ 0.7", shares
    yield f"{name}: the same, by CPU time", "", f"{by_cpu / library_by_cpu:.2f}"
    yield f"{name}: memory every {span / 6:.0f} s, MB", "flat", ", ".join(memory)


def load(server: Server, texts: list[str], seconds: float) -> Figures:
    tagger = Tagger()
    yield from compared(server, tagger, "sentences", sentences_of(texts)[:1500], seconds)
    yield from compared(server, tagger, "paragraphs", texts[:1200], seconds / 5)


def stall(server: Server, texts: list[str], seconds: float) -> Figures:
    body = json.dumps({"text": ("\n\n".join(texts) * 3)[:LARGE]}).encode()

    def large() -> None:
        with server.connect() as connection:
            connection.request("POST", "/api/tag", body)
            response, end = connection.getresponse(), time.perf_counter() + seconds / 6
            assert response.status == 200
            while time.perf_counter() < end and response.read1(1 << 20):
                pass

    waits = [a.seconds for a in clients(server, sentences_of(texts), seconds / 6, large)]
    measured = f"{max(waits):.2f} s (median {median(waits):.2f} s)"
    yield (
        f"longest wait for a sentence beside a {len(body) / 1e6:.0f} MB request",
        "≤ 1 s",
        measured,
    )


def overload(server: Server, texts: list[str], seconds: float) -> Figures:
    together = threading.Barrier(CROWD)

    def client(text: str) -> Answer:
        with server.connect() as connection:
            connection.connect()
            together.wait()
            return ask(connection, text)

    with ThreadPoolExecutor(CROWD) as pool:
        answers = list(pool.map(client, texts[:CROWD]))
    refused = [answer.seconds for answer in answers if answer.status == 503]
    answered = sum(answer.status == 200 for answer in answers)
    measured = (
        f"{answered} answered; {len(refused)} refused, within {max(refused, default=0):.2f} s"
    )
    yield f"{CROWD} paragraphs at once", "a quick refusal", measured


def sentences_of(texts: list[str]) -> list[str]:
    cut = ((text, sentence) for text in texts[:600] for sentence in sentences(text))
    return [text[s.starts[0] : s.ends[-1]] for text, s in cut if len(s.tokens) > 5]


@contextmanager
def serving(*options: str | Path) -> Iterator[Server]:
    command = [*POLYSEME, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            if not (port := re.search(r":(\d+)/", line)):
                raise SystemExit(line)
            yield Server(int(port[1]), psutil.Process(process.pid))
        finally:
            process.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (load, stall, overload)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of the longest load")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    corpora = [options.data / "retrieval" / name / "corpus.jsonl" for name in COLLECTIONS]
    texts = [document.text for document in read_documents(corpora)]
    with serving() as server:
        rows = [r for name in options.parts for r in parts[name](server, texts, options.seconds)]
    print(f"{CLIENTS} clients, {hardware()}\n")
    print(markdown_table(["measure", "target", "measured"], rows))


if __name__ == "__main__":
    main()
