/** The event, its JSON, filters and rejections. Free of any framework. */
@NullMarked
package dev.wadi.event;

import org.jspecify.annotations.NullMarked;
