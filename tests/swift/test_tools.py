"""`swiftc` and `swift` outside a package."""
from support import BUILD, PEWTER, run, sdk, write


def test_a_script_gets_its_arguments_and_gives_its_status():
    write({"script.swift": "import Metal\n"
                           "print(MTLCreateSystemDefaultDevice()!.makeBuffer(length: 24)!.length, "
                           "CommandLine.arguments[1])\nexit(7)\n"})
    for_a_mac = ["-target", "arm64-apple-macos14", "-sdk", BUILD / "sdk", "-framework", "Metal"]
    assert sdk("swift", *for_a_mac, "script.swift", "-word", status=7).stdout == "24 -word\n"


def test_a_shaders_mistake_stops_the_compiler():
    write({"main.swift": "", "wrong.metal": "\n\nkernel void k() { missing(); }\n"})
    assert "wrong.metal:3:19: error" in sdk("swiftc", "main.swift", "wrong.metal", status=1).stderr


def test_with_no_swift_the_tools_say_so():
    for tool in ("swift", "swiftc"):
        printed = run("env", "PATH=/nowhere", PEWTER, "sdk", tool, "build", status=1).stderr
        assert f"there is no '{tool}' on PATH" in printed
