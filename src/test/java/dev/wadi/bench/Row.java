package dev.wadi.bench;

import java.util.List;

/**
 * Something to measure, by name.
 *
 * @param summary for the help text
 */
record Row(String name, String group, Varies varies, String summary, Work work) {
    /** A row runs once for each value of what it varies by. */
    enum Varies {
        NEVER,
        BY_TENANTS,
        BY_SIZE,
        BY_BOTH;

        boolean bySize() {
            return this == BY_SIZE || this == BY_BOTH;
        }

        boolean byTenants() {
            return this == BY_TENANTS || this == BY_BOTH;
        }
    }

    /** Whatever it throws voids the row. */
    interface Work {
        List<Result> run(Rig rig, Setup setup) throws Exception;
    }

    interface Single {
        Result run(Rig rig, Setup setup) throws Exception;
    }

    static Row of(String name, String group, String summary, Single work) {
        return new Row(name, group, Varies.BY_BOTH, summary, (rig, setup) -> List.of(work.run(rig, setup)));
    }

    boolean runsAt(Setup setup, Setup first) {
        return (varies.bySize() || setup.size() == first.size())
                && (varies.byTenants() || setup.tenants() == first.tenants());
    }

    Row varying(Varies other) {
        return new Row(name, group, other, summary, work);
    }
}
