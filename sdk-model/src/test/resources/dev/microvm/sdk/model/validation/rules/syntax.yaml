# Each case has what is expected ("rule severity field"), an edit of lab.yaml that trips the rule, and a near miss.
# An edit is "role path: value", where null removes and "~" stands for spec.template.spec, or else a whole text.
# "before" makes it an update of lab.yaml with those edits. "besides" lists what else the near miss may give.
- expect: malformed error
  trip: "apiVersion: v1\nkind: Namespace\nmetadata:\n\tname: a"
  miss: "apiVersion: v1\nkind: Namespace\nmetadata:\n  name:\ta"
- expect: duplicate-key error metadata.name
  trip: "{apiVersion: v1, kind: Namespace, metadata: {name: a, name: b}}"
  miss: "{apiVersion: v1, kind: Namespace, metadata: {<<: {name: a}, name: b}}"
- expect: too-large error
  trip: |
    apiVersion: v1
    kind: Unknown
    a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    d: [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
  miss: "{apiVersion: v1, kind: Namespace, metadata: {name: &a a, labels: {b: *a, c: *a}}}"
- expect: not-a-resource error kind
  trip: "{apiVersion: v1, Kind: Namespace, metadata: {name: a}}"
  miss: "[{apiVersion: v1, kind: Namespace, metadata: {name: a}}]"
- expect: bad-variable error
  trip: "{apiVersion: v1, kind: Namespace, metadata: {name: '${NAME-a}'}}"
  miss: "{apiVersion: v1, kind: Namespace, metadata: {name: '${NAME:-a}'}}"
- expect: unset-variable error
  trip: "{apiVersion: v1, kind: Namespace, metadata: {name: '${NAME}'}}"
  miss: "{apiVersion: v1, kind: Namespace, metadata: {name: '${NAME:=a}'}}"
- expect: unset-variable error spec.controlPlaneEndpoint.host
  trip: {pool spec.controlPlaneEndpoint.host: "${VIP}"}
  miss: {join ~.preKubeadmCommands: ["echo ${HOME}"]}
- expect: no-documents error
  trip: "# nothing\n---\n"
  miss: "# something\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
