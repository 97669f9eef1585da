package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A handle on the objects of one kind, optionally narrowed by namespace and selectors. A handle is immutable and may be
 * shared between threads. Methods that narrow it return a new handle and do no I/O. Methods that call the server (the
 * verbs) block.
 *
 * <p>A handle uses the client's namespace by default, but an object that names another namespace is written there.
 * After {@link #inNamespace}, writing such an object throws {@link IllegalArgumentException}.
 *
 * <p>Every write asks for strict field validation, so a field that the server would drop is an
 * {@link InvalidException}. Any verb may throw {@link UnauthenticatedException}, {@link ForbiddenException} or, once
 * the retries are used up, {@link UnavailableException}. A write that was sent and not answered throws
 * {@link OutcomeUnknownException}, and is sent again only if it is an apply or a delete by UID.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 *
 * @param <T> the class of the objects
 */
public interface Resources<T extends Resource> {
    /** Returns the kind that this handle serves. */
    ResourceType<T> type();

    /** Returns a handle on one namespace. Cluster-scoped kinds ignore it. */
    Resources<T> inNamespace(String namespace);

    /**
     * Returns a handle that lists and watches every namespace. For a namespaced kind, its methods that take an object's
     * name throw {@link IllegalArgumentException}.
     */
    Resources<T> inAllNamespaces();

    /**
     * Returns a handle that lists, watches and waits for only the objects with this label.
     *
     * @throws IllegalArgumentException if no label can have this key or value
     */
    Resources<T> withLabel(String key, String value);

    /** Narrows like {@link #withLabel}, by a selector such as {@code tier in (edge,core),!canary}. */
    Resources<T> withLabelSelector(String selector);

    /** Narrows like {@link #withLabel}, by a selector such as {@code metadata.name=worker-0}. */
    Resources<T> withFieldSelector(String selector);

    /**
     * Returns a handle that sends the server's warnings to this listener instead of the client's. The listener is
     * called before the verb returns.
     */
    Resources<T> withWarningListener(Consumer<String> listener);

    /**
     * Reads one object.
     *
     * @throws NotFoundException if no object has this name
     */
    T get(String name);

    /**
     * Reads one object. The result is empty if no object has this name.
     *
     * @throws NotFoundException if the server lacks the kind, or this version of it
     */
    Optional<T> find(String name);

    /**
     * Reads all objects as they were at one moment, a page at a time.
     *
     * @throws NotFoundException if the server lacks the kind
     */
    List<T> list();

    /** Reads the first page of at most {@code limit} objects. */
    Page<T> listPage(int limit);

    /**
     * Reads the page that follows another.
     *
     * @param continueToken from {@link Page#continueToken()}
     * @throws MicrovmException with {@link Reason#EXPIRED} if the token is too old, so that the list must begin again
     */
    Page<T> listPage(int limit, String continueToken);

    /**
     * Creates an object and returns it as the server stored it.
     *
     * @throws AlreadyExistsException if the name is taken
     */
    T create(T object);

    /** Like {@link #create(Resource)}, but with options. */
    T create(T object, WriteOptions options);

    /**
     * Replaces an object, apart from its status.
     *
     * @throws ConflictException if it has changed since this copy was read
     */
    T update(T object);

    /** Like {@link #update(Resource)}, but with options. */
    T update(T object, WriteOptions options);

    /**
     * Reads the named object, changes it and writes it back. Nothing is written if nothing changed.
     *
     * <p>If another writer gets there first, {@code change} runs again on the newer object, so that function should
     * have no side effects.
     *
     * @throws NotFoundException if no object has this name
     * @throws ConflictException if other writers won every attempt for as long as the client's request timeout
     * @throws IllegalArgumentException if the change renames or moves the object
     */
    T edit(String name, UnaryOperator<T> change);

    /** Like {@link #edit(String, UnaryOperator)}, but with options. */
    T edit(String name, UnaryOperator<T> change, WriteOptions options);

    /**
     * Changes part of an object without reading it first.
     *
     * @throws NotFoundException if no object has this name
     */
    T patch(String name, Patch patch);

    /** Like {@link #patch(String, Patch)}, but with options. */
    T patch(String name, Patch patch, WriteOptions options);

    /**
     * Creates or changes an object by server-side apply. The field manager takes ownership of the given fields, and
     * fields that it applied before and now leaves out are removed. Null fields count as left out.
     *
     * @throws ConflictException if another manager owns a field with another value: see {@link WriteOptions#force()}
     */
    T apply(T object);

    /** Like {@link #apply(Resource)}, but with options. */
    T apply(T object, WriteOptions options);

    /** Returns a handle whose update, edit, patch and apply write the status, and only the status. */
    Resources<T> status();

    /** Reads the replica counts of a kind that has a scale subresource. */
    Scale getScale(String name);

    /** Sets the desired number of replicas, through the scale subresource. */
    Scale scale(String name, int replicas);

    /** Like {@link #scale(String, int)}, but with options. */
    Scale scale(String name, int replicas, WriteOptions options);

    /**
     * Asks for an object to be deleted. An object with finalizers remains until they are removed: see
     * {@link #awaitDeleted}.
     *
     * @return whether there was such an object
     * @throws NotFoundException if the server lacks the kind, or this version of it
     */
    boolean delete(String name);

    /**
     * Like {@link #delete(String)}, but with options.
     *
     * @throws ConflictException if the object does not have the UID or resource version that the options require
     */
    boolean delete(String name, DeleteOptions options);

    /**
     * Calls a listener with an added event for every existing object. It then reports every change to the listener
     * until the watch is closed.
     *
     * <p>Returns once the existing objects are delivered. See {@link Watch} for threading and error handling.
     */
    Watch watch(Consumer<? super WatchEvent<T>> listener);

    /** Loads every object and returns an in-memory copy that stays current until it is closed. */
    Cache<T> cache();

    /**
     * Waits until the named object exists and meets a condition, and returns it in that state.
     *
     * <p>The condition is never tested on a state older than this call, but a short-lived state may be missed. Waits on
     * the same kind and scope share one watch. The wait continues through outages.
     *
     * @throws WaitTimeoutException if time runs out
     * @throws WaitFailedException if the condition can no longer be met, or the object is deleted meanwhile
     * @throws MicrovmException with {@link Reason#INTERRUPTED} if the thread is interrupted
     */
    T await(String name, WaitCondition<? super T> condition, Duration timeout);

    /**
     * Waits until the object that has this name now is gone, even if another takes the name.
     *
     * @throws WaitTimeoutException if time runs out. The message names the remaining finalizers
     */
    void awaitDeleted(String name, Duration timeout);
}
