"""Jobs and models keep to their folders, and no output replaces an input."""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from gltf import Gltf, unlit
from PIL import Image
from support import pewter

RESOURCES = "buffers: {b: {data: [1]}}\ntextures: {t: {}}\n"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
KERNEL = """#include <metal_stdlib>
#include "header.h"
kernel void k(metal::texture2d<float, metal::access::write> t) {}"""
DRAW_MESH = """
source: "struct In { float4 p [[attribute(0)]]; };
         vertex float4 v(In in [[stage_in]]) { return in.p; }"
textures: {t: {}}
steps:
  - render:
      colorAttachments: [texture: t]
      draws:
        - vertexFunction: v
          mesh: %s
          vertexDescriptor: {attributes: [format: float4], layouts: [stride: 16]}
"""


@pytest.fixture(autouse=True)
def in_project(tmp_path, monkeypatch, in_scratch_folder):
    """The current folder is project/, with jobs/ in it. Beside it is project-2/, a stranger."""
    (tmp_path / "project/jobs").mkdir(parents=True)
    (tmp_path / "project-2").mkdir()
    np.save("project-2/a.npy", [[1.0]])
    Image.new("RGB", (1, 1), "red").save("project-2/a.png")
    Path("project-2/a.bin").write_bytes(bytes(4))
    Path("project-2/a.obj").write_text(TRIANGLE)
    Path("project-2/a.mtl").write_text("newmtl m\n")
    monkeypatch.chdir("project")
    Path("jobs/away").symlink_to("../../project-2")


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def run(text, *options, status=0):
    Path("jobs/job.yaml").write_text(text)
    return pewter("run", "jobs/job.yaml", *options, status=status).stderr


def refused(text, *options):
    before = snapshot("../project-2")
    assert "--allow DIR" in run(text, *options, status=1)
    assert snapshot("../project-2") == before


@pytest.mark.parametrize("step", ["save: {buffer: b, file: '%s'}", "expect: {buffer: b, file: '%s'}",
                                  "expect: {texture: t, file: '%s'}"])
@pytest.mark.parametrize("path", ["../../project-2/a.npy", "away/new/deep/b.npy", "away/../project-2/b.npy",
                                  "new/../away/b.npy", "link.npy", "dangling.npy", "ABSOLUTE"])
def test_a_job_writes_elsewhere_only_if_allowed(step, path):
    Path("jobs/link.npy").symlink_to("away/a.npy")
    Path("jobs/dangling.npy").symlink_to("away/missing.npy")
    path = path.replace("ABSOLUTE", os.path.abspath("../project-2/b.npy"))
    job = RESOURCES + f"steps: [{step % path}]"
    refused(job, "--update")
    assert not Path("jobs/new").exists()
    Path("jobs/new").mkdir()
    before = snapshot("../project-2")
    run(job, "--update", "--allow", "nowhere", "--allow", "jobs/away")
    assert snapshot("../project-2") != before


def test_a_job_may_read_more_than_it_may_write():
    np.save("data.npy", np.float32([1]))
    job = RESOURCES + "steps: [expect: {buffer: b, file: ../data.npy}]"
    run(job)
    refused(job, "--update")
    run(RESOURCES + "steps: [save: {buffer: b, file: ../o/more/b.bin}]", "--out", "o")
    assert Path("o/more/b.bin").exists()


def test_a_path_that_leaves_and_returns_makes_no_folder_outside():
    run(RESOURCES + "steps: [save: {buffer: b, file: ../new/../jobs/b.bin}]")
    assert Path("jobs/b.bin").exists() and not Path("new").exists()


@pytest.mark.parametrize("name", ["b.npy", "t.npy", "t.png", "t.diff.png", "stats.json"])
@pytest.mark.parametrize("target", ["a.png", "missing.png"])
def test_a_link_in_the_output_folder(name, target):
    Path("o").mkdir()
    Path("o", name).symlink_to(f"../../project-2/{target}")
    refused(RESOURCES + "steps: [expect: {texture: t, every: [1, 1, 1, 1]}]", "--out", "o")


def test_a_link_in_place_of_a_subfolder():
    Path("o").mkdir()
    Path("o/job").symlink_to("../../project-2")
    refused(RESOURCES + "steps: []", "jobs/job.yaml", "--out", "o")


def test_a_difference_image_goes_beside_the_job():
    job = RESOURCES + "steps: [expect: {texture: t, every: [1, 1, 1, 1]}]"
    run(job, status=1)
    assert list(Path().rglob("*.diff.png")) == [Path("jobs/job.t.diff.png")]
    Path("jobs/job.t.diff.png").unlink()
    Path("jobs/job.t.diff.png").symlink_to("away/a.png")
    refused(job)


