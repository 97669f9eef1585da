package dev.microvm.sdk.model.internal.validation;

/** Why a file or a folder of a repository is not validated. */
enum Skip {
    KUSTOMIZATION("kustomization"),
    PATCH("kustomize patch"),
    HELM("Helm template"),
    SOPS("SOPS file"),
    TEMPLATE("template without values"),
    OTHER("not a manifest"),
    EXCLUDED("excluded"),
    HIDDEN("hidden"),
    LINK("linked folder"),
    SUBFOLDER("subfolder");

    private final String reason;

    Skip(String reason) {
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
