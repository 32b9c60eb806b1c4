"""Queries read, can't write, and keep the password to themselves.

GLMSPEC_TEST_POSTGRES and GLMSPEC_TEST_MYSQL hold the addresses of servers to try.
"""

import os
import sqlite3
import traceback
import uuid
from contextlib import closing

import pytest
import sqlalchemy

from glmspec.data.readers.address import address_of
from glmspec.errors import GlmspecError

POSTGRES = os.environ.get("GLMSPEC_TEST_POSTGRES")
MYSQL = os.environ.get("GLMSPEC_TEST_MYSQL")
needs_postgres = pytest.mark.skipif(not POSTGRES, reason="GLMSPEC_TEST_POSTGRES is not set")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my #1.db")) as connection:
        connection.executescript("CREATE TABLE t (x, g); INSERT INTO t VALUES (1, 'a%'), (NULL, 'b'), ('2.5', NULL)")
    return "sqlite:///my #1.db"


def test_sqlite_beside_the_spec(load, sqlite):
    data = load(None, "x g", database=sqlite, query="WITH u AS (SELECT * FROM t) SELECT * FROM u;")
    assert (data["x"], data["g"]) == ([1, None, 2.5], ["a%", "b", None])
    assert load(None, "x", database=sqlite, query="SELECT value AS x FROM json_each('[1, 2]')")["x"] == [1, 2]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t RETURNING *",
        "SELECT * FROM t; DROP TABLE t",
        "VACUUM INTO '{}/copy.db'",
        "PRAGMA user_version = 3",
    ],
)
def test_sqlite_cannot_be_changed(refusal, sqlite, tmp_path, query):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "may only read" in refusal(None, "x", database=sqlite, query=query.format(tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_missing_sqlite_file_is_not_created(refusal, tmp_path):
    assert 'no file "lost.db"' in refusal(None, "x", database="sqlite:///lost.db", query="SELECT 1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "written", ["postgresql://me:${SECRET}@host/db", "postgresql://me:p@ss/w%25d@host/db", "${WHOLE}"]
)
def test_odd_signs_in_a_password(monkeypatch, written):
    monkeypatch.setenv("SECRET", "p@ss/w%d")
    monkeypatch.setenv("WHOLE", "postgresql://me:p%40ss%2Fw%25d@host/db")
    address = address_of(written)
    url = sqlalchemy.make_url(address.url)
    assert (url.password, url.host, address.scrubbed("bad p@ss/w%d")) == ("p@ss/w%d", "host", "bad ***")


@pytest.fixture
def postgres():
    """A table of its own. Whatever the test tries, it must be unchanged afterwards."""
    engine, table = sqlalchemy.create_engine(POSTGRES, poolclass=sqlalchemy.NullPool), f"t{uuid.uuid4().hex}"
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE TABLE {table} (id serial, x numeric, g text, seen date, ok boolean)")
        connection.exec_driver_sql(
            f"INSERT INTO {table} VALUES (1, 1.10, 'a', '2020-03-04', true), (2, NULL, 'b', NULL, NULL)"
        )
    yield table
    with engine.begin() as connection:
        rows = connection.exec_driver_sql(f"SELECT count(*), nextval('{table}_id_seq') FROM {table} GROUP BY ()").one()
        connection.exec_driver_sql(f"DROP TABLE {table}")
    assert tuple(rows) == (2, 1)


@needs_postgres
def test_postgres_types(load, postgres):
    query = f"SELECT * FROM {postgres} WHERE g LIKE '%' AND id::text <> ':x' ORDER BY id; "
    data = load(None, "x g seen ok", database="${GLMSPEC_TEST_POSTGRES}", query=query)
    assert (data["x"], data["g"], data["seen"], data["ok"]) == (
        [1.1, None],
        ["a", "b"],
        ["2020-03-04", None],
        ["TRUE", None],
    )


@needs_postgres
@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM {0} RETURNING *",
        "WITH gone AS (DELETE FROM {0} RETURNING *) SELECT * FROM gone",
        "SELECT 1 AS x; COMMIT; DELETE FROM {0}; COMMIT",
        "SELECT nextval('{0}_id_seq') AS x",
    ],
)
def test_postgres_cannot_be_changed(refusal, postgres, query):
    assert "may only read" in refusal(None, "x", database=POSTGRES, query=query.format(postgres))


@needs_postgres
def test_a_wrong_password_is_in_no_message(load):
    secret = uuid.uuid4().hex
    url = sqlalchemy.make_url(POSTGRES).set(password=secret, username=secret).render_as_string(hide_password=False)
    with pytest.raises(GlmspecError, match="can't be opened") as caught:
        load(None, "x", database=url, query="SELECT 1")
    assert secret not in "".join(traceback.format_exception(caught.value))


@pytest.mark.skipif(not MYSQL, reason="GLMSPEC_TEST_MYSQL is not set")
def test_mysql_reads_in_order_and_cannot_be_changed(load, refusal, tmp_path):
    engine, table = sqlalchemy.create_engine(MYSQL, poolclass=sqlalchemy.NullPool), f"t{uuid.uuid4().hex}"
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE TABLE {table} AS SELECT 1.5 AS x UNION SELECT 2")
    for query in (
        "DROP TABLE {}",
        "WITH u AS (SELECT 1) DELETE FROM {}",
        f"WITH u AS (SELECT * FROM {{}}) SELECT * FROM u INTO OUTFILE '{tmp_path}/out'",
        f"SELECT 1 AS x) INTO OUTFILE '{tmp_path}/out' FROM (SELECT 1",
        "SET STATEMENT tx_read_only = 0 FOR DELETE FROM {}",
        "SELECT 1); DROP TABLE {}; (SELECT 1",
    ):
        assert "may only read" in refusal(None, "x", database=MYSQL, query=query.format(table))
    assert not list(tmp_path.iterdir())
    query = f"-- the largest first\nWITH u AS (SELECT * FROM {table} WHERE x LIKE '%') SELECT * FROM u ORDER BY x DESC;"
    assert load(None, "x", database=MYSQL, query=query)["x"] == [2, 1.5]
    with engine.begin() as connection:
        connection.exec_driver_sql(f"DROP TABLE {table}")