def test_pipes_devices_and_loops():
    os.mkfifo("jobs/pipe")
    for path in "pipe", "new/../pipe", "/dev/null":
        refused(RESOURCES + f"steps: [save: {{buffer: b, file: {path}}}]")
        refused(f"buffers: {{b: {{file: {path}}}}}\nsteps: []")
    run(RESOURCES + "steps: [save: {buffer: b, file: /dev/null}]", "--allow", "/dev")
    Path("jobs/loop").symlink_to("loop")
    assert "symbolic links" in run(RESOURCES + "steps: [save: {buffer: b, file: loop}]", status=1)


@pytest.mark.parametrize("job", [
    "buffers: {b: {file: away/a.bin}}\nsteps: []", "buffers: {b: {file: away/a.npy}}\nsteps: []",
    "textures: {t: {file: away/a.png}}\nsteps: []", "textures: {t: {levels: [away/a.png]}}\nsteps: []",
    RESOURCES + "steps: [expect: {buffer: b, file: away/a.npy}]",
    RESOURCES + "steps: [expect: {texture: t, image: away/a.png, tolerance: 1}]",
    DRAW_MESH % "away/a.obj"])
def test_a_job_reads_elsewhere_only_if_allowed(job, monkeypatch):
    refused(job)
    run(job, "--allow", "../project-2")
    monkeypatch.chdir("../project-2")
    pewter("run", "../project/jobs/job.yaml")


def test_a_job_reaches_no_further_through_a_model():
    Path("up.obj").write_text("mtllib ../project-2/a.mtl\n" + TRIANGLE)
    pewter("render", "up.obj", "-o", "out.png", "--size", "4x4", "--aa", "none")
    refused(DRAW_MESH % "../up.obj")


def test_shaders_may_be_anywhere():
    Path("../project-2/k.metal").write_text(KERNEL)
    Path("../project-2/header.h").touch()
    run("library: away/k.metal\nsteps: []")


