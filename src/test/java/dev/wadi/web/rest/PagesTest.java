package dev.wadi.web.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.nats.client.PurgeOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("jetstream")
class PagesTest {
    /** With next to no tail, pages come from the log. */
    private static final Node NODE = new Node("wadi.tail.size", "1KiB");

    private final Api api = NODE.newTenant();

    @AfterAll
    static void stop() {
        NODE.close();
    }

    private List<List<Long>> follow(String query) {
        List<List<Long>> pages = new ArrayList<>();
        String path = Api.EVENTS + "?" + query;
        while (path != null) {
            Api.Reply page = api.get(path).expect(200);
            assertThat(page.header("Content-Type")).isEqualTo("application/cloudevents-batch+json");
            pages.add(Api.offsets(page.json()));
            path = page.header("Link") == null ? null : page.header("Link").replaceFirst("<(.*)>; rel=\"next\"", "$1");
        }
        return pages;
    }

    @Test
    void linksLeadThroughAllOfHistoryAndEnd() {
        List<Long> stored = api.storeMany(25, 1);
        assertThat(follow("limit=10"))
                .containsExactly(stored.subList(0, 10), stored.subList(10, 20), stored.subList(20, 25));
        assertThat(follow("limit=25")).containsExactly(stored);
        assertThat(follow("limit=2&from=" + stored.get(3) + "&to=" + stored.get(5)))
                .containsExactly(stored.subList(3, 5), stored.subList(5, 6));
        assertThat(follow("from=END")).containsExactly(List.of());
    }

    @Test
    void laterPagesHoldWhatWasPublishedMeanwhileAndTellWhatExpired() throws Exception {
        List<Long> stored = new ArrayList<>(api.storeMany(30, 200));
        String resume = api.get(Api.EVENTS + "?limit=5").header("Wadi-Resume");
        stored.addAll(api.storeMany(3, 200));
        assertThat(follow("limit=7&" + resume).stream().flatMap(List::stream)).isEqualTo(stored.subList(5, 33));

        NatsServer.shared()
                .api()
                .purgeStream(NODE.stream(), PurgeOptions.builder().keep(20).build());
        var page = api.get(Api.EVENTS + "?limit=2&" + resume).json();
        assertThat(page.at("/0/type").asText()).isEqualTo("wadi.gap");
        assertThat(page.at("/0/data/from").asLong()).isEqualTo(stored.get(5));
        assertThat(page.at("/1/offset").asLong()).isEqualTo(stored.get(13));
    }

    @Test
    void linksKeepTheFilterAndDropTheToken() {
        List<Long> wanted = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            wanted.add(api.store("t", "a&b; ü"));
            api.store("t", "a");
        }
        String query = "limit=1&resource=" + Text.percentEncode("a&b; ü");
        assertThat(follow(query).stream().flatMap(List::stream)).isEqualTo(wanted);
        Api.Reply page =
                NODE.withToken(null).get(Api.EVENTS + "?" + query + "&access_token=" + Text.percentEncode(api.token()));
        assertThat(page.header("Link")).doesNotContain("access_token", "sig");
    }

    @Test
    void largeEventsMakeShorterPages() {
        List<Long> stored = api.storeMany(7, 900_000);
        List<List<Long>> pages = follow("limit=1000");
        assertThat(pages).hasSizeGreaterThan(1);
        assertThat(pages.stream().flatMap(List::stream)).isEqualTo(stored);
    }

    @Test
    void aFullPageThatEndsHistoryHasNoLink() {
        List<Long> stored = api.storeMany(3, 950_000);
        NODE.newTenant().storeMany(5, 2000);
        assertThat(follow("limit=1000"))
                .containsExactly(stored.subList(0, 1), stored.subList(1, 2), stored.subList(2, 3));
    }

    @Test
    void theLastPageSaysWhereToPollFrom() {
        api.store("t", "r");
        long others = NODE.newTenant().store("t", "r");
        String resume = api.get(Api.EVENTS).header("Wadi-Resume");
        assertThat(resume).startsWith("after=" + others + "&epoch=");
        long next = api.store("t", "r");
        assertThat(Api.offsets(api.history(resume))).containsExactly(next);
    }

    @Test
    void gapsAndResetsStandInThePage() throws Exception {
        List<Long> stored = api.storeMany(5, 1);
        NatsServer.shared()
                .api()
                .purgeStream(NODE.stream(), PurgeOptions.builder().keep(1).build());
        assertThat(api.history("after=" + stored.get(0)))
                .extracting(e -> e.get("type").asText())
                .containsExactly("wadi.gap", "many");
        assertThat(api.history("after=1&epoch=old"))
                .extracting(e -> e.get("type").asText())
                .containsExactly("wadi.reset", "wadi.gap", "many");
    }

    @ParameterizedTest
    @CsvSource({
        "limit=0,limit",
        "limit=1001,limit",
        "from=-1,from",
        "after=x,after",
        "to=later,to",
        "from=9&to=3,to",
        "from=1&from=2,from",
        "types=a,query",
        "type=,type",
        "filter=a%20%3D,filter"
    })
    void aBadQueryIsA400ThatNamesTheField(String query, String field) {
        assertThat(api.get(Api.EVENTS + "?" + query).expect(400).text("field")).isEqualTo(field);
    }

    @Test
    void aFilterPastItsLimitIsRefused() {
        assertThat(api.get(Api.EVENTS + "?filter=" + "a".repeat(4097))
                        .expect(400)
                        .text("detail"))
                .contains("4096");
    }
}
