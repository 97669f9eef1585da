apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.test.example}
spec:
  group: test.example
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}
    additionalPrinterColumns:
    - {name: First, type: string, jsonPath: '.spec.parts[?(@.id=="a")].weight'}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              count: {type: integer, maximum: 99, default: 1}
              mode: {type: string, enum: [fast, slow]}
              serial:
                type: string
                maxLength: 8
                x-kubernetes-validations: [{rule: self == oldSelf, message: cannot change}]
              words: {type: array, items: {type: string}}
              flags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              notes: {type: object, additionalProperties: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              parts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id]
                items:
                  type: object
                  required: [id]
                  properties: {id: {type: string}, weight: {type: integer}, spare: {type: boolean, default: false}}
          status:
            type: object
            properties: {count: {type: integer}, state: {type: string, enum: [new, used]}}
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {mode: {type: string}}}
