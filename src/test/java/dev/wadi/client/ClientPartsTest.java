package dev.wadi.client;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientPartsTest {
    @Test
    void aBadSettingIsNamedAndItsValueIsNot() {
        assertThatThrownBy(() -> ClientConfig.of(Map.of("eventing.transprot", "nats")))
                .hasMessageContaining("eventing.transprot is not a setting");
        assertThatThrownBy(() -> ClientConfig.of(Map.of("eventing.nats.url", "http://ann:secret@127.0.0.1")))
                .hasMessageContaining("eventing.nats.url")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> PubSubClient.connect(ClientConfig.of(Map.of())))
                .hasMessageContaining("eventing.gateway.url");
    }

    @Test
    void aReaderNeverSeesHalfAPosition(@TempDir Path folder) {
        OffsetStore store = new FileOffsetStore(folder);
        store.save("s", new OffsetStore.Position("e0", 0));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() ->
                IntStream.rangeClosed(1, 100).forEach(i -> store.save("s", new OffsetStore.Position("e" + i, i))));

        while (!writer.isDone()) {
            OffsetStore.Position position = store.load("s");
            assertThat(position.epoch()).isEqualTo("e" + position.offset());
        }

        assertThat(store.load("s").offset()).isEqualTo(100);
        assertThat(folder.toFile().list()).containsExactly("s.offset");
    }

    @Test
    void aDamagedPositionIsAnErrorAndNotAFreshStart(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("s.offset"), "");

        assertThatThrownBy(() -> new FileOffsetStore(folder).load("s")).hasMessageContaining("s.offset");
    }

    @Test
    void aFullWindowHoldsTheCallerUntilThereIsAnAnswer() throws InterruptedException {
        Window window = new Window();
        CompletableFuture<String> unanswered = new CompletableFuture<>();
        CompletableFuture<String> first = window.send(Window.BYTES, () -> unanswered);
        CompletableFuture<String> sent = new CompletableFuture<>();
        Thread caller =
                new Thread(() -> window.send(1, () -> CompletableFuture.completedFuture(sent.complete("second")))
                        .join());
        caller.start();

        eventually().until(() -> caller.getState() == Thread.State.TIMED_WAITING);
        assertThat(sent).isNotDone();
        unanswered.complete("first");
        caller.join();

        assertThat(List.of(first, sent)).allMatch(CompletableFuture::isDone);
    }

    @Test
    void aCallbackThatWouldWaitForItsOwnThreadIsRefused() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        CompletableFuture<String> callback =
                new Window().send(1, () -> answer).thenApply(done -> Window.await(CompletableFuture<String>::new));

        answer.complete("done");

        assertThatThrownBy(callback::join).hasMessageContaining("publishAsync");
    }

    @Test
    void aTimeThatTheSdkCannotHoldIsRounded() {
        Event event = new EventBuilder("t", "/s")
                .attribute("time", "2016-12-31T23:59:60.1234567891Z")
                .build();

        assertThat(SdkEvents.toCloudEvent(event).getTime()).isEqualTo("2016-12-31T23:59:59.123456789Z");
    }
}
