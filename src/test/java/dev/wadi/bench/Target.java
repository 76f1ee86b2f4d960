package dev.wadi.bench;

/** A bound on Wadi's figure divided by its peer's. */
record Target(double ratio, boolean isFloor) {
    static final Target NONE = new Target(Double.NaN, true);

    static Target atLeast(double ratio) {
        return new Target(ratio, true);
    }

    static Target atMost(double ratio) {
        return new Target(ratio, false);
    }

    boolean exists() {
        return !Double.isNaN(ratio);
    }

    boolean isMetBy(double measured) {
        return isFloor ? measured >= ratio : measured <= ratio;
    }
}
