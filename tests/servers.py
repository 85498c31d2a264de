"""Object stores on loopback: SeaweedFS, a real S3 server, and an emulator of Google's."""

import hashlib
import json
import os
import random
import socket
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path

import pyarrow.fs
from folders import wait_for

WEED = Path(__file__).resolve().parent.parent / ".tools/seaweedfs/bin/weed"
KEY_ID, SECRET = "MADEUPKEYID", "made-up-secret-key"
BUCKET = "foxing"


def free_ports(count):
    """From below the range that outgoing connections take, since a server is to get them back."""
    for _ in range(100):
        ports = random.sample(range(10_000, 30_000), count)
        try:
            for port in ports:
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return ports
    raise OSError("no free ports")


class Server:
    def __init__(self, folder):
        self.folder, self.ports, self.url = folder, free_ports(8), f"{self.scheme}://{BUCKET}"
        self.address = f"127.0.0.1:{self.ports[0]}"
        # Neither client may turn to a real cloud, a metadata address or the user's own credentials.
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "GOOGLE_"))
        }
        self.env |= {
            "AWS_ENDPOINT_URL": f"http://{self.address}",
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": str(folder / "absent"),
            "AWS_SHARED_CREDENTIALS_FILE": str(folder / "absent"),
            "STORAGE_EMULATOR_HOST": self.address,
            "XDG_CACHE_HOME": str(folder / "cache"),
        }

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log)
        wait_for(self.ready)

    def ready(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            self.probe()
        except OSError:
            return False
        return True

    def kill(self):
        self.process.kill()
        self.process.wait()

    def upload(self, folder, prefix):
        for path in folder.rglob("*"):
            if path.is_file() and path.stat().st_size:  # the emulator takes no empty body this way
                self.put(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())

    def digests(self, prefix):
        keys = self.keys(prefix)
        return {key.removeprefix(f"{prefix}/"): hashlib.sha256(self.get(key)).hexdigest() for key in keys}


class S3(Server):
    scheme = "s3"

    def command(self):
        credentials = [{"accessKey": KEY_ID, "secretKey": SECRET}]
        identity = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [
            f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
        ]
        flags = dict(zip(names, self.ports, strict=True)) | {
            "dir": self.folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.peers": "none",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 100,
            "volume.minFreeSpace": "100MiB",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": "s3.socket",
            "filer.localSocket": "filer.socket",
        }
        return [WEED, "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]

    def probe(self):
        socket.create_connection(("127.0.0.1", self.ports[0])).close()
        self.client = pyarrow.fs.S3FileSystem(
            access_key=KEY_ID,
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=f"http://{self.address}",
            allow_bucket_creation=True,
        )
        self.client.create_dir(BUCKET)
        self.put("probe", b"ready" * 1000)

    def put(self, key, data):
        with self.client.open_output_stream(f"{BUCKET}/{key}", compression=None) as file:
            file.write(data)

    def get(self, key):
        with self.client.open_input_file(f"{BUCKET}/{key}") as file:
            return file.read()

    def keys(self, prefix):
        wanted = pyarrow.fs.FileSelector(f"{BUCKET}/{prefix}", recursive=True, allow_not_found=True)
        return [
            info.path.removeprefix(f"{BUCKET}/") for info in self.client.get_file_info(wanted) if info.is_file
        ]


class Google(Server):
    scheme = "gs"

    def command(self):
        where = ["--host", "127.0.0.1", "--port", str(self.ports[0]), "--default-bucket", BUCKET]
        return [sys.executable, "-m", "gcp_storage_emulator", "start", "--in-memory", *where]

    def request(self, path, data=None, **query):
        url = f"http://{self.address}/{path}?{urllib.parse.urlencode(query)}"
        request = urllib.request.Request(url, data, {"Content-Type": "application/octet-stream"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return answer.read()

    def probe(self):
        self.request(f"storage/v1/b/{BUCKET}")

    def put(self, key, data):
        self.request(f"upload/storage/v1/b/{BUCKET}/o", data, uploadType="media", name=key)

    def get(self, key):
        return self.request(
            f"download/storage/v1/b/{BUCKET}/o/{urllib.parse.quote(key, safe='')}", alt="media"
        )

    def keys(self, prefix):
        listing = json.loads(self.request(f"storage/v1/b/{BUCKET}/o", prefix=f"{prefix}/"))
        return [item["name"] for item in listing.get("items", [])]
