/** SignalR hubs: the JSON hub protocol over WebSockets and long polling. */
@NullMarked
package dev.wadi.web.signalr;

import org.jspecify.annotations.NullMarked;
