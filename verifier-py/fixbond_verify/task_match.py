"""Step 27: the receipt names the seal, and the seal names every file of the task."""

import hashlib

from .canonical import canonicalize
from .errors import RefusalError
from .exported_task import ExportedTask
from .field import Field
from .json_text import parse_unlimited
from .salted_digest import salted_digest
from .statement import Statement
from .tree_digest import EMPTY_TREE


def check_task(statement: Statement, task: ExportedTask) -> None:
    if hashlib.sha256(task.seal).hexdigest() != statement.task.digest:
        raise RefusalError("TASK_MISMATCH", "The receipt is about a task with another seal.json.")
    seal, environment = _read_seal(task.seal)
    files, salt = seal["files"], bytes.fromhex(seal["salt"].digest())

    def salted(label: str, digest: str | None) -> str | None:
        return None if digest is None else salted_digest(salt, label, digest)

    for member, name, found in (
        ("settings", "task.yaml", salted("settings", task.settings)),
        ("bugReport", "bug.md", task.bug_report),
        ("baseTree", "repo/", task.base_tree),
        ("hiddenTests", "hidden/", salted("hidden-tests", task.hidden_tests)),
        ("reference", "reference.patch", salted("reference", task.reference)),
    ):
        if files[member].value != found:
            raise RefusalError("TASK_MISMATCH", f"The task's {name} is not what was sealed.")

    for folder, tree in (("alternatives", task.alternatives), ("wrong", task.wrong)):
        if files.optional(folder, Field.digest) != salted(folder, None if tree == EMPTY_TREE else tree):
            raise RefusalError("TASK_MISMATCH", f"The task's {folder}/ is not what was sealed.")

    for member, claimed, sealed in (
        ("task.bugReport", statement.task.bug_report, files["bugReport"].value),
        ("task.baseTree", statement.task.base_tree, files["baseTree"].value),
        ("task.hiddenTests", statement.task.hidden_tests, files["hiddenTests"].value),
        ("environment", statement.environment, environment),
    ):
        if claimed != sealed:
            raise RefusalError("TASK_MISMATCH", f"The receipt's {member} is not the seal's.")


def _read_seal(content: bytes) -> tuple[Field, str | None]:
    """The seal, and the digest of its environment."""
    try:
        value, _ = parse_unlimited(content.decode(), "The seal")
        seal = Field(value, "TASK_MISMATCH", "The seal")
        environment = seal["environment"].or_null(Field.members)
        return seal, None if environment is None else hashlib.sha256(canonicalize(environment)).hexdigest()
    except RefusalError as error:
        raise RefusalError("TASK_MISMATCH", str(error)) from error
    except (ValueError, RecursionError) as error:
        raise RefusalError("TASK_MISMATCH", "The seal is not JSON in UTF-8 that has an RFC 8785 form.") from error
