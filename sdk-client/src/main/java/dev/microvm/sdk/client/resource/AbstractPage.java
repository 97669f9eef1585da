package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * One page of a list.
 *
 * @param <T> the class of the objects
 */
@ValueStyle
@Value.Immutable
abstract class AbstractPage<T extends Resource> {
    /** Returns the objects. With a selector, a page may have none and still not be the last. */
    public abstract List<T> items();

    /** Returns the token that requests the next page. It is empty on the last page. */
    public abstract Optional<String> continueToken();
}
