"""Holds the client's answers against what each recorded state shows. Usage: expected_states.py ANSWERS RECORDING...

The expectations are model-labelled. They are rules over the real objects, and take nothing from the client's code or output.
Where the objects allow two answers, as while a controller's counters lag behind its machines, a rule allows both.
"""
import collections
import json
import pathlib
import re
import sys

from recorded_states import at, condition, deleting, name, newer, observed, older, read

# With all the recordings, each of these must come up on both versions, so that no rule passes by never applying.
SITUATIONS = {"healthy", "old machine runs", "Failed", "Degraded", "Upgrading", "ApiServerUnreachable", "AddonNotApplied",
              "blocked drain", "deleted Node", "failed and replaced", "NoNode", "CreateFailing", "DeletionHeld"}


def is_complete(state, group):
    members = state.members(group)
    return len(members) == group["spec"]["replicas"] and all(machine.running and not machine.old for machine in members)


def has_caught_up(group):
    counters = at(group, "status.replicas", 0), newer(group).get("upToDateReplicas", 0), older(group).get("updatedReplicas", 0)
    return observed(group) and set(counters) == {group["spec"]["replicas"]}


def is_finished(state):
    return state.alive and all(is_complete(state, group) and has_caught_up(group) for group in state.groups)


def is_ready(state):
    return is_finished(state) and all(machine.ready for machine in state.machines)


def is_initialized(control_plane):
    return at(control_plane, "status.initialized") or at(control_plane, "status.initialization.controlPlaneInitialized")


def is_replaced(state, machine):
    labels = machine.item["metadata"]["labels"].items()
    return any(check["spec"]["selector"]["matchLabels"].items() <= labels for check in state.all("MachineHealthCheck"))


def has_failed_for_good(state):
    """A pool's rollout takes an old worker whatever its state. A control plane waits for ever for a failed machine."""
    return any(machine.failed and not is_replaced(state, machine) and (machine.leader or not machine.old) for machine in state.machines)


def is_tail_of_upgrade(state, before):
    """The last old machine has gone, and the controllers have yet to count again."""
    return "Upgrading" in before and not is_finished(state) and all(is_complete(state, group) for group in state.groups)


def phases(state, before):
    if not state.alive:
        return {"Deleting" if state.cluster or state.machines or state.all("MicrovmMachine") else "Absent"}
    if has_failed_for_good(state):
        return {"Failed"}
    if not state.steps_remain and not is_finished(state) and not any(map(is_initialized, state.all("KubeadmControlPlane"))):
        return {"Provisioning"}
    if state.steps_remain or any(machine.old for machine in state.machines):
        return {"Upgrading"}
    if is_finished(state):
        return {"Running"}
    if any(machine.failed or machine.lost_node for machine in state.staying):
        return {"Degraded"}
    if is_tail_of_upgrade(state, before):
        return {"Upgrading", "Scaling"}  # By themselves, these objects can look like the end of a scale-down.
    says_rollout = any(condition(newer(group), "RollingOut")["status"] == "True"
                       or condition(older(group), "MachinesSpecUpToDate")["status"] == "False" for group in state.groups)
    return {"Provisioning", "Scaling"} | ({"Upgrading"} if says_rollout else set())


def check_status(state, answer, before, seen):
    status, allowed = answer["status"], phases(state, before)
    seen.update(allowed if len(allowed) == 1 else ())
    if status["phase"] not in allowed:
        yield "phase", f"{status['phase']}, not {sorted(allowed)}"
    if status["ready"] != (is_ready(state) and not state.steps_remain):
        yield "ready", status["ready"]
    for key, words, kind in ("controlPlane", "control plane", "KubeadmControlPlane"), ("workers", "workers", "MachineDeployment"):
        machines = [machine for machine in state.machines if machine.leader == (key == "controlPlane")]
        counts = {field: sum(getattr(machine, field) for machine in machines) for field in ("running", "ready", "failed")}
        counts["current"] = len(machines)
        if state.alive:
            counts["desired"] = sum(group["spec"]["replicas"] for group in state.all(kind))
        if not counts.items() <= status[key].items():
            yield "counts", f"{key} {status[key]}, not {counts}"
        if state.alive:
            yield from check_line(answer["line"], words, counts, machines, seen)


