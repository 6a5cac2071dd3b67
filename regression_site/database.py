"""Looking after the database: its tables, SQLite's write-ahead log, and backups."""

import os
import sqlite3
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from analyses.services.disk import prepare_to_make_room

MIGRATION_LOCK = 0x53686F77  # Any number that every Showfit agrees on.


def migrate() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Machines that start together take turns.
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except OperationalError:
            # Migrating writes even when nothing is new. A full disk must not keep saved analyses from being served.
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                raise
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
    prepare_to_make_room()


def require_tables() -> None:
    """A command that is run without the server's settings finds a new, empty database."""
    if "analyses_analysis" not in connection.introspection.table_names():
        raise CommandError("Showfit has not used this database. Check SHOWFIT_DATA_DIR and SHOWFIT_DATABASE_URL.")


def keep_checkpointing() -> None:
    """Moves SQLite's log into its main file, so that no request waits for that and deleted data leaves the log."""
    if connection.vendor != "sqlite":
        return
    path = connection.settings_dict["NAME"]
    log, last_change = Path(f"{path}-wal"), 0
    # While this stays open, a worker that closes a connection never closes the last, which would have to tidy up.
    keeper = sqlite3.connect(path, timeout=0.1)
    keeper.execute("PRAGMA schema_version").fetchall()
    while True:
        time.sleep(1)
        with suppress(sqlite3.OperationalError):  # A full disk: the log stays as it is, and is tried again.
            if (status := log.stat()).st_size:
                # Emptying the log holds up writers, so it waits for a quiet second.
                mode = "TRUNCATE" if status.st_mtime_ns == last_change else "PASSIVE"
                last_change = status.st_mtime_ns
                keeper.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()


def back_up(path: Path) -> None:
    """Writes one moment's state to a file that only its owner can read, and that has its name only once whole."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.touch(mode=0o600, exist_ok=False)
    try:
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(partial)])
        else:
            (_, *target), variables = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
            command = ["pg_dump", "--format=custom", "--no-owner", f"--file={partial}", *target]
            subprocess.run(command, env=os.environ | (variables or {}), check=True)
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
