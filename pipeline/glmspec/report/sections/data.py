"""Where the data came from, and what became of every row."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.sections.alerts import callouts
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.context import Context, Record, sentences
from glmspec.report.sections.labels import Labels

MOST_FILES = 4


def data_blocks(context: Context) -> list[Block]:
    blocks: list[Block] = []
    for name, source in context.entries("data").items():
        account = _account(context, name, source)
        users = sum(model["details"]["source"] == name for model in context.entries("models").values())
        complete = context.say("data.all_used", count=users) if users and not account else ""
        blocks.append(Paragraph(sentences(_origin(context, name, source), complete)))
        blocks += callouts(context, source["findings"], Labels(context, name))
        blocks += account + _derived(context, name)
    return blocks


def _origin(context: Context, name: str, source: Record) -> str:
    say, details, entry = context.say, source["details"], context.spec.data[name]
    origin = "file" if details.get("files") and not entry.database else "database" if entry.database else "supplied"
    files = say.listing(details.get("files") or (), MOST_FILES)
    return sentences(
        say(f"data.{origin}", name=say.quoted(name), count=source["rows_read"], files=files),
        say("data.wide") if entry.wide else "",
        left_out(context, details),
        say("data.join", name=say.quoted(entry.join.data), by=say.listing(entry.join.by)) if entry.join else "",
        say("data.unmatched", count=unmatched) if (unmatched := details.get("join", {}).get("unmatched")) else "",
        say("data.filter", filter=say.quoted(entry.filter), count=source["rows"]) if entry.filter else "",
    )


def left_out(context: Context, details: Record) -> str:
    """The totals and notes in a file that were not taken for data."""
    say = context.say
    totals = [say.quoted(label) for labels in details.get("totals_left_out", {}).values() for label in labels]
    parts = [say("data.totals", names=say.listing(totals, MOST_FILES))] if totals else []
    for kind in ("total", "note"):
        if places := [
            f"{row['file']}:{row['line']}" for row in details.get("rows_left_out", []) if row["kind"] == kind
        ]:
            parts.append(say(f"data.left_out_{kind}", count=len(places), places=say.listing(places, MOST_FILES)))
    return sentences(*parts)


def _model_rows(model: Record, rows: int) -> Record:
    """With `by`, only the groups that were fitted count as used."""
    if "groups" not in model:
        return model["details"]["rows"]
    dropped: Record = next((f["details"] for f in model["findings"] if f["code"] == "rows_dropped"), {})
    within = [group["details"]["rows"] for group in model["groups"].values() if "details" in group]
    used, kept = sum(account["used"] for account in within), model["n"] + model["n_dropped"]
    counted = model["details"].get("frequency")
    zero_weight = sum(account["zero_weight"] for account in within) if counted else rows - kept
    account = {"available": kept + zero_weight, "dropped": model["n_dropped"], "zero_weight": zero_weight}
    return dropped | account | {"unfitted": model["n"] - used, "used": used}


def _account(context: Context, name: str, source: Record) -> list[Block]:
    say, labels = context.say, Labels(context, name)
    models = {key: model for key, model in context.entries("models").items() if model["details"]["source"] == name}
    accounts = [_model_rows(model, source["rows"]) for model in models.values()]
    filtered = source["details"].get("rows_filtered") or 0
    if not any(filtered or account["used"] != source["rows_read"] for account in accounts):
        return []

    def row(label: str, counts: list[int], indent: int = 0) -> list[Row]:
        numbers: list[Cell] = [cell(context.numbers.count, count) for count in counts]
        return [Row([label, *numbers], indent=indent)] if any(counts) else []

    rows = row(say("data.read"), [source["rows_read"]] * len(models)) + row(
        say("data.filtered"), [filtered] * len(models)
    )
    if repeated := any(model["details"].get("frequency") for model in models.values()):
        rows += row(say("data.repeated"), [account.get("available", 0) for account in accounts])
    rows += row(say("data.dropped"), [account["dropped"] for account in accounts])
    lacking = dict.fromkeys(column for account in accounts for column, n in account.get("missing", {}).items() if n)
    for column in lacking:
        rows += row(labels.column(column), [account.get("missing", {}).get(column, 0) for account in accounts], 1)
    rows += row(say("data.zero_weight"), [account["zero_weight"] for account in accounts])
    rows += row(say("data.unfitted"), [account.get("unfitted", 0) for account in accounts])
    rows.append(
        Row([say("data.used"), *(cell(context.numbers.count, account["used"]) for account in accounts)], "total")
    )
    notes = [say("data.overlap")] * (len(lacking) > 1) + [say("data.frequency")] * repeated
    columns = [stub(say("data.rows")), *map(Column, models)]
    id, caption = f"{context.slug('data', name)}-rows", say("data.caption", name=say.quoted(name))
    return [Table(id, caption, columns, rows, notes=notes)]


def _derived(context: Context, name: str) -> list[Block]:
    say, labels = context.say, Labels(context, name)
    rows = [Row([labels.with_unit(column), formula]) for column, formula in context.spec.data[name].derive.items()]
    columns = [stub(say("heads.column")), stub(say("heads.formula"))]
    id, caption = f"{context.slug('data', name)}-derived", say("data.derived", name=say.quoted(name))
    return [Table(id, caption, columns, rows)] if rows else []
