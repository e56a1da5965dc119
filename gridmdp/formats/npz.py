"""NumPy's .npz file: an array for each column of the transitions."""

import io
import zipfile
from typing import Any

import numpy as np

from gridmdp.formats import emission_rows
from gridmdp.formats.from_arrays import read_arrays
from gridmdp.formats.listing import GAMMA, Listing
from gridmdp.mdp.model import MDP
from gridmdp.support import limits
from gridmdp.support.attention import checkpoint
from gridmdp.support.errors import InputError, Notify, quoted

SIGNATURE = b"PK\3\4"
COLUMNS = ("state", "action", "next_state", "probability", "reward")
DAMAGED = "The arrays in this .npz file are damaged, or do not fit together."


def write_npz(mdp: MDP) -> bytes:
    from gridmdp.formats.columns import state_names

    columns = *mdp.outcome_origins(), mdp.next_state.astype(np.int32), mdp.probability, mdp.reward
    arrays: dict[str, Any] = dict(zip(COLUMNS, columns, strict=True)) | {
        "gamma": mdp.gamma,
        "start": mdp.start,
        "terminal": mdp.terminal,
        "actions": mdp.actions,
        "states": state_names(mdp.states).to_pylist(),
    }
    if shape := mdp.states.shape:
        positions = mdp.states.positions
        arrays["cells"] = np.column_stack(np.divmod(positions[positions >= 0], shape[1]))
    if mdp.states.has_layers:
        arrays["layers"] = mdp.states.layers
        arrays["layer_names"] = list(map(mdp.states.layer_name, range(mdp.states.n_layers)))
    if mdp.emissions:
        arrays["observations"] = mdp.emissions.names
        arrays["emissions"] = emission_rows.to_rows(mdp.emissions)
    # `savez_compressed` takes three times as long, since it cannot be told to squeeze less hard.
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as zipped:
        for name, array in arrays.items():
            checkpoint()
            with zipped.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def read_npz(data: bytes, notify: Notify, most_bytes: int, most_outcomes: int) -> Listing:
    """One of ours, or any with the arrays `P` and `R`. It may unpack to `most_bytes`."""
    try:
        arrays = _arrays(data, most_bytes)
        gamma = float(arrays.get("gamma", GAMMA))
        if "P" in arrays:
            limits.require_at_most(int(np.count_nonzero(arrays["P"])), most_outcomes, "transitions")
            if others := sorted(arrays.keys() - {"P", "R", "gamma"}):
                notify(f"Only P, R and gamma are read, so {quoted(others[0])} was left out.")
            return read_arrays(arrays["P"], arrays.get("R"), gamma)
        if missing := [n for n in (*COLUMNS, "states", "actions", "start") if n not in arrays]:
            raise InputError(f"This .npz file has no array 'P', and no {quoted(missing[0])}.")
        rows = np.stack([arrays[name] for name in COLUMNS], dtype=np.float64).T
        states, actions = (list(map(str, arrays[name].tolist())) for name in ("states", "actions"))
        start, indices = arrays["start"].astype(np.float64), rows[:, :3]
        known = (indices >= 0) & (indices < [len(states), len(actions), len(states)])
        fitting = rows.ndim == 2 and start.shape == (len(states),) and (start >= 0).all()
        if not (states and fitting and known.all() and len(set(actions)) == len(actions) > 0):
            raise InputError(DAMAGED)
        listing = Listing(rows, states, actions, start, gamma)
        return _with_emissions(listing, arrays) if "emissions" in arrays else listing
    except InputError:
        raise
    except Exception:  # A damaged archive can fail in zipfile, zlib or NumPy, in a dozen ways.
        raise InputError(DAMAGED) from None


def _with_emissions(listing: Listing, arrays: dict[str, Any]) -> Listing:
    rows, names = arrays["emissions"].astype(np.float64), [*map(str, arrays["observations"])]
    indices, counts = rows[:, :3], [len(listing.actions), len(listing.states), len(names)]
    known = (indices >= [emission_rows.ANY, 0, 0]) & (indices < counts) & (indices % 1 == 0)
    if not (rows.shape[1:] == (4,) and known.all() and len(set(names)) == len(names)):
        raise InputError(DAMAGED)
    return listing._replace(observations=names, emissions=rows)


def _arrays(data: bytes, most_bytes: int) -> dict[str, Any]:
    with np.load(io.BytesIO(data)) as file:
        members = file.zip.infolist()
        if not all(member.filename.endswith(".npy") for member in members):
            raise InputError(
                "This is a workbook or an archive; save the sheet as CSV, or paste it."
            )
        limits.require_at_most(sum(m.file_size for m in members), most_bytes, "bytes once unpacked")
        return {name: np.asarray(array) for name, array in file.items()}
