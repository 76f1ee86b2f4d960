/** How tenants share a node, and the limits that an operator can set for each. */
@NullMarked
package dev.wadi.quota;

import org.jspecify.annotations.NullMarked;
