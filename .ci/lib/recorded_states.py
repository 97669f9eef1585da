"""Reads a recording of the real controllers as a list of states, with what each shows of its cluster."""
import gzip
import json


def merge(target, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def at(tree, path, absent=None):
    for key in path.split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    return absent if tree is None else tree


def newer(item):
    """The part of a status that has the newer conditions and counters."""
    return at(item, "status" if item["apiVersion"].endswith("v1beta2") else "status.v1beta2", {})


def older(item):
    return at(item, "status.deprecated.v1beta1" if item["apiVersion"].endswith("v1beta2") else "status", {})


def condition(part, kind):
    found = [each for each in part.get("conditions", []) if each["type"] == kind]
    return {"status": "", "reason": "", "message": "", **(found[0] if found else {})}


def name(item):
    return item["metadata"]["name"]


def deleting(item):
    return "deletionTimestamp" in item["metadata"]


def observed(item):
    return at(item, "status.observedGeneration") == item["metadata"]["generation"]


class Machine:
    def __init__(self, item, state):
        labels = item["metadata"]["labels"]
        self.item, self.name, self.deleting = item, name(item), deleting(item)
        self.leader = "cluster.x-k8s.io/control-plane" in labels
        self.owner = state.objects.get("KubeadmControlPlane/lab-control-plane" if self.leader
                                       else "MachineDeployment/" + labels["cluster.x-k8s.io/deployment-name"])
        self.microvm = state.objects.get("MicrovmMachine/" + item["spec"]["infrastructureRef"]["name"], {})
        self.node = condition(newer(item), "NodeReady")
        self.lost_node = self.node["reason"] == "NodeDeleted" or condition(older(item), "NodeHealthy")["reason"] == "NodeNotFound"
        self.has_node = bool(at(item, "status.nodeRef")) and not self.lost_node
        self.failed = not self.deleting and at(self.microvm, "status.vmState") == "failed"
        self.running = self.has_node and not self.deleting and not self.failed
        self.ready = self.running and self.node["status"] == "True" and state.probe["status"] != "False"
        self.old = False
        # A step that is yet to be taken gives the machine's group another version.
        steps = at(state.cluster, "metadata.annotations", {}).get("microvm.dev/pending-steps", "").splitlines()
        self.awaits_upgrade = bool(self.owner) and any(
            f" {name(self.owner)}:" in step and "spec.version" in step for step in steps)


class State:
    def __init__(self, time, objects):
        self.time, self.objects = time, objects
        self.cluster = objects.get("Cluster/lab")
        self.alive = self.cluster is not None and not deleting(self.cluster)
        self.probe = condition(newer(self.cluster) if self.cluster else {}, "RemoteConnectionProbe")
        self.machines = [Machine(item, self) for item in self.all("Machine")]
        self.staying = [machine for machine in self.machines if not machine.deleting]
        self.groups = self.all("KubeadmControlPlane") + self.all("MachineDeployment")
        self.steps_remain = "microvm.dev/pending-id" in at(self.cluster, "metadata.annotations", {})

    def all(self, kind):
        return [item for item in self.objects.values() if item["kind"] == kind]

    def members(self, group):
        return [machine for machine in self.machines if machine.owner is group]


def read(path):
    states, objects = [], {}
    with gzip.open(path) as lines:
        for line in map(json.loads, lines):
            if "add" in line:
                objects[line["add"]] = line["object"]
            elif "change" in line:
                objects[line["change"]] = merge(objects[line["change"]], line["patch"])
            elif "delete" in line:
                del objects[line["delete"]]
            else:
                continue
            states.append(State(line["t"], dict(objects)))
    mark_old_machines(states)
    return states


def mark_old_machines(states):
    """Uses hindsight, which the client lacks: a machine is old from the change of spec for which a controller later says so."""
    generations = {}
    for state in states:
        for machine in state.machines:
            if machine.owner and condition(newer(machine.item), "UpToDate")["status"] == "False":
                generations.setdefault(machine.name, machine.owner["metadata"]["generation"])
    for state in states:
        for machine in state.machines:
            if machine.owner and machine.name in generations:
                machine.old = machine.owner["metadata"]["generation"] >= generations[machine.name]
