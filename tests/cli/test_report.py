"""--report, in Chromium."""
import base64
import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import pewter, run_job

SOURCE = """#include <metal_stdlib>
using namespace metal;
struct Varyings { float4 position [[position]]; float2 uv; };
vertex Varyings rectangle(uint id [[vertex_id]], constant float4 &box, constant float &z) {
    float2 uv = float2(id / 2, id % 2);
    return {float4(mix(box.xy, box.zw, uv), z, 1), uv};
}
fragment float4 paint(Varyings in [[stage_in]], constant float4 &color) {
    if (color.a < -5) {
        return float4(in.uv, 0, 1);
    }
    return color;
}
fragment int4 signs(constant float4 &color) { return int4(color); }
fragment uint4 naturals(constant float4 &color) { return uint4(color); }
fragment float4 noise(Varyings in [[stage_in]]) {
    uint4 bits = uint(in.position.x * 2 + in.position.y * 8192) *
        uint4(747796405, 2891336453, 277803737, 99991);
    bits = (bits ^ bits >> 15) * 0x85ebca6b;
    return as_type<float4>((bits ^ bits >> 13) & 0x3fffffff);
}
kernel void divide(device int *out, uint at [[thread_position_in_grid]]) {
    out[16 * at] = 10 / int(at);
    os_log_default.log("LOGGED");
}
"""
TESTS = {"depthCompareFunction": "less", "isDepthWriteEnabled": True,
         "frontFaceStencil": {"depthStencilPassOperation": "incrementClamp"}}


def draw(color=(1, 1, 1, 1), box=(-1, -1, 1, 1), z=0.5, function="paint", **keys):
    return {
        "vertexFunction": "rectangle",
        "fragmentFunction": function,
        "primitiveType": "triangleStrip",
        "vertexCount": 4,
        "vertexBuffers": [{"data": box}, {"data": [z]}],
        "fragmentBuffers": [{"data": color}],
        **keys,
    }


def render(texture, *draws, **keys):
    return {"render": {"colorAttachments": [{"texture": texture}], "draws": draws, **keys}}


