package dev.wadi.overload;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** Prints each line as soon as it is known. */
final class Table {
    private static final String LINE = "%-12s %-58s %-34s %-16s %s%n";

    private String scenario = "";
    private boolean passed = true;

    Table() {
        System.out.printf(LINE, "Scenario", "What", "Measured", "Needed", "");
    }

    @FormatMethod
    static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    void begin(String name) {
        scenario = name;
        System.out.println();
    }

    void note(String what, String measured) {
        System.out.printf(LINE, scenario, what, measured, "", "");
    }

    void check(String what, String measured, String needed, boolean met) {
        passed &= met;
        System.out.printf(LINE, scenario, what, measured, needed, met ? "ok" : "FAILED");
    }

    void atMost(String what, double value, double limit, String unit) {
        check(what, text("%,.0f %s", value, unit), text("<= %,.0f", limit), value <= limit);
    }

    void atLeast(String what, double value, double limit, String unit) {
        check(what, text("%,.0f %s", value, unit), text(">= %,.0f", limit), value >= limit);
    }

    boolean passed() {
        return passed;
    }
}
