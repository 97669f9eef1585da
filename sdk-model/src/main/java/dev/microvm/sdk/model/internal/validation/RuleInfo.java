package dev.microvm.sdk.model.internal.validation;

/**
 * The name and description of a built-in rule.
 *
 * @param summary what the rule requires, in one line of Markdown
 */
public record RuleInfo(String id, String layer, String summary) {
    static final String SYNTAX = "syntax";
    static final String SCHEMA = "schema";
    static final String ADMISSION = "admission";
    static final String HOST = "host";
    static final String GUEST = "guest";
    static final String CLUSTER = "cluster";
}
