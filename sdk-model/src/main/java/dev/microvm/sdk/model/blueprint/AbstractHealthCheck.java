package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import org.immutables.value.Value;

/** Makes Cluster API replace machines whose Nodes fail. {@link HealthCheck#empty()} has the defaults. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractHealthCheck {

    /** Returns how long a new machine may be without a Node. The default is 20 minutes, and zero means no limit. */
    @Value.Default
    public Duration nodeStartupTimeout() {
        return Duration.ofMinutes(20);
    }

    /**
     * Returns how long a Node may have a Ready condition of {@code False} or {@code Unknown}. The default is 5 minutes.
     */
    @Value.Default
    public Duration unhealthyTimeout() {
        return Duration.ofMinutes(5);
    }

    /** Returns the percentage of unhealthy machines above which no machine is replaced. The default is 100. */
    @Value.Default
    public int maxUnhealthyPercent() {
        return 100;
    }
}
