package dev.wadi.settings;

import java.util.HashMap;
import java.util.Map;

/** A limit for every tenant, and other limits for some: {@code 100,acme=5000,globex=none}. */
public record PerTenant(long usual, Map<String, Long> exceptions) {
    public static final long NONE = Long.MAX_VALUE;
    public static final PerTenant UNLIMITED = new PerTenant(NONE, Map.of());

    static PerTenant parse(String text) {
        Map<String, Long> limits = new HashMap<>();
        for (String item : Values.list(Values::text).apply(text)) {
            int sign = item.lastIndexOf('=');
            String limit = item.substring(sign + 1).strip();
            Values.require(
                    sign != 0 && limit.matches("(?i)none|[1-9]\\d{0,8}"),
                    "a number above 0 or none, and TENANT=NUMBER for each exception, separated by commas");
            Long earlier = limits.put(
                    item.substring(0, Math.max(0, sign)).strip(),
                    limit.equalsIgnoreCase("none") ? NONE : Long.parseLong(limit));
            Values.require(earlier == null, "one number for all tenants, and one at most for each by name");
        }
        Long usual = limits.remove("");
        return new PerTenant(usual == null ? NONE : usual, Map.copyOf(limits));
    }

    public long of(String tenant) {
        Long own = exceptions.get(tenant);
        return own == null ? usual : own;
    }
}
