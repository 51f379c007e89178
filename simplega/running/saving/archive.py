"""A file of plain data: a zip of one JSON document and the NumPy arrays that it refers to. Nothing is pickled."""

from __future__ import annotations

import io
import json
import os
import zipfile
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.kernels import Array
from ...support.files import FilePath, written_atomically

FORMAT, VERSION = "simplega run", 3


def write_archive(path: FilePath, document: dict[str, Any]) -> None:
    arrays: list[Array] = []

    def refer_to(array: object) -> Any:
        if isinstance(array, Fraction):
            return {"$fraction": [array.numerator, array.denominator]}
        if isinstance(array, np.generic):
            return array.item()
        if not isinstance(array, np.ndarray):
            raise TypeError(f"A checkpoint holds numbers, text, lists and arrays; not {array!r:.80}.")
        if array.dtype == object:  # Exact numbers that NumPy cannot hold.
            return {"$integers": array.ravel().tolist(), "shape": array.shape}
        arrays.append(array)
        return {"$array": f"{len(arrays) - 1}.npy"}

    text = json.dumps({"format": FORMAT, "version": VERSION, **document}, default=refer_to)
    with written_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("run.json", text)
        for number, array in enumerate(arrays):
            np.lib.format.write_array(member := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(f"{number}.npy", member.getbuffer())


def read_archive(path: FilePath) -> dict[str, Any]:
    with open(os.fspath(path), "rb") as file:
        try:
            document = _read(zipfile.ZipFile(file))
            version = document["version"] if document["format"] == FORMAT else None
            newer = version > VERSION  # type: ignore[operator]
        except Exception as error:  # Broken bytes can make zipfile, json and NumPy raise nearly anything.
            raise damaged(path) from error
    if newer:
        raise ValueError(
            f"{path} has format version {version}, and this simplega reads up to {VERSION}. Upgrade simplega."
        )
    return document


def _read(archive: zipfile.ZipFile) -> dict[str, Any]:
    # Members are stored as they are, so a small file cannot unpack into a huge one.
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()) or archive.testzip():
        raise zipfile.BadZipFile

    def resolve(entry: dict[str, Any]) -> Any:
        if "$fraction" in entry:
            return Fraction(*entry["$fraction"])
        if "$array" in entry:
            with archive.open(entry["$array"]) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        return np.array(entry["$integers"], dtype=object).reshape(entry["shape"]) if "$integers" in entry else entry

    return json.loads(archive.read("run.json"), object_hook=resolve)


def damaged(path: FilePath) -> ValueError:
    return ValueError(f"{path} is damaged, or is not a simplega run. Use an earlier copy, or start the run again.")
