"""The sandbox that a statement names, and the order of sandboxes."""

from dataclasses import dataclass

from .field import Field

# From the weakest to the strongest. A name's position is its number in the Terms struct.
ISOLATIONS = ("bubblewrap", "container", "microvm")


@dataclass(frozen=True)
class Sandbox:
    name: str
    version: str
    image: str | None
    accelerator: str | None
    runtime: str | None

    def meets(self, demanded: str) -> bool:
        return self.name in ISOLATIONS[ISOLATIONS.index(demanded) :]


def read_sandbox(sandbox: Field) -> Sandbox:
    for name in ("limitedBy", "timeZone", "locale"):
        sandbox[name].label()
    sandbox["hashSeed"].count()
    return Sandbox(
        name=sandbox["name"].label(),
        version=sandbox["version"].label(),
        image=sandbox.optional("image", Field.digest),
        accelerator=sandbox.optional("accelerator", Field.label),
        runtime=sandbox.optional("runtime", Field.label),
    )
