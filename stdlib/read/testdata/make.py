# Writes the MATLAB and NumPy files beside it. Needs SciPy. Run here: python make.py
import numpy as np
from scipy import sparse
from scipy.io import savemat


def cells(rows):
    array = np.empty((len(rows), len(rows[0])), dtype=object)
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            array[i, j] = cell
    return array


def structs(names, *rows):
    array = np.empty(len(rows), dtype=[(name, object) for name in names.split()])
    for i, row in enumerate(rows):
        array[i] = row
    return array


columns = dict(subject="Zoë", n=np.int16([7, -3, 9]), rt=np.array([[0.5], [np.nan], [1.25]]),
               ok=np.array([True, False, True]), key=cells([["f", "", "NA"]]), word=np.array(["near", "far", "x"]),
               pos=np.float32([[1, 2], [3, 4], [5, 6]]), code=np.uint64([2**53 + 1, 1, 2]))
savemat("struct.mat", dict(data=columns))
savemat("variables.mat", columns, do_compression=True)
savemat("struct-array.mat", dict(trial=structs("rt key pos ok", (0.5, "f", [1, 2], True), ([], "j", [], False))))
savemat("cells.mat", dict(sheet=cells([["id", "rt"], ["p1", 512.5], ["p2", []], ["p3", 498]])), do_compression=True)
savemat("people.mat", dict(person=structs("id trials", ("a", structs("rt", (5,), (6,))), ("b", structs("rt", (7,), (8,))))),
        do_compression=True)
savemat("several.mat", dict(study=dict(results=np.eye(2), cube=np.zeros((2, 2, 2))), links=sparse.eye(3).tocsc(), soa=[50, 100]),
        do_compression=True)

np.save("records.npy", np.array([("é1", 512.5, True, b"f"), ("p22", np.nan, False, b"j")],
                                dtype=np.dtype([("id", "U3"), ("rt", ">f8"), ("ok", "?"), ("key", "S1")], align=True)))
np.save("half.npy", np.asfortranarray(np.float16([[1.5, -2, 2**-24], [65504, -np.inf, np.nan]])))
