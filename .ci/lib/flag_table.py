"""Prints the validator's table of flags and feature gates, from what the Kubernetes programs themselves accept.

    unshare -rn python3 .ci/lib/flag_table.py BIN...

Each BIN is a folder with kubeadm, the kubelet and the control plane of one minor version. No program gets further than
reading its arguments.
"""
import re
import subprocess
import sys
from functools import cache

PROGRAMS = ["kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"]
TYPES = {"": "bool", "int32": "int32", "Level": "int32", "int": "int64", "duration": "duration", "float": "float",
         "float32": "float", "ip": "ip", "mapStringString": "pairs",
         "RuntimeDefault": "bool"}  # The help takes the first word in backticks for the name of a type.
# No release here lists these in its help, though the older ones take them.
HIDDEN = {"kube-apiserver": ["address", "enable-swagger-ui", "experimental-encryption-provider-config", "insecure-bind-address",
                             "insecure-port", "kubelet-https", "port", "service-account-api-audiences", "target-ram-mb"]}
FLAG = re.compile(r"^ {2,6}(?:-\w, )?--([\w.-]+)(?: (\S+))?(?:  |$)", re.M)
GATE = re.compile(r"\s(?:kube:)?(\w+)=true\|false \(")


@cache
def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60).stdout


def minor(folder):
    return int(output(f"{folder}/kubeadm", "version", "-o", "short").split(".")[1])


def rows(listed, accepts):
    """Takes each version's listed names with their types. The help leaves out what is deprecated, so that is tried."""
    for name in sorted(set().union(*listed)):
        seen = [i for i, names in enumerate(listed) if name in names]
        first, last = seen[0], seen[-1]
        while first > 0 and accepts(folders[first - 1], name):
            first -= 1
        while last < len(folders) - 1 and accepts(folders[last + 1], name):
            last += 1
        types = {listed[i][name] for i in seen}
        span = f"{minor(folders[first]) if first else ''}..{minor(folders[last]) if last < len(folders) - 1 else ''}"
        yield " ".join(word for word in (name, types.pop() if len(types) == 1 else "", span.strip(".") and span) if word)


def flags(program):
    def accepts(folder, name):
        """With no value at the end of the line, a flag that exists either fails for that or lets the help be printed."""
        return "unknown flag" not in output(f"{folder}/{program}", "--help", f"--{name}")

    listed = [{name: TYPES.get(kind, "") for name, kind in FLAG.findall(output(f"{folder}/{program}", "--help"))}
              for folder in folders]
    listed[0] = {name: "" for name in HIDDEN.get(program, []) if accepts(folders[0], name)} | listed[0]
    return rows(listed, accepts)


def knows_gate(folder, name):
    """Each program stops at the second argument. The API server has a few gates that the kubelet lacks."""
    return any("unrecognized feature gate" not in output(f"{folder}/{program}", f"--feature-gates={name}=true", stop)
               for program, stop in (("kubelet", "--config=/nonexistent"), ("kube-apiserver", f"--cert-dir={__file__}/none")))


def gates(*commands):
    return [{name: "" for program, *words in commands for name in GATE.findall(output(f"{folder}/{program}", *words, "--help"))}
            for folder in folders]


folders = sorted(sys.argv[1:], key=minor)
print("# Written by .ci/lib/flag_table.py. A row has a name, the type of its value, and its first and last minor version.")
print("[versions]", *map(minor, folders), sep="\n")
for each in PROGRAMS:
    print(f"[{each}]", *flags(each), sep="\n")
print("[feature-gates]", *rows(gates(*([each] for each in PROGRAMS)), knows_gate), sep="\n")
print("[kubeadm-gates]", *rows(gates(["kubeadm", "init"]), lambda folder, name: False), sep="\n")