def write_report(textures, steps, *options, **keys):
    Path("shaders.metal").write_text(SOURCE)
    run_job(json.dumps({"library": "shaders.metal", "textures": textures, "steps": steps, **keys}, indent=1),
            "--report", "page.html", *options)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for argument in ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--window-size=1300,900", "--host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(argument)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address=""):
        self.driver.get(Path("page.html").resolve().as_uri() + address)
        self.wait()

    def wait(self):
        WebDriverWait(self.driver, 120, 0.02).until(
            lambda driver: driver.execute_script("return main.dataset.address === location.hash"))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector)

    def press(self, text):
        self.driver.find_element(By.XPATH, f"//button[starts-with(., '{text}')]").click()

    def values_at(self, right=0, down=0):
        """Reads the values under the pointer, which is so many screen pixels from the picture's centre."""
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.move_to_element(self.find(".stage canvas")).move_by_offset(right, down).perform()
        return [float(text) for text in self.texts("#values .value")]

    def color_at(self, right=0, down=0):
        address = self.driver.execute_script("return document.querySelector('.stage canvas').toDataURL()")
        image = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))
        return image.getpixel((image.width // 2 + right, image.height // 2 + down))[:3]


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []


LEFT, RIGHT = (-100, 30), (100, 30)


def write_scene():
    depth = {"texture": "depth"}
    write_report(
        {"color": {"pixelFormat": "rgba8Unorm", "width": 100, "height": 70},
         "depth": {"like": "color", "pixelFormat": "depth32Float_stencil8", "storageMode": "memoryless"}},
        [render("color", draw((0.2, 0.4, 0.6, 0.8), z=0.75, depthStencil=TESTS),
                draw((1, 0, 0, 1), box=(0, -1, 1, 1), z=0.25, depthStencil=TESTS),
                draw(cullMode="front"), depthAttachment=depth, stencilAttachment=depth, label="scene"),
         {"compute": {"function": "divide", "buffers": ["out"], "threads": [8]}}],
        buffers={"out": {"count": 128}})


def test_attachments_after_each_draw(page):
    write_scene()
    page.open("#step=0&draw=0")
    assert page.texts("nav .step .name") == ["render: scene", "compute: divide"]
    # The second draw hides this half of the first, which the device therefore never shaded.
    assert page.values_at(*RIGHT) == [0.2, 0.4, 0.6, 0.8, 0.75, 1]
    assert page.color_at(*RIGHT) == (51, 102, 153)
    page.find("body").send_keys(webdriver.Keys.ARROW_DOWN)
    page.wait()
    assert page.texts("h1") == ["Step 0, draw 1"]
    assert page.values_at(*LEFT) == [0.2, 0.4, 0.6, 0.8, 0.75, 1]
    assert page.values_at(*RIGHT) == [1, 0, 0, 1, 0.25, 2]
    assert page.texts(".history a") == ["draw 0", "draw 1"]
    page.press("Mark this draw")
    assert max(page.color_at(*LEFT)) < 50 and page.color_at(*RIGHT) == (255, 0, 0)
    page.press("Mark this draw")
    page.open("#step=0&draw=0")
    assert page.color_at(*RIGHT) == (51, 102, 153)


def test_channels_exposure_depth_and_stencil(page):
    write_scene()
    page.open("#step=0")
    page.find("#exposure").send_keys(2 * webdriver.Keys.ARROW_RIGHT)
    assert page.color_at(*LEFT) == (102, 204, 255)
    page.find("#exposure").send_keys(2 * webdriver.Keys.ARROW_LEFT)
    page.press("R")
    assert page.color_at(*LEFT) == (0, 102, 153)
    page.press("G")
    assert page.color_at(*LEFT) == (153, 153, 153)
    page.press("depth")
    assert page.color_at(*RIGHT)[0] < 50 and page.color_at(*LEFT)[0] > 200
    page.press("stencil")
    assert (page.color_at(*LEFT), page.color_at(*RIGHT)) == ((0, 0, 0), (255, 255, 255))


def test_overdraw_quads_vertices_and_counters(page):
    write_scene()
    page.open("#step=0&tab=overdraw")
    assert (page.values_at(-100, -100), page.values_at(200, 100)) == ([1, 1, 0], [2, 1, 0])
    assert "1.50 for each pixel" in page.texts(".legend")[0]
    page.open("#step=0&tab=quads")
    counts = dict(reversed(chip.replace(",", "").split(" ", 1)) for chip in page.texts("header .chips span"))
    assert f"of {4 * int(counts['quads']):,} lanes" in page.texts(".legend")[0]
    page.open("#step=0&draw=2&tab=vertices")
    assert "2 culled" in page.texts(".legend")[0] and page.texts("nav .fate") == ["", "", "culled"]
    assert page.texts(".vertices .first:first-child > span > span") == ["-1", "-1", "0.5", "1", "0", "0"]
    page.open("#step=0&tab=counters")
    page.press("culled")
    assert page.texts(".draws .rows .line-number") == ["2", "0", "1"]


def test_source_with_counts_and_reports(page):
    write_scene()
    page.open()
    assert page.texts(".report b") == ["division-by-zero"]
    page.find(".report a").click()
    page.wait()
    assert page.texts(".marked .count") + page.texts(".marked .remarks span") == [
        "8", "", "32 B written", "1 uncoalesced"]
    assert "division by zero" in page.texts(".marked + .row .warning")[0]
    assert "        return float4(in.uv, 0, 1);" in page.texts(".unreached")


FORMATS = {
    "bgra8Unorm_srgb": [0.2, 0.4, 0.6, 0.8], "rg8Snorm": [-0.5, 1], "r8Unorm": [0.3], "r16Float": [-2.7e-6],
    "rgba16Float": [1000.5, -0.1, 0, 1], "rg32Float": [1e-20, -3e30], "rgb10a2Unorm": [0.1, 0.2, 0.3, 0.7],
    "rg11b10Float": [0.1, 200, 3], "rgb9e5Float": [0.1, 20, 3], "rgba16Unorm": [0.1, 0.2, 0.3, 1],
    "rgba8Sint": [-128, 127, -1, 0], "rg32Uint": [4e9, 1], "r32Sint": [-2e9],
}


def test_every_encoding_reads_as_the_device_stored_it(page):
    steps = [render(name, draw((values + [1] * 3)[:4],
                               function={"Sint": "signs", "Uint": "naturals"}.get(name[-4:], "paint")))
             for name, values in FORMATS.items()]
    write_report(
        {name: {"pixelFormat": name, "width": 3, "height": 3} for name in FORMATS}, steps, "--out", "out"
    )
    for step, name in enumerate(FORMATS):
        page.open(f"#step={step}&tab=attachments")
        stored = np.load(f"out/{name}.npy")[1, 1]
        assert np.array_equal(np.array(page.values_at(step), stored.dtype), stored), name


def test_samples_and_layers(page):
    # The right edge runs down the middle of the one pixel, and samples 0 and 2 are to the left of that.
    write_report({"many": {"sampleCount": 4, "arrayLength": 2}},
                 [render("many", draw(box=(-1, -1, 0, 1)), renderTargetArrayLength=2)])
    page.open()
    layers, samples = page.driver.find_elements(By.TAG_NAME, "select")
    for menu, text, red in [(samples, "1", 0), (samples, "2", 1), (layers, "1", 0)]:
        menu.find_element(By.XPATH, f"option[. = '{text}']").click()
        assert page.values_at()[0] == red


def test_a_users_text_stays_text(page):
    markup = "</script><!--<script><img src=x onerror=document.body.remove()>{{data}}&amp;\u2028"
    name = "<img src=x onerror=document.body.remove()>.metal"
    Path(name).write_bytes(f"// {markup}\n{SOURCE.replace('LOGGED', markup)}".encode() + b"// \xff\n")
    job = {"library": name, "buffers": {"out": {"count": 16}}, "textures": {"<b>": {}},
           "steps": [render("<b>", draw(), label=markup),
                     {"compute": {"function": "divide", "buffers": ["out"], "threads": [1]}},
                     {"expect": {"log": markup + "!"}}]}
    Path("<i>.yaml").write_text(json.dumps(job))
    pewter("run", "<i>.yaml", "--report", "page.html", "--trace", "0,0", status=1)
    assert len(re.findall("<script|</script|<!--|<img", Path("page.html").read_text())) == 4
    for address, texts in [("", [name, "<i>.yaml", "failed"]), ("#step=0&tab=attachments", [markup, "<b>"]),
                           ("#step=1", [markup, name]), ("#file=1", [f"// {markup}", "// ?"])]:
        page.open(address)
        assert [text for text in texts if text not in page.texts("main")[0]] == []
        assert page.texts("img") == []


def test_a_job_that_does_not_compile_has_its_messages(page):
    run_job("source: |\n  kernel void k() { missing(); }\nsteps: []", "--report", "page.html", status=1)
    page.open()
    page.find("pre a").click()
    page.wait()
    assert page.texts(".marked .code") == ["  kernel void k() { missing(); }"]


def test_ten_thousand_draws(page):
    boxes = [(x / 50 - 1, y / 50 - 1, x / 50 - 0.98, y / 50 - 0.98) for y in range(100) for x in range(100)]
    write_report(
        {"color": {"width": 200, "height": 200}}, [render("color", *(draw(box=box) for box in boxes))]
    )
    page.open("#step=0&draw=4999&tab=attachments")
    assert (page.color_at(0, -50), page.color_at(0, 50)) == ((0, 0, 0), (255, 255, 255))
    page.open("#step=0&draw=9999&tab=counters")
    assert page.texts("nav .chosen .number") == ["9999"] and len(page.texts(".row")) < 200


def test_pictures_that_do_not_compress_are_thinned_and_stay_exact(page):
    write_report({"color": {"pixelFormat": "rgba32Float", "width": 1024, "height": 1024}},
                 [render("color", draw(function="noise"))], "--no-validate", "--out", "out")
    assert Path("page.html").stat().st_size < 16 << 20
    page.open()
    assert "one pixel in 2 each way" in page.texts(".legend")[0]
    values = page.values_at(33, -21)
    x, y = map(int, re.findall(r"\d+", page.texts("#values h2")[0]))
    assert np.array_equal(np.float32(values), np.load("out/color.npy")[y, x])