def check_line(line, words, counts, machines, seen):
    said = re.search(words + r" (\d+)/(\d+) running(?: \((.*?)\))?", line)
    if not said:
        yield "line", line
        return
    notes = {what: int(number) for number, what in re.findall(r"(\d+) ([a-z ]+)", said[3] or "")}
    told = int(said[1]), int(said[2]), notes.get("ready", int(said[1])), notes.get("failed", 0)
    if told != (counts["running"], counts["desired"], counts["ready"], counts["failed"]):
        yield "line", f"{line}, with {counts}"
    new = sum(machine.running and not machine.old and not machine.awaits_upgrade for machine in machines)
    if new < counts["running"]:
        seen.add("old machine runs")
    if notes.get("up to date", new) != new:
        yield "line's up to date", f"{line}, with {new} new ones running in the {words}"


def check_waits(state, answer):
    for wait, reached in ("awaitRunning", is_finished(state)), ("awaitReady", is_ready(state)):
        expected = "fails" if not state.alive or has_failed_for_good(state) else "returns" if reached else "goes on"
        if answer[wait] != expected:
            yield wait, f"{answer[wait]}, not {expected}"


def wanted_causes(state, seen):
    """Gives each cause that the state must have, with the texts that it must hold."""
    causes = collections.defaultdict(list)
    for item in state.objects.values():
        if deleting(item) and item["metadata"].get("finalizers") and re.search("Cluster$|ControlPlane$|Machine(Set|Deployment)?$", item["kind"]):
            causes["DeletionHeld"].append(name(item))
    for machine in state.machines:
        blocked = re.search(r"Pod (\S+): cannot evict .* disruption budget (\S+) needs", condition(newer(machine.item), "Deleting")["message"])
        if blocked:
            seen.add("blocked drain")
            causes["DeletionHeld"] += ["Pod " + blocked[1], "budget " + blocked[2]]
    if not state.cluster:
        causes["MissingObject"].append("no Cluster")
    if not state.alive:
        return causes

    if "last succeeded" in state.probe["message"]:
        causes["ApiServerUnreachable"].append("probe last succeeded")
    in_touch = state.probe["status"] == "True"
    for addons in state.all("ClusterResourceSet"):
        applied = condition(older(addons), "ResourcesApplied")
        if in_touch and applied["reason"] == "ApplyFailed" and condition(newer(addons), "ResourcesApplied")["status"] == "False":
            causes["AddonNotApplied"].append(applied["message"])
            causes["AddonNotApplied"] += [each["name"] for each in addons["spec"]["resources"] if each["name"] != "lab-addon-cni"]
    for machine in state.staying:
        if machine.failed:
            causes["MicrovmFailed"].append(machine.name)
            seen.update(["failed and replaced"] if is_replaced(state, machine) else [])
        elif machine.lost_node or (not machine.has_node and at(machine.microvm, "status.ready")):
            causes["NoNode"].append(machine.name)
            seen.update(["deleted Node"] if machine.lost_node else [])
        elif at(machine.microvm, "status.vmState") == "pending":
            causes["MicrovmPending"].append(machine.name)
        elif at(machine.microvm, "metadata.finalizers") and not at(machine.microvm, "spec.providerID"):
            causes["CreateFailing"].append(machine.name)
        if not at(machine.item, "spec.bootstrap.dataSecretName"):
            causes["WaitingForBootstrapData"].append(machine.name)
        if machine.running and not machine.ready and in_touch:
            any_ready = any(other.node["status"] == "True" for other in state.machines)
            causes["NoCni" if machine.node["status"] == "False" and not any_ready else "NodeNotReady"].append(machine.name)
    return causes


def possible_causes(state):
    """Gives the causes that the state may have besides."""
    if not state.alive:
        return set()
    possible = set()
    if not at(state.cluster, "status.infrastructureReady") and not at(state.cluster, "status.initialization.infrastructureProvisioned"):
        possible.add("WaitingForInfrastructure")
    if not is_finished(state) or state.probe["status"] == "False":
        possible.add("WaitingForControllers")
    if is_finished(state) and state.steps_remain:
        possible.add("StepsPending")
    if len({at(group, "spec.version") or at(group, "spec.template.spec.version") for group in state.groups}) > 1:
        possible.add("VersionSkew")
    if is_ready(state) and any(condition(newer(each), "ResourcesApplied")["status"] == "False" for each in state.all("ClusterResourceSet")):
        possible.add("AddonNotApplied")
    if reported_failures(state):
        possible.add("FailureReported")
    return possible


