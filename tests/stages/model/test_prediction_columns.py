"""What a prediction file holds besides the predictions."""

import csv


def test_listed_columns_go_along_and_no_name_is_repeated(write, cli, tmp_path):
    write("old.csv", "y,mean\n1,1\n3,2\n5,3\n8,4\n")
    write("new.csv", "id,note,mean\n007,private,2\n")
    write(
        "analysis.yaml",
        """
        data: {old: old.csv, new: {path: new.csv, columns: {id: {type: category}}}}
        models:
          m: {data: old, response: y, family: gaussian, covariates: [mean], predict: {all: {data: new}}}
        """,
    )
    assert cli("run", "--format", "json").exit_code == 0
    header, row = csv.reader((tmp_path / "output/predictions/m-all.csv").read_text().splitlines())
    assert header[:4] == ["row", "id", "given_mean", "mean"]
    # The least-squares line is −1.5 + 2.3 x.
    assert row[:4] == ["1", "007", "2", "3.1"]
