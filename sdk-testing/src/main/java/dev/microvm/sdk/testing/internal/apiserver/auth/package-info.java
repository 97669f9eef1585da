/** Who makes a request, and whether RBAC lets them. */
@NullMarked
package dev.microvm.sdk.testing.internal.apiserver.auth;

import org.jspecify.annotations.NullMarked;