def reported_failures(state):
    """Gives the messages in which the control plane or a machine says that etcd, a Pod or a health check has failed."""
    items = state.all("KubeadmControlPlane") + [machine.item for machine in state.staying]
    return [each.get("message", "") for item in items for part in (newer(item), older(item)) for each in part.get("conditions", [])
            if re.search("Etcd|PodHealthy|Components|HealthCheck|Remediated|^Available", each["type"]) and each["status"] != "True"
            and (each.get("severity") in ("Warning", "Error") or re.search("Failed to|corresponding Machine|Health check failed|Etcd doesn't", each.get("message", "")))]


def stuck_causes(state):
    """Gives the causes that someone must act on, and those that the recordings leave standing past their usual time."""
    must = {"MissingObject"} if not state.cluster else set()
    if state.alive:
        must |= {"MicrovmFailed"} if has_failed_for_good(state) else set()
        must |= {"NoNode"} if any(machine.lost_node for machine in state.staying) else set()
        must |= {"ApiServerUnreachable"} if "last succeeded" in state.probe["message"] else set()
    without_microvm = [item for item in state.all("MicrovmMachine") if at(item, "metadata.finalizers") and not at(item, "spec.providerID")]
    must |= {"DeletionHeld"} if any(map(deleting, without_microvm)) else set()
    return must, {"CreateFailing", "MissingSecretKey"} if without_microvm else set()


def check_diagnosis(state, answer, seen):
    causes = {cause["code"]: cause for cause in answer["diagnosis"]["causes"]}
    wanted = wanted_causes(state, seen)
    seen.update(wanted)
    for code, texts in wanted.items():
        evidence = " ".join(causes.get(code, {}).get("evidence", []))
        if not all(text in evidence for text in texts):
            yield "missing " + code, f"wanted {texts}, got {evidence or list(causes)}"
    must_be_stuck, may_be_stuck = stuck_causes(state)
    for code in causes.keys() - wanted.keys() - possible_causes(state) - may_be_stuck:
        yield "false " + code, causes[code]["evidence"]
    for code, cause in causes.items():
        if cause["stuck"] != (code in must_be_stuck) and code not in may_be_stuck:
            yield "stuck " + code, f"{cause['stuck']}: {cause['evidence']}"

    if is_ready(state) and not state.steps_remain and not wanted and not possible_causes(state):
        seen.add("healthy")
    elif not causes and (not is_ready(state) or any("Failed to" in message for message in reported_failures(state))):
        yield "nothing is wrong", reported_failures(state)

    text = json.dumps(answer["diagnosis"])
    untrue = {"NotDeleting": True,
              "nothing will replace it": not has_failed_for_good(state),
              "hosts can be reached": not any(map(deleting, state.all("MicrovmMachine")))}
    for words in untrue:
        if untrue[words] and words in text:
            yield "untrue words", words


def check_recording(path, answers, seen):
    states = read(path)
    assert len(states) == len(answers) > 0, f"{path}: {len(states)} states, {len(answers)} answers"
    last_line, before = None, set()
    for state, answer in zip(states, answers):
        wrong = [*check_status(state, answer, before, seen), *check_waits(state, answer), *check_diagnosis(state, answer, seen)]
        is_news = answer["line"] != last_line and not (is_tail_of_upgrade(state, before) and answer["line"].startswith("Scaling"))
        if answer["told"] != ([answer["line"]] if is_news else []):
            wrong.append(("progress", f"{answer['told']} after {last_line}"))
        last_line, before = answer["line"] if is_news else last_line, phases(state, before)
        yield state, wrong


def main(folder, *recordings):
    seen, faults = collections.defaultdict(set), collections.defaultdict(list)
    total = right = 0
    for path in map(pathlib.Path, recordings):
        answers = [json.loads(line) for line in pathlib.Path(folder, path.name + ".answers").read_text().splitlines()]
        for state, wrong in check_recording(path, answers, seen[path.name.split("-")[0]]):
            total, right = total + 1, right + (not wrong)
            for rule, detail in wrong:
                faults[rule].append(f"{path.name} at {state.time} s: {detail}")
    for rule, cases in sorted(faults.items()):
        print(f"{rule}: wrong {len(cases)} times, such as", *cases[:: max(1, len(cases) // 3)][:4], sep="\n  ")
    unseen = {version: SITUATIONS - found for version, found in seen.items() if SITUATIONS - found and len(recordings) >= 14}
    if unseen:
        print("These situations never came up:", unseen)
    print(f"{right} of {total} states in {len(recordings)} recordings agree")
    return 1 if faults or unseen else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
