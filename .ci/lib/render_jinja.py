"""Reads a JSON list of templates, and prints for each the error with which cloud-init would drop it, or an empty string."""
import json
import sys

import jinja2


class Missing(jinja2.DebugUndefined):
    """cloud-init prints a marker for a variable that it lacks."""

    def __str__(self):
        return "CI_MISSING_JINJA_VAR"


STANDARD = {"local_hostname": "lab-a", "instance_id": "01H", "distro": "debian", "region": None}
DATA = {"ds": {"meta_data": {"local_hostname": "lab-a", "instance_id": "01H", "platform": "liquid_metal", "vm_host": "a:9090"}},
        "v1": STANDARD, **STANDARD}


def error(text):
    try:
        jinja2.Template(text, undefined=Missing, trim_blocks=True, extensions=["jinja2.ext.do"]).render(**DATA)
        return ""
    except Exception as failure:
        return repr(failure)


json.dump({"errors": [error(text) for text in json.load(sys.stdin)]}, sys.stdout)
