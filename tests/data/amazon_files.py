"""Invented rows in Amazon's raw formats, and a loopback server that stands in for their host."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

DAY = 86_400
REVIEWS = [
    ("ZED", "X2", 16_001),
    ("AMY", "X2", 16_000),
    ("AMY", "X1", 16_000),  # the same day: the smaller id comes first
    ("AMY", "007", 16_005),
    ("ZED", "X1", 16_002),
    ("ZED", "007", 16_000),
]
PRODUCTS = [
    {"asin": "X1", "title": 'Salt &amp; Pepper\'s "Mill"', "categories": [["A", "B"], ["C"]]},
    {"asin": "X9", "title": "Never reviewed"},
    {"asin": "007", "brand": "Acme", "price": 1.5, "related": {"also_bought": ["X1"]}},
    {"asin": "X2"},
]


def reviews(rows=REVIEWS):
    lines = [
        json.dumps(
            {
                "reviewerID": user,
                "asin": item,
                "helpful": [0, 1],
                "reviewTime": "01 2, 2014",
                "unixReviewTime": day * DAY,
            }
        )
        for user, item, day in rows
    ]
    return gzip.compress("\n".join(lines).encode())


def metadata():
    return gzip.compress("\n".join(map(repr, PRODUCTS)).encode())


@contextmanager
def serving(files, missing_bytes=0):
    """Yield the server's address, and the list of names that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(name := self.path.lstrip("/"))
            if name not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(files[name]) + missing_bytes))
            self.end_headers()
            self.wfile.write(files[name])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
