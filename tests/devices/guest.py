"""Debian's arm64 kernel under QEMU, with a PMU, BusyBox and an SSH server on loopback."""

import contextlib
import lzma
import re
import shlex
import shutil
import subprocess
import time

import pytest

from devices.phone import free_port

PACKAGES = ("busybox-static", "dropbear-bin", "libc6", "libcrypt1", "libgmp10", "zlib1g")
PACKAGES += ("libtomcrypt1", "libtommath1")
# In the order of loading. A kernel has some built in.
MODULES = ("virtio", "virtio_ring", "virtio_mmio", "failover", "net_failover", "dimlib")
MODULES += ("virtio_net",)
INIT = f"""#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin:/usr/bin:/usr/sbin
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
for name in {" ".join(MODULES)}; do [ ! -e /$name.ko ] || insmod /$name.ko; done
ip link set eth0 up; ip address add 10.0.2.15/24 dev eth0
chmod 1777 /tmp; chown -R 1000 /home
exec dropbear -R -F -E
"""


def download(folder):
    """Unpacks arm64 packages into `folder`, with package lists of its own, so that any user can."""
    for program in ("apt-get", "qemu-system-aarch64", "ssh"):
        if not shutil.which(program):
            pytest.skip(f"it needs {program}")
    if (folder / "done").exists():
        return
    (folder / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    settings = {"Dir::State::Lists": folder / "lists", "Dir::State::Status": "/dev/null"}
    settings |= {"Dir::Cache": folder, "APT::Architecture": "arm64", "APT::Architectures": "arm64"}

    def apt(program, *arguments):
        command = [program, *(f"-o{key}={value}" for key, value in settings.items()), *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout

    apt("apt-get", "update")
    kernel = re.search(
        r"Depends: (linux-image\S+)", apt("apt-cache", "depends", "linux-image-arm64")
    )
    if not kernel:
        pytest.skip("apt offers no linux-image-arm64; it needs Debian's archive")
    apt("apt-get", "download", kernel[1], *PACKAGES)
    for package in folder.glob("*.deb"):
        into = "kernel" if package.name.startswith("linux") else "system"
        subprocess.run(["dpkg", "-x", package, folder / into], check=True)
        package.unlink()
    (folder / "done").touch()


def initramfs(folder, public_key):
    """In cpio's `newc` format. Every library goes to /lib, where the loader is sought."""
    system = [path for path in (folder / "system").rglob("*") if path.is_file()]
    files = {f"lib/{p.name}": p.read_bytes() for p in system if re.search(r"\.so\.\d+$", p.name)}
    files |= {f"bin/{p.name}": p.read_bytes() for p in system if p.parent.name.endswith("bin")}
    for name in MODULES:
        for path in (folder / "kernel").rglob(f"{name}.ko*"):
            data = path.read_bytes()
            files[f"{name}.ko"] = lzma.decompress(data) if path.suffix == ".xz" else data
    files["init"] = INIT.encode()
    files["etc/passwd"] = b"root::0:0::/root:/bin/sh\nuser::1000:1000::/home:/bin/sh\n"
    files |= {f"{home}/.ssh/authorized_keys": public_key for home in ("root", "home")}
    folders = [
        "bin",
        "lib",
        "etc",
        "etc/dropbear",
        "proc",
        "sys",
        "dev",
        "tmp",
        "root",
        "root/.ssh",
        "home",
        "home/.ssh",
    ]
    entries = [(name, 0o40755, b"") for name in folders]
    entries += [(name, 0o100755, data) for name, data in files.items()]
    archive = bytearray()
    for name, mode, data in [*entries, ("TRAILER!!!", 0, b"")]:
        fields = (len(archive), mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
        for part in (f"070701{''.join(f'{n:08x}' for n in fields)}{name}\0".encode(), data):
            archive += part + bytes(-len(part) % 4)
    return archive


class Guest:
    def __init__(self, client):
        self.client = client

    def run(self, script):
        return subprocess.run([*self.client, "root@guest", script], capture_output=True, text=True)


@contextlib.contextmanager
def booted(packages, folder):
    port = free_port()
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / "key"], check=True)
    (folder / "initramfs").write_bytes(initramfs(packages, (folder / "key.pub").read_bytes()))
    (folder / "client").write_text(
        f"Host *\nHostName 127.0.0.1\nPort {port}\nIdentityAgent none\nIdentityFile {folder}/key\n"
        f"UserKnownHostsFile {folder}/known\nStrictHostKeyChecking accept-new\nConnectTimeout 5\n"
        "KexAlgorithms curve25519-sha256\nBatchMode yes\n"
    )
    command = shlex.split(
        "qemu-system-aarch64 -M virt -cpu cortex-a72 -smp 2 -m 512 -nodefaults -display none "
        f"-netdev user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22 "
        "-device virtio-net-device,netdev=net -append console=ttyAMA0"
    )
    command += ["-kernel", next((packages / "kernel").rglob("vmlinuz*"))]
    command += ["-initrd", folder / "initramfs", "-serial", f"file:{folder / 'console'}"]
    guest, deadline = Guest(["ssh", "-F", str(folder / "client")]), time.monotonic() + 180
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as qemu:
        try:
            while guest.run("true").returncode:
                alive = qemu.poll() is None and time.monotonic() < deadline
                assert alive, (folder / "console").read_text(errors="replace")[-3000:]
                time.sleep(0.5)
            yield guest
        finally:
            qemu.kill()
