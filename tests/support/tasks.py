"""Task folders in the format of cann-bench."""

import csv
import io
import json

import yaml

from support.cli import write_files

FLOATS = ["float32", "float16"]


def tensor(name, dtypes=FLOATS, **more):
    return {"name": name, "dtype": list(dtypes), **more}


def write_task(folder, inputs, outputs, body, cases, attrs=(), more="", name="Mine", **keys):
    """`body` is the expression that the golden function returns. A case is (shapes, dtypes, attrs, value_range)."""
    operator = {"name": name, "inputs": inputs, "outputs": outputs, "attrs": list(attrs), **keys}
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["operator", "case_id", "input_shape", "dtype", "attrs", "value_range", "some_time_us", "note"])
    writer.writerows([name, number, *map(json.dumps, case), "n/a", "对齐"] for number, case in enumerate(cases, 1))
    parameters = [each["name"] for each in inputs] + [f"{each['name']}=None" for each in attrs]
    golden = f"import torch\n\ndef {name.lower()}({', '.join(parameters)}):\n    return {body}\n\n{more}"
    proto = yaml.safe_dump({"operator": operator})
    return write_files(folder, {"proto.yaml": proto, "cases.csv": table.getvalue(), "golden.py": golden})
