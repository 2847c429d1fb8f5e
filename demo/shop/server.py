"""Serves the catalogue on this machine, at the port given."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from catalogue import PRICES


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/products":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(PRICES).encode() + b"\n")


server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Shop)
print(f"listening on port {server.server_port}")
server.serve_forever()
