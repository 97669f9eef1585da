package dev.microvm.sdk.flintlock;

/** The superclass that {@link CommandResult} was released with. Removing it would break binary compatibility. */
abstract class AbstractCommandResult {}
