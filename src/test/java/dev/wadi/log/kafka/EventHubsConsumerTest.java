package dev.wadi.log.kafka;

class EventHubsConsumerTest extends KafkaConsumerTest {
    @Override
    Flavour flavour() {
        return Flavour.EVENT_HUBS;
    }

    @Override
    protected int largestEvent() {
        return 983_616;
    }
}
