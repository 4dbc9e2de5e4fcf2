"""lesk_speed.py PEER SENTENCES.jsonl: the seconds that lesk_peer.py takes once it has loaded."""

import sys
import time
from collections import deque

from lesk_peer import PEERS, answer_lines


def main(peer, path):
    choose, tag = PEERS[peer]()
    tag("The river banks were steep.")  # WordNet and the tagger load on first use
    start = time.perf_counter()
    deque(answer_lines(path, choose, tag), maxlen=0)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
