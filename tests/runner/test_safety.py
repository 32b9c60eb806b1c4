import errno
import itertools
import os
import shutil
import signal
import sys
import tempfile

import pytest
from small_study import before_each_write, exit_status, files_in, in_child

from glmspec.errors import GlmspecError, MachineError
from glmspec.runner import execution
from glmspec.runner.publish import publish
from glmspec.runner.store import Store

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
forks = pytest.mark.skipif(sys.platform != "linux", reason="forks the test process")


@pytest.fixture
def edited(study, tmp_path_factory, monkeypatch):
    """The outputs before and after an edit, and a way back to just after the edit."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("scratch")))
    study.run()
    study.set_cell(1, "weight", "99")
    old, new = study.outputs(), study.uncached_outputs()
    assert all(old[name] != new[name] for name in new)
    saved = shutil.copytree(study.folder, tmp_path_factory.mktemp("saved") / "study")

    def restore():
        shutil.rmtree(study.folder)
        shutil.copytree(saved, study.folder)

    return old, new, restore


def visible(study):
    return {name: content for name, content in study.outputs().items() if not name.startswith(".")}


def at_each_write(study, restore, mishap):
    """Runs again and again, with the mishap one write later each time. Yields each exit status."""

    def run(point):
        before_each_write(lambda count, path: ours(path) and next(writes) >= point and mishap())
        try:
            study.run()
        except MachineError:
            return 2
        except KeyboardInterrupt:
            return 130
        return 0 if next(writes) <= point else 1

    def ours(path):
        return path.startswith(str(study.folder)) and not os.path.isdir(path)  # noqa: PTH112

    for point in itertools.count():
        writes = itertools.count()
        restore()
        status = exit_status(in_child(lambda point=point: run(point)))
        if status == 0:
            return
        yield status


@forks
def test_a_kill_at_any_write_leaves_whole_files_and_the_next_run_is_right(study, edited):
    old, new, restore = edited
    seen = set()
    for status in at_each_write(study, restore, lambda: os.kill(os.getpid(), signal.SIGKILL)):
        assert status == -signal.SIGKILL
        found = visible(study)
        assert all(found[name] in (old[name], new[name]) for name in new)
        assert found["results.json"] == old["results.json"] or found == new
        seen.add(found["results.json"])
        study.run()
        assert study.outputs() == new
    assert seen == {old["results.json"], new["results.json"]}


@forks
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_among_the_renames_waits_for_all_of_them(study, edited, signal_number):
    _, new, _ = edited

    def interrupt(event, arguments):
        if event == "os.rename" and "report.html" in str(arguments[1]):
            os.kill(os.getpid(), signal_number)

    assert exit_status(in_child(lambda: (sys.addaudithook(interrupt), study.run()))) != 0
    assert visible(study) == new


@forks
@pytest.mark.parametrize("where", ["scratch", "output/.glmspec-unfinished/1", ".glmspec-cache"])
def test_a_full_disk_leaves_the_old_or_the_new(study, edited, where):
    old, new, _ = edited

    def refuse(count, path):
        if f"/{where}" in path:
            raise OSError(errno.ENOSPC, "No space left on device")

    def run():
        before_each_write(refuse)
        try:
            study.run()
        except MachineError as error:
            return 2 if "No space left" in str(error) else 3
        return 0

    # A run can do without its cache, which is also the case of a read-only one.
    expected = (0, new) if where == ".glmspec-cache" else (2, old)
    assert (exit_status(in_child(run)), study.outputs()) == expected
    study.run()
    assert study.outputs() == new


@forks
def test_runs_at_once_agree(study, edited):
    _, new, _ = edited
    assert [exit_status(child) for child in [in_child(study.run) for _ in range(3)]] == [0, 0, 0]
    assert study.outputs() == new


def test_finished_stages_survive_ctrl_c(study, monkeypatch):
    run_entry = execution._here

    def interrupted(job, workspace):
        if job[0].name == "size":
            raise KeyboardInterrupt
        return run_entry(job, workspace)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(execution, "_here", interrupted)
        study.run()
    assert study.run().ran == ["model size", "report html"]


def test_each_damaged_entry_is_a_miss(study):
    study.run()
    right = study.outputs()
    entries = {study.cache / name: content for name, content in files_in(study.cache).items() if "ignore" not in name}
    manifests = [path for path, content in entries.items() if b'"edition"' in content]
    assert len(entries) > 8 and len(manifests) == 1
    for path, content in entries.items():
        changed = content.translate(bytes.maketrans(b"12a", b"21b"))
        path.write_bytes(content[:65] + changed[65:] if path.suffix == ".json" else changed)
        # The manifest would hide the entries behind it.
        if path not in manifests:
            manifests[0].unlink()
        shutil.rmtree(study.out)
        study.run()
        assert study.outputs() == right


@pytest.mark.parametrize("damage", ["empty", "cut", "swapped", "folder"])
def test_a_ruined_cache_is_no_cache(study, damage):
    study.run()
    right = study.outputs()
    entries = files_in(study.cache)
    for (name, content), other in zip(entries.items(), [b"\xff", *entries.values()], strict=False):
        if damage == "folder":
            (study.cache / name).unlink()
            (study.cache / name).mkdir()
        else:
            (study.cache / name).write_bytes({"empty": b"", "cut": content[:-3], "swapped": other}[damage])
    assert "model risk" in study.run().ran
    assert study.outputs() == right


def test_a_file_in_place_of_the_cache(study):
    study.cache.write_text("mine")
    study.run()
    assert study.cache.read_text() == "mine"
    assert study.outputs() == study.uncached_outputs()


@pytest.mark.parametrize("name", ["../escaped.csv", "predictions/../../escaped.csv", "/escaped.csv", ".git/config"])
def test_a_name_from_the_cache_stays_inside_the_output_folder(study, name):
    with pytest.raises(MachineError, match="name of an output"):
        publish({name: study.folder / "trial.csv"}, study.out, [], "", Store(None))


def test_a_mistake_leaves_the_outputs_alone(study):
    study.run()
    before = study.outputs()
    study.edit("[dose, site]", "[dose, sight]")
    with pytest.raises(GlmspecError, match="sight"):
        study.run()
    assert study.outputs() == before


def test_no_output_overwrites_an_input(study):
    (study.out / "predictions").mkdir(parents=True)
    (study.folder / "trial.csv").rename(study.out / "predictions" / "size-all.csv")
    study.edit("data: trial.csv", "data: {trial: output/predictions/size-all.csv}")
    before = study.outputs()
    with pytest.raises(MachineError, match="is an input"):
        study.run()
    assert study.outputs() == before


def test_outputs_of_an_earlier_analysis_go_unless_someone_edited_them(study):
    study.run(formats=("html", "xlsx"))
    study.run(formats=())
    assert {"report.html", "report.xlsx"} < set(study.outputs())
    (study.out / "report.xlsx").write_text("edited")
    (study.out / "report.txt").write_text("mine")
    study.edit("    predict:\n      all: {data: trial}\n", "")
    notes = study.run(formats=()).notes
    assert set(study.outputs()) == {"results.json", "report.xlsx", "report.txt"}
    assert any("report.xlsx" in note and "out of date" in note for note in notes)
