"""Tag, search and fetch the page with the installed package: check_installed.py COLLECTION.

Run it in an empty folder outside the checkout.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import httpx

import polyseme

assert "site-packages" in Path(polyseme.__file__).parts, polyseme.__file__


def first_record(*arguments):
    command = ["polyseme", *arguments, "--format", "jsonl"]
    return json.loads(subprocess.check_output(command).splitlines()[0])


for model in "fast", "base", "pagerank":
    tagged = first_record("tag", "--text", "We fished from the river bank.", "--model", model)
    assert "river.n.01" in [m["synset"] for m in tagged["mentions"]], tagged
subprocess.run(["polyseme", "index", "notes.idx", sys.argv[1]], check=True)
best = first_record("search", "notes.idx", "river bank")

serve = ["polyseme", "serve", "notes.idx", "--port", "0"]
with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
    try:
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            page = client.get("/").raise_for_status().text
            parts = re.findall(r'<(?:script|link)\b[^>]*\b(?:src|href)="(?!data:)([^"]+)"', page)
            assert parts, page
            for part in parts:
                client.get(part).raise_for_status()
            hits = client.post("/api/search", json={"query": "river bank"}).json()
            assert hits[0]["id"] == best["id"], hits
    finally:
        server.terminate()
print("tagging, search and the page work")
