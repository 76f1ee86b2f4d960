package dev.wadi.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/**
 * A result with the row and the setup that gave it.
 *
 * @param name the row's, with a number if the row has several results
 * @param result null if the row is void
 * @param fault why it is void
 */
record Line(String name, Row row, Setup setup, Result result, String fault) {
    boolean isVoid() {
        return result == null;
    }

    boolean fails() {
        return isVoid() || (result.target().exists() && !result.target().isMetBy(result.ratio()));
    }

    String size() {
        return row.varies().bySize() ? setup.sizeText() : "";
    }

    String tenants() {
        return row.varies().byTenants() ? Integer.toString(setup.tenants()) : "";
    }

    String verdict() {
        return isVoid() ? "VOID" : fails() ? "MISSED" : result.target().exists() ? "met" : "";
    }

    String ratio() {
        return Double.isNaN(result.ratio()) ? "" : number(result.ratio()) + "x";
    }

    String target() {
        Target target = result.target();
        return target.exists() ? (target.isFloor() ? "≥ " : "≤ ") + number(target.ratio()) + "x" : "";
    }

    /** To three digits; empty if it was not measured. */
    static String number(double value) {
        if (!Double.isFinite(value)) {
            return "";
        }
        return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
