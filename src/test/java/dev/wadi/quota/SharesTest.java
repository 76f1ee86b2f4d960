package dev.wadi.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wadi.event.Rejection;
import dev.wadi.settings.Key;
import dev.wadi.settings.PerTenant;
import dev.wadi.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharesTest {
    private final Shares shares = new Shares(1000, 500);

    private long takeAll(String tenant) {
        while (shares.tryTake(tenant, 1)) {}
        return shares.held(tenant);
    }

    private static Settings settings(Map<String, String> written) {
        return new Settings(Path.of(""), written);
    }

    @Test
    void theFirstTenantGetsTheOpenPartAndEachLaterOneHalfOfWhatIsLeft() {
        assertThat(List.of(takeAll("a"), takeAll("b"), takeAll("c"))).containsExactly(1000L, 250L, 125L);
    }

    @Test
    void tenantsThatAllWantMoreEndUpWithEqualParts() {
        List<String> tenants = List.of("a", "b", "c");
        tenants.forEach(this::takeAll);
        for (int round = 0; round < 2000; round++) {
            for (String tenant : tenants) {
                shares.add(tenant, -1);
                takeAll(tenant);
            }
        }
        assertThat(tenants).allSatisfy(tenant -> assertThat(shares.held(tenant)).isBetween(370L, 380L));
        assertThat(shares.hasRoom("newcomer", 150)).isTrue();
    }

    @Test
    void nothingIsKeptAboutATenantThatHoldsNothing() {
        shares.add("a", -takeAll("a"));
        assertThat(shares.tryTake("b", 5000)).isFalse();
        assertThat(shares.tenants()).isZero();
        assertThat(shares.used()).isZero();
    }

    @Test
    void aRateLetsOneLargeBatchPassAndSaysHowLongItTakesToPayFor() {
        long[] now = {0};
        Rate rate = new Rate(new Refusals(Key.PUBLISH_RATE, ""), new PerTenant(100, Map.of()), () -> now[0]);
        for (int i = 0; i < 99; i++) {
            rate.take("a", 1);
        }
        rate.take("a", 450);
        rate.take("b", 1);
        assertThat(catchThrowableOfType(Rejection.class, () -> rate.take("a", 1))
                        .details())
                .containsEntry(Rejection.RETRY_AFTER, "5");
        now[0] += Duration.ofSeconds(4).toNanos();
        assertThatThrownBy(() -> rate.requireRoom("a")).isInstanceOf(Rejection.class);
        now[0] += Duration.ofSeconds(1).toNanos();
        rate.take("a", 1);
        now[0] += Duration.ofSeconds(3).toNanos();
        assertThat(rate.tenants()).isZero();
    }

    @Test
    void byDefaultOneTenantCanHave15000SubscribersOnASmallHeap() {
        Quotas quotas = new Quotas(settings(Map.of()), 228 << 20, 19_300);
        assertThat(quotas.sockets.shares().hasRoom("t", 15_000)).isTrue();
        assertThat(quotas.subscriptionMemory.shares().hasRoom("t", 15_000 * 1500))
                .isTrue();
    }

    @Test
    void aQuotaHasExceptions() {
        PerTenant limits =
                settings(Map.of("wadi.quotas.replays", "a=b = 7, 5, c=None")).get(Key.REPLAYS);
        assertThat(List.of(limits.of("a=b"), limits.of("other"), limits.of("c")))
                .containsExactly(7L, 5L, PerTenant.NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "1,2", "a=1,a=2", "=1", "a=", "100/s"})
    void aBadQuotaNamesItsKey(String value) {
        assertThatThrownBy(() -> settings(Map.of("wadi.quotas.replays", value)))
                .hasMessageContaining("wadi.quotas.replays");
    }
}
