package dev.microvm.sdk.model.internal.kubernetes.catalog;

/** Names a generated kind without loading its class. */
record KindName(String apiVersion, String kind, String plural) {}
