package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a spec goes wrong on a host.
 *
 * @param id a stable name
 * @param summary what the rule demands, in one line
 * @param provider the only provider on which the rule holds, or null for all
 * @param releases the releases of flintlock on which the rule holds
 * @param caveat what must be true of the host for the spec to go wrong, or an empty string
 */
public record HostRule(
        String id,
        Effect effect,
        String summary,
        @Nullable VmProvider provider,
        Releases releases,
        String caveat,
        Check check) {

    static final String RECENT = "the host is newer than v0.11.0";
    static final String AMD64 = "the host is amd64";

    /** The consequence of breaking a rule. */
    public enum Effect {
        /** The request crashes the daemon, stops its worker, or leaves a microVM that cannot be deleted. */
        HARMS_HOST,
        /** Create answers with an error. */
        REFUSED,
        /** Create succeeds; the microVM stays pending for about 18 minutes and then fails. */
        FAILS,
        /** The hypervisor exits at once, and the host still reports the microVM as created. */
        EXITS,
        /** The guest boots, but does not work as meant. */
        BROKEN_GUEST,
        /** The guest may well work: it depends on what is in it, or on the hypervisor's release. */
        AT_RISK
    }

    /** The releases of flintlock, of which v0.11.0 is the last old one. */
    public enum Releases {
        ALL,
        OLD,
        RECENT
    }

    /** Looks for violations of one rule. */
    interface Check {
        void run(MicrovmSpec spec, Breaches found);
    }

    /** Receives the violations that a check finds. */
    interface Breaches {
        /** Adds a violation with its own caveat, for a rule whose other violations have none. */
        void add(String field, String message, String daemonText, String caveat);

        default void add(String field, String message, String daemonText) {
            add(field, message, daemonText, "");
        }

        default void add(String field, String message) {
            add(field, message, "");
        }
    }

    static HostRule of(String id, Effect effect, String summary, Check check) {
        return new HostRule(id, effect, summary, null, Releases.ALL, "", check);
    }

    HostRule on(VmProvider only) {
        return new HostRule(id, effect, summary, only, releases, caveat, check);
    }

    HostRule onRecentHosts() {
        return new HostRule(id, effect, summary, provider, Releases.RECENT, caveat, check);
    }

    HostRule onOldHosts() {
        return new HostRule(id, effect, summary, provider, Releases.OLD, caveat, check);
    }

    HostRule provided(String condition) {
        return new HostRule(id, effect, summary, provider, releases, condition, check);
    }
}
