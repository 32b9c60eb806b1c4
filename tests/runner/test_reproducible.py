import shutil

from small_study import Study, files_in

RANDOM_MODEL = """\
  chosen:
    response: weight
    family: gaussian
    candidates: [dose, site]
    checks: false
    selection: {criterion: cv, folds: 3, stability: 4}
"""


def test_every_output_has_the_same_bytes_anywhere(study, process, tmp_path_factory):
    study.edit("  size:", RANDOM_MODEL + "  size:")
    study.append("report: {formats: [html, pdf, docx, xlsx], figures: [svg, png]}\n")
    other = shutil.copytree(study.folder, tmp_path_factory.mktemp("elsewhere") / "ünter ordner")
    assert not study.run().problems
    environment = {"TZ": "Asia/Kathmandu", "LC_ALL": "C", "PYTHONHASHSEED": "7"}
    run = process("run", other, "--jobs", 1, "--no-cache", cwd=other.parent, **environment)
    assert run.returncode == 0, run.stderr
    theirs, ours = files_in(other / "output"), study.outputs()
    assert any(name.endswith(".png") for name in ours)
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_line_ends_change_no_result(study, tmp_path_factory):
    other = Study(tmp_path_factory.mktemp("windows"))
    for file in other.folder.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert other.uncached_outputs() == study.uncached_outputs()


def test_a_new_model_changes_no_random_number_of_another(study):
    study.append(RANDOM_MODEL)
    study.run(no_cache=True, formats=())
    before = study.results()["models"]["chosen"]
    study.edit("  risk:", RANDOM_MODEL.replace("chosen", "first") + "  risk:")
    study.run(no_cache=True, formats=())
    assert study.results()["models"]["chosen"] == before
    assert study.results()["models"]["first"]["selection"]["score"] != before["selection"]["score"]
