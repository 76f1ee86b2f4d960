package dev.wadi.bench;

import dev.wadi.bench.Result.By;
import dev.wadi.testing.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Publishing over HTTP. */
final class PublishRows {
    private static final int BATCH = 100;
    private static final long STEADY_BYTES_PER_SECOND = 40 << 20;

    private enum Form {
        STRUCTURED(Requests.STRUCTURED, Setup::structured),
        BINARY("""
                Content-Type: application/json\r
                ce-specversion: 1.0\r
                ce-id: %i\r
                ce-source: /field\r
                ce-type: reading\r
                ce-resourceid: r%g\r
                """, Setup::data),
        SHORT("Content-Type: application/json\r\n", Setup::shortForm);

        private final String headers;

        @SuppressWarnings("ImmutableEnumChecker") // Each is a method reference.
        private final Function<Setup, String> body;

        Form(String headers, Function<Setup, String> body) {
            this.headers = headers;
            this.body = body;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private PublishRows() {}

    static List<Row> targets() {
        List<Row> rows = new ArrayList<>();
        for (String token : List.of("SAS", "JWT")) {
            for (Form form : Form.values()) {
                String what = "Single publishes, " + form.word() + " form, " + token;
                rows.add(Row.of(
                        form.word() + (token.equals("JWT") ? "-jwt" : ""),
                        "publish",
                        what,
                        (rig, setup) -> By.EVENTS.compare(
                                what + steadyNote(steadyRate(setup)),
                                wadi(rig, setup, form, token),
                                StockCamel.NAME,
                                stock(rig, setup),
                                Target.atLeast(2))));
            }
        }
        rows.add(Row.of(
                "publish-nchan", "publish", "Single publishes beside Nchan, for the record", PublishRows::nchan));
        rows.add(Row.of(
                "publish-bare", "publish", "Single publishes beside a gateway that does no work", PublishRows::bare));
        rows.add(Row.of("batch", "publish", "Batches of 100, stored and read", PublishRows::batches));
        return rows;
    }

    static Row conditional() {
        return Row.of("conditional", "features", "Publishes with Expected-Offset", (rig, setup) -> {
            String body = setup.structured().replace("r%g", "r%i");
            Function<String, Requests> with = header ->
                    Requests.toWadi(setup, setup.resources(), Node::token, Requests.STRUCTURED + header, body);
            return By.EVENTS.compare(
                    "Single publishes with Expected-Offset, each to a new resource" + steadyNote(steadyRate(setup)),
                    singles(rig, rig.wadi(), with.apply("Expected-Offset: 0\r\n")),
                    "Wadi without it",
                    singles(rig, rig.wadi(), with.apply("")),
                    Target.NONE);
        });
    }

    static String steadyNote(int rate) {
        return "; latency at %,d/s".formatted(rate);
    }

    private static Figures wadi(Rig rig, Setup setup, Form form, String token) throws Exception {
        UnaryOperator<String> tokens = token.equals("JWT") ? rig.provider()::token : Node::token;
        return rig.once(
                form + token,
                setup,
                () -> singles(
                        rig,
                        rig.wadi(),
                        Requests.toWadi(setup, setup.resources(), tokens, form.headers, form.body.apply(setup))));
    }

    /** It knows one form and no tenants. */
    private static Figures stock(Rig rig, Setup setup) throws Exception {
        Setup alone = new Setup(setup.size(), 1);
        return rig.once(
                StockCamel.NAME,
                alone,
                () -> singles(rig, rig.stock(), Requests.toPeer(alone, alone.resources(), StockCamel.PATH)));
    }

    private static Result nchan(Rig rig, Setup setup) throws Exception {
        Figures wadi = wadi(rig, setup, Form.STRUCTURED, "SAS");
        try (Nchan nchan = new Nchan(setup, setup.resources())) {
            return By.EVENTS.compare(
                    "Single publishes, which Nchan keeps in memory" + steadyNote(steadyRate(setup)),
                    wadi,
                    Nchan.NAME,
                    singles(rig, nchan.server(), Requests.toPeer(setup, setup.resources(), Nchan.PUBLISH)),
                    Target.NONE);
        }
    }

    private static Result bare(Rig rig, Setup setup) throws Exception {
        Figures wadi = wadi(rig, setup, Form.STRUCTURED, "SAS");
        try (BareGateway bare = new BareGateway(rig, setup)) {
            Requests requests =
                    Requests.toWadi(setup, setup.resources(), Node::token, Requests.STRUCTURED, setup.structured());
            return By.EVENTS.compare(
                    "Single publishes, which the peer stores and reads back unseen" + steadyNote(steadyRate(setup)),
                    wadi,
                    BareGateway.NAME,
                    singles(rig, bare.server(), requests),
                    Target.NONE);
        }
    }

    private static int steadyRate(Setup setup) {
        return setup.atMost(5000, STEADY_BYTES_PER_SECOND);
    }

    private static Figures singles(Rig rig, Server server, Requests requests) throws Exception {
        try (Load load = new Load(server, requests)) {
            return rig.rounds().measure(load, 0, steadyRate(requests.setup()));
        }
    }

    private static Result batches(Rig rig, Setup setup) throws Exception {
        int rate = setup.atMost(20_000, STEADY_BYTES_PER_SECOND);
        int window = setup.atMost(20_000, 32 << 20);
        Figures wadi;
        try (Load load = new Load(rig.wadi(), Requests.batches(setup, BATCH))) {
            load.subscribeEachTenant();
            wadi = rig.rounds().measure(load, window, rate);
        }
        try (BareRelay bare = new BareRelay(rig, setup, BATCH)) {
            return By.EVENTS.compare(
                    "Batches of 100, read by a WebSocket for each tenant" + steadyNote(rate),
                    wadi,
                    BareRelay.NAME,
                    rig.rounds().measure(bare.server(), bare::round, window, rate),
                    Target.atLeast(0.7));
        }
    }
}
