"""One query. The database itself is told to refuse any change, so nothing rests on understanding the SQL."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from glmspec.data.cells import Opened, RawBlock, Request, cells_of_objects
from glmspec.data.files import data_files
from glmspec.data.readers import optional
from glmspec.data.readers.address import Address, address_of
from glmspec.data.readers.header import chosen_columns
from glmspec.data.spelling import clean_name
from glmspec.errors import DataError, GlmspecError, Place, Problem, SpecError, SpecPath, located
from glmspec.rows.blocks import BLOCK_ROWS

# Runs a query: its column names, and a function that fetches so many rows.
Run = Callable[[str], tuple[Sequence[str], Callable[[int], Sequence[Sequence[Any]]]]]

_SQLITE_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_MYSQL = (("SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY"), "pymysql", "SQLAlchemy pymysql")
# System → what makes it read-only, its driver, and what to install. Each driver sends one statement only.
_SERVERS = {
    "postgresql": (("SET TRANSACTION READ ONLY",), "psycopg", 'SQLAlchemy "psycopg[binary]"'),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
}


def open_query(name: str, request: Request, folder: Path) -> Opened:
    source, at, shown = request.source, ("data", name), f"{name} (query)"
    with located((*at, "database")):
        address = address_of(str(source.database))
        connecting = _connection(address, folder)
    with ExitStack() as stack:
        fix = "Check the address and the password, and that the database is running."
        run = _attempt(
            lambda: stack.enter_context(connecting), address, "The database can't be opened", fix, (*at, "database")
        )
        fix = "A query may only read: give one SELECT statement, and check the names in it."
        header, blocks = _attempt(
            lambda: _fetched(run, shown, request), address, "The query failed", fix, (*at, "query")
        )
    if not blocks:
        raise DataError(Problem("The query finds no rows.", "Check its conditions.", (*at, "query")))
    return Opened(shown, header, [lambda: blocks])


def _attempt(work: Callable[[], Any], address: Address, what: str, fix: str, at: SpecPath) -> Any:
    try:
        with located(at):
            return work()
    except (GlmspecError, MemoryError):
        raise
    except Exception as error:
        said = address.scrubbed(str(getattr(error, "orig", None) or error)).strip()
    # Raised out here, so that the driver's error, which may hold the password, isn't attached to ours.
    reason = (said.splitlines() or ["no reason given"])[0][:300].rstrip(".")
    raise DataError(Problem(f"{what}: {reason.replace('not authorized', 'it does more than read')}.", fix, at))


def _fetched(run: Run, name: str, request: Request) -> tuple[list[str], list[RawBlock]]:
    names, fetch = run(str(request.source.query))
    header = [clean_name(one) for one in names]
    columns = chosen_columns(header, request, Place(name))
    blocks, first = [], 1
    while rows := fetch(BLOCK_ROWS):
        cells = {column: cells_of_objects([row[index] for row in rows]) for column, index in columns.items()}
        blocks.append(RawBlock(cells, range(first, first + len(rows))))
        first += len(rows)
    return header, blocks


def _connection(address: Address, folder: Path) -> AbstractContextManager[Run]:
    system = "postgresql" if address.system == "postgres" else address.system
    if system == "sqlite":
        return _sqlite(data_files(address.url.partition(":///")[2].partition("?")[0] or ".", folder)[0])
    if system in _SERVERS:
        return _server(address, system)
    if not system:
        fix = "Write it like sqlite:///study.db or postgresql://user:${PASSWORD}@server/database."
        raise SpecError(Problem("This is not the address of a database.", fix))
    cause = f"glmspec can't make sure that a query only reads from a database of the kind {system}."
    raise SpecError(Problem(cause, "SQLite, PostgreSQL, MySQL and MariaDB work. From others, export CSV or Parquet."))


@contextmanager
def _sqlite(path: Path) -> Iterator[Run]:
    def run(query: str) -> tuple[Sequence[str], Callable[[int], Sequence[Any]]]:
        cursor = connection.execute(query)
        return [column[0] for column in cursor.description or ()], cursor.fetchmany

    with closing(sqlite3.connect(path.as_uri() + "?mode=ro", uri=True)) as connection:
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        # Read-only mode alone would still let ATTACH and VACUUM INTO write other files.
        connection.set_authorizer(_only_reading)
        yield run


def _only_reading(action: int, table: str | None, *_: str | None) -> int:
    # SQLite asks to update its catalogue when it sets up json_each() and the like. Read-only mode guards that.
    is_set_up = action == sqlite3.SQLITE_UPDATE and table == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _SQLITE_READS or is_set_up else sqlite3.SQLITE_DENY


@contextmanager
def _server(address: Address, system: str) -> Iterator[Run]:
    read_only, driver, to_install = _SERVERS[system]
    sqlalchemy = optional("sqlalchemy", to_install, "Reading from a database server")
    optional(driver, to_install, "Reading from this database")
    url = sqlalchemy.make_url(f"{system}+{driver}://{address.url.partition('://')[2]}")
    # These options would let one query hold several statements, or run outside the read-only transaction.
    url = url.difference_update_query(["client_flag", "autocommit", "init_command"])
    arguments = {} if "connect_timeout" in url.query else {"connect_timeout": 20}
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=arguments)

    def run(query: str) -> tuple[Sequence[str], Callable[[int], Sequence[Any]]]:
        # Other statements can lift read-only mode. PostgreSQL's cursors take only a SELECT.
        if system != "postgresql":
            query = query.strip().rstrip(";")
            _require_select(connection, query)
        options = {"stream_results": True, "no_parameters": True, "max_row_buffer": BLOCK_ROWS}
        result = connection.exec_driver_sql(query, execution_options=options)
        return list(result.keys()), result.fetchmany

    with engine.connect() as connection:
        for statement in read_only:
            connection.exec_driver_sql(statement)
        yield run


def _require_select(connection: Any, query: str) -> None:
    """MySQL parses these without running them. Only a SELECT without INTO is valid both alone and as a subquery."""
    for text in (f"SELECT EXISTS (\n{query}\n)", query):
        connection.exec_driver_sql("PREPARE checked FROM %s", (text,))
