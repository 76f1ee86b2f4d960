package dev.wadi.publish;

import dev.wadi.event.Json;
import dev.wadi.log.Receipt;

/** What a publisher is told. */
public record Answer(int status, String json) {
    static final class Builder {
        private final StringBuilder json = new StringBuilder(128);
        private final boolean batch;
        private int status;

        Builder(boolean batch) {
            this.batch = batch;
        }

        void stored(String id, Receipt receipt) {
            begin(id, receipt.duplicate() ? 200 : 201).append(",\"offset\":\"").append(receipt.offset());
            Json.escape(receipt.epoch(), json.append("\",\"epoch\":\""));
            json.append("\",\"duplicate\":").append(receipt.duplicate()).append('}');
        }

        void sent(String id) {
            begin(id, 202).append(",\"duplicate\":false}");
        }

        void dropped(String id) {
            begin(id, 202).append(",\"dropped\":true}");
        }

        Answer build() {
            return batch ? new Answer(200, "[" + json + "]") : new Answer(status, json.toString());
        }

        private StringBuilder begin(String id, int outcome) {
            status = outcome;
            json.append(json.length() == 0 ? "{\"id\":\"" : ",{\"id\":\"");
            Json.escape(id, json);
            return json.append('"');
        }
    }
}
