"""The world file, written so that the map reads as a picture."""

from gridmdp.formats.json_text import compact, lines_text, object_text
from gridmdp.grid.world import World


def write_world(world: World) -> str:
    fields = world.to_data()
    for name in ("map", "policy"):
        if name in fields:
            fields[name] = lines_text(map(compact, fields[name]))
    if "tiles" in fields:
        entries = [f"{compact(key)}: {compact(tile)}" for key, tile in fields["tiles"].items()]
        fields["tiles"] = lines_text(entries, "{}")
    return "".join(object_text(fields))