def write_model(kind, folder):
    """Returns a model in jobs/ that names a file in `folder`, and that file's name."""
    if kind in ("mtl", "map"):
        Path("jobs/m.mtl").write_text(f"newmtl m\nmap_Kd {folder}/a.png\n")
        Path("jobs/m.obj").write_text(f"mtllib {folder + '/a' if kind == 'mtl' else 'm'}.mtl\n" + TRIANGLE)
        return "jobs/m.obj", "a.mtl" if kind == "mtl" else "a.png"
    if kind == "assimp":  # Assimp recognises an OBJ by its contents, and opens the materials itself.
        Path("jobs/m.text").write_text(f"mtllib {folder}/a.mtl\n" + TRIANGLE)
        return "jobs/m.text", "a.mtl"
    model = Gltf()
    material = unlit(1, 1, 1, 1)
    if kind == "image":
        texture = model.add("textures", source=model.add("images", uri=f"{folder}/a.png"))
        material["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
    model.node(mesh=model.square(material))
    root = json.loads(Path(model.save("jobs/m.gltf")).read_text())
    if kind == "buffer":
        root["buffers"].append({"byteLength": 4, "uri": f"{folder}/a.bin"})
    Path("jobs/m.gltf").write_text(json.dumps(root))
    return "jobs/m.gltf", "a.png" if kind == "image" else "a.bin"


@pytest.mark.parametrize("kind", ["mtl", "map", "assimp", "image", "buffer"])
@pytest.mark.parametrize("folder", ["away", "../../project-2"])
def test_the_files_of_a_model(kind, folder):
    model, name = write_model(kind, folder)
    command = ["render", model, "-o", "out.png", "--size", "4x4", "--aa", "none"]
    assert "--allow DIR" in pewter(*command, status=1).stderr
    command += ["--allow", "../project-2"]
    pewter(*command)
    for input_path in model, f"../project-2/{name}":
        assert "would replace the input" in pewter(*command, "--stats", input_path, status=1).stderr


READER = """library: k.metal
buffers: {b: {file: in.bin}}
textures: {t: {file: in.png}}
steps:
%s
  - expect: {buffer: b, file: expected.bin}
"""
INPUTS = ["job.yaml", "k.metal", "header.h", "in.bin", "in.png", "expected.bin", "hard", "soft",
          "new/../in.bin"]


def write_inputs():
    Path("jobs/k.metal").write_text(KERNEL)
    Path("jobs/header.h").write_text("// Empty.\n")
    Path("jobs/in.bin").write_bytes(bytes(4))
    Path("jobs/expected.bin").write_bytes(bytes(4))
    Image.new("RGB", (1, 1)).save("jobs/in.png")
    os.link("jobs/in.bin", "jobs/hard")
    Path("jobs/soft").symlink_to("in.bin")


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("writer", ["itself", "an earlier job", "a later job", "junit"])
def test_no_output_replaces_an_input_of_a_run(name, writer):
    write_inputs()
    save = f"  - fill: {{buffer: b, value: 1}}\n  - save: {{buffer: b, file: {name}}}"
    Path("jobs/job.yaml").write_text(READER % (save if writer == "itself" else ""))
    if writer.endswith("job"):
        Path("jobs/a.yaml" if "earlier" in writer else "jobs/z.yaml").write_text(
            RESOURCES + "steps:\n" + save)
    before = snapshot("jobs")
    options = ["--junit", f"jobs/{name}"] if writer == "junit" else []
    assert "would replace the input" in pewter("run", "jobs", *options, status=1).stderr
    assert snapshot("jobs") == before


@pytest.mark.parametrize("mistake", ["int = 1;", "#error", '#include "absent.h"'])
def test_the_headers_of_a_faulty_shader_are_inputs(mistake):
    write_inputs()
    Path("jobs/k.metal").write_text(f"{KERNEL}\n{mistake}\n")
    Path("jobs/job.yaml").write_text("library: k.metal\nsteps: []")
    Path("jobs/z.yaml").write_text(RESOURCES + "steps: [save: {buffer: b, file: header.h}]")
    before = snapshot("jobs")
    for words in (["jobs"], ["jobs/job.yaml", "--junit", "jobs/header.h"]):
        assert "would replace the input" in pewter("run", *words, status=1).stderr
    assert snapshot("jobs") == before


def test_the_output_folder_leaves_a_saved_file_alone():
    job = RESOURCES + "steps: [save: {buffer: b, file: b.npy}, fill: {buffer: b, value: 0}]"
    assert "the job saves" in run(job, "--out", "jobs")
    assert np.load("jobs/b.npy") == [1] and Path("jobs/t.npy").exists()


@pytest.mark.parametrize("command", ["post jobs/in.png -o a.png --stats ./a.png",
                                     "render -o a.png --frames 2 --stats a-0002.png"])
def test_statistics_do_not_replace_the_picture(command):
    write_inputs()
    assert "would replace the picture" in pewter(*command.split(), status=1).stderr


def test_the_output_folder_leaves_inputs_alone():
    np.save("jobs/b.npy", np.float32([2]))
    job = "buffers: {b: {file: b.npy}, c: {data: [3]}}\nsteps: [fill: {buffer: b, value: 0}]"
    assert "no output replaces it" in run(job, "--out", "jobs")
    assert np.load("jobs/b.npy") == [2] and np.load("jobs/c.npy") == [3]
    Path("jobs/stats.json").write_text('{"steps": []}')
    pewter("run", "jobs/stats.json", "--out", "jobs")
    assert Path("jobs/stats.json").read_text() == '{"steps": []}'


def test_a_folder_of_jobs_runs_again_with_its_output_folder_inside():
    Path("jobs/job.yaml").write_text(RESOURCES + "steps: []")
    for _ in range(2):
        assert pewter("run", ".", "--out", "o").stdout == "passed: ./jobs/job.yaml\n"


def test_update_leaves_an_expected_file_that_is_an_input():
    np.save("jobs/b.npy", np.float32([2]))
    job = "buffers: {b: {%s}}\nsteps: [fill: {buffer: b, value: 0}, expect: {buffer: b, file: b.npy}]"
    assert "also an input" in run(job % "file: b.npy", "--update", status=1)
    Path("jobs/other.yaml").write_text("buffers: {b: {file: b.npy}}\nsteps: []")
    assert "also an input" in run(job % "count: 1", "jobs/other.yaml", "--update", status=1)
    assert np.load("jobs/b.npy") == [2]
    run(job % "count: 1", "jobs/job.yaml", "--update")
    assert np.load("jobs/b.npy") == [0]


def test_a_saved_file_that_is_read_back_is_kept_while_it_is_current():
    job = ("buffers: {b: {data: [%d]}}\n"
           "steps: [save: {buffer: b, file: b.npy}, expect: {buffer: b, file: b.npy}]")
    run(job % 1)
    run(job % 1)
    assert "would replace the input" in run(job % 2, status=1)
    assert sorted(os.listdir("jobs")) == ["away", "b.npy", "job.yaml"] and np.load("jobs/b.npy") == [1]


@pytest.mark.parametrize("command", [
    "compile k.metal -o k.metal", "compile . --ir -o header.h", "post in.png -o soft.png",
    "post in.png -o out.png --stats in.png", "post in.png -o out.png --lut a.cube --stats a.cube",
    "post in.png -o out.png --library k.metal --stats header.h", "render --env in.png -o in.png",
    "render --env frame-0002.png -o frame.png --frames 2", "render k.metal -o out.png --stats k.metal"])
def test_no_other_command_replaces_an_input(command, monkeypatch):
    write_inputs()
    monkeypatch.chdir("jobs")
    Path("soft.png").symlink_to("in.png")
    os.link("in.png", "frame-0002.png")
    Path("a.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    before = snapshot(".")
    assert "would replace the input" in pewter(*command.split(), status=1).stderr
    assert snapshot(".") == before
