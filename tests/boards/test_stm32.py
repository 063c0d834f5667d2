"""The STM32 platforms. Those that build their firmware need OPENCM3_DIR."""

import os
import subprocess

import pytest

from pqrig.targets import connect, usb
from pqrig.targets.base import DeviceLost, TargetOptions
from pqrig.targets.openocd import OpenOcd
from virtual_board import CHIPS, VirtualBoard

each_board = pytest.mark.parametrize("name", CHIPS)


@pytest.fixture
def libopencm3(catalog, name):
    if missing := connect(catalog.platform(name), TargetOptions(simulate=True)).machine.missing:
        pytest.skip(missing)


@each_board
def test_openocd_accepts_the_boards_configuration(catalog, openocd, name):
    chip = catalog.platform(name).facts.target.model_extra["openocd"]
    commands = ["noinit", *OpenOcd("interface/stlink.cfg", "0A1B", chip).configuration()]
    words = [word for command in (*commands, "shutdown") for word in ("-c", command)]
    assert subprocess.run(["openocd", *words], capture_output=True).returncode == 0


@pytest.mark.parametrize(("own", "transport"), [("", "swd"), ("transport select jtag", "jtag")])
def test_a_j_link_uses_swd_unless_the_user_chose(openocd, tmp_path, own, transport):
    (probe := tmp_path / "probe.cfg").write_text(f"source [find interface/jlink.cfg]\n{own}\n")
    commands = ["noinit", *OpenOcd(str(probe), None, "target/stm32f4x.cfg").configuration()]
    commands += ['echo "chosen: [transport select]"', "shutdown"]
    words = [word for command in commands for word in ("-c", command)]
    answer = subprocess.run(["openocd", *words], capture_output=True, text=True)
    assert f"chosen: {transport}" in answer.stderr


def test_a_layout_in_uncached_ram_says_so(catalog):
    target = connect(catalog.platform("stm32f746g-disco"), TargetOptions())
    assert [each.machine.variant for each in (target, *target.fallbacks)] == [
        *("", "memory=sram-dtcm data-cache=off", "memory=sram data-cache=off")
    ]


@each_board
def test_its_firmware_is_flashed_and_gives_the_cycles_of_its_simulation(
    tree, tmp_path, openocd, libopencm3, name
):
    def cycles(*options):
        result = tree.bench("toy", "-p", name, "--keccak", "lazy-3of4", *options)
        assert result.status == 0, result.err
        return [int(row["value"]) for row in tree.rows("samples.csv", metric="speed")]

    tree.toy()
    with VirtualBoard(tmp_path / "board", CHIPS[name]) as board:
        # The virtual chip has the core's model, without the board's profile.
        assert cycles(*board.options) == pytest.approx(cycles("--simulate"), rel=0.1)


@pytest.mark.full
@each_board
def test_every_kernel_and_every_fast_scheme_that_fits_passes(pqrig, libopencm3, name):
    assert pqrig("kernels", "-p", name, "--simulate", "-i1", "--nostack", "--nosize").status == 0
    assert pqrig("test", "-p", name, "--simulate", "-i0", "slh-dsa-sha2-128f").status == 0


def test_without_libopencm3_the_remedy_is_named(pqrig, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENCM3_DIR", str(tmp_path))
    result = pqrig("bench", "-p", "nucleo-l4r5zi", "--simulate", "slh-dsa-sha2-128f")
    assert result.status == 1
    assert "set OPENCM3_DIR" in result.err
    assert "sim-cortex-m4" in result.err


def test_without_a_toolchain_the_package_is_named(tree):
    tree.write(
        "platforms/bare/platform.toml",
        'summary = "x"\nextends = "sim-cortex-m4/platform.toml"\ntoolchain.prefix = "absent-"',
    )
    result = tree.bench("-p", "bare", "slh-dsa-sha2-128f")
    assert result.status == 1
    assert "absent-gcc" in result.err
    assert "gcc-arm-none-eabi" in result.err


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """Plugs ST-Links, each with a port, and serial adapters into a copy of sysfs."""
    devices, ports = tmp_path / "bus/usb/devices", []
    devices.mkdir(parents=True)
    monkeypatch.setattr(usb, "DEVICES", devices)
    monkeypatch.setattr(usb, "ports", lambda: ports)

    def plug(serial=None):
        ports.append(usb.Port(os.path.realpath(tmp_path / f"tty{len(ports)}"), serial))
        (folder := devices / f"1-{len(ports)}").mkdir()
        ids = ("0483", "374b") if serial else ("0403", "6001")
        for name, text in zip(("idVendor", "idProduct", "serial"), (*ids, serial), strict=True):
            (folder / name).write_text(f"{text}\n")
        return ports[-1].path

    return plug


def test_one_probe_and_one_port_are_found(desk):
    with pytest.raises(DeviceLost, match="no ST-Link is connected"):
        usb.find_probe(None, None)
    own, adapter = desk("AA11"), desk()
    assert usb.find_probe(None, None) == "AA11"
    assert usb.find_port("AA11", adapter=False) == own
    assert usb.find_port("AA11", adapter=True) == adapter


def test_of_several_probes_one_is_named_by_its_serial_number_or_its_port(desk):
    desk("AA11")
    second = desk("BB22")
    with pytest.raises(DeviceLost, match="Give --probe one of AA11, BB22"):
        usb.find_probe(None, None)
    with pytest.raises(DeviceLost, match="no ST-Link has the serial number CC"):
        usb.find_probe("CC", None)
    assert usb.find_probe("bb22", None) == usb.find_probe(None, second) == "BB22"
    assert usb.find_port("BB22", adapter=False) == second
