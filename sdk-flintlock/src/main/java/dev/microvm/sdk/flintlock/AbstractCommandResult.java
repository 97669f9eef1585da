package dev.microvm.sdk.flintlock;

/** The superclass with which {@link CommandResult} was released. Taking it away would count as a break of the binary API. */
abstract class AbstractCommandResult {}
