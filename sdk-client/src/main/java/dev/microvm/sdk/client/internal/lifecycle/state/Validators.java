package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.validation.Validator;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one validator for each provider release, since each compiles its schemas once. */
public final class Validators {
    private static final Map<ProviderRelease, Validator> BY_RELEASE = new ConcurrentHashMap<>();

    private Validators() {}

    /** Returns a validator that knows which fields the server's provider has. */
    public static Validator forInstalledProvider(Api api) {
        try {
            InstalledSchemas installed = InstalledSchemas.read(api);
            return installed
                    .release()
                    .map(Validators::of)
                    .orElseGet(
                            () -> Validator.builder().addCrds(installed.crds()).build());
        } catch (ForbiddenException e) {
            // The server's own strict check of each write still catches a field that it would drop.
            return of(Collections.max(ProviderRelease.known()));
        }
    }

    private static Validator of(ProviderRelease release) {
        return BY_RELEASE.computeIfAbsent(
                release, unused -> Validator.builder().release(release).build());
    }
}
