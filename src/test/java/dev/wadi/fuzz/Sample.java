package dev.wadi.fuzz;

import dev.wadi.event.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A valid event, spelled in any of the ways that JSON allows and without Wadi's own writer. */
public final class Sample {
    /** Where space may stand. It is a character that the strings hold only as an escape. */
    private static final String GAP = "\1";

    private final Dice dice;
    private final Map<String, Object> attributes = new LinkedHashMap<>();
    private final String member;
    private final String data;

    public Sample(Dice dice) {
        this.dice = dice;
        attributes.put("specversion", "1.0");
        attributes.put("id", dice.name());
        attributes.put("type", dice.name());
        attributes.put("source", dice.pick("/shop", "urn:a:B", "https://shop.example/a?b=%C3%A9#c", "a.b-c", "../é"));
        perhaps("subject", dice.name());
        perhaps("resourceid", dice.name());
        perhaps("time", dice.pick("2024-02-29T23:59:60Z", "2026-03-01T09:30:00.123456789012+05:30"));
        perhaps("dataschema", "https://shop.example/order.json");
        perhaps("text1", dice.name());
        perhaps("count", dice.pick(List.of(0, -1, Integer.MAX_VALUE, Integer.MIN_VALUE)));
        perhaps("flag", dice.oneIn(2));
        member = dice.oneIn(6) ? "data_base64" : "data";
        String value =
                member.equals("data") ? value(3) : '"' + Base64.getEncoder().encodeToString(dice.bytes(40)) + '"';
        data = dice.oneIn(8) ? null : spaced(value, dice.oneIn(3));
    }

    /** A valid call of a SignalR hub, without its separator. */
    public static String hubCall(Dice dice) {
        return dice.pick(
                        "{'type':1,'invocationId':'1','target':'Subscribe','arguments':[{'subscriptionId':'s','filter':"
                                + "{'types':['a'],'expression':'x = 1'},"
                                + "'condition':{'offset':300,'offsetPoint':7,'epoch':'e'}}]}",
                        "{'type':1,'target':'Replay','arguments':[{'subscriptionId':'s','filter':{'sources':'/s'},"
                                + "'from':1,'to':'now'}]}")
                .replace('\'', '"');
    }

    public Map<String, Object> attributes() {
        return attributes;
    }

    /** The data's member as it must be stored, or null if there is none. */
    public String storedData() {
        if (data == null) {
            return null;
        }
        boolean lines = data.contains("\n") || data.contains("\r");
        return '"' + member + "\":" + (lines ? data.replaceAll(GAP + "\\s*" + GAP, "") : data.replace(GAP, ""));
    }

    public String structured() {
        return json(name -> name);
    }

    public String shortForm() {
        return json(dice::anyCase);
    }

    /** The attributes in binary mode. Each character of a value stands for a byte. */
    public Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>();
        attributes.forEach((name, value) -> {
            String encoded = Text.percentEncode(value.toString());
            headers.put(dice.anyCase("ce-" + name), dice.oneIn(5) ? '"' + encoded.replace("n", "\\n") + '"' : encoded);
        });
        return headers;
    }

    /** Valid values for some of the other headers that a publish reads. */
    public Map<String, String> otherHeaders() {
        Map<String, String> headers = new TreeMap<>(Map.of(
                "Content-Type", dice.pick("application/json", "text/plain; charset=utf-8", "image/png"),
                "Content-Encoding", "identity",
                "Idempotency-Key", "\"k" + dice.below(1 << 30) + "\"",
                "Expected-Offset", "0",
                "traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01",
                "tracestate", "a=b,c=d",
                "ce-observedoffset", "7",
                "ce-istransient", dice.pick("TRUE", "false", "false"),
                "ce-customerid", "other"));
        headers.keySet().removeIf(name -> dice.oneIn(2));
        if (headers.containsKey("Expected-Offset")) {
            headers.remove("ce-istransient");
            headers.put("Expected-Scope", "subject");
        }
        return headers;
    }

    private String json(UnaryOperator<String> spelling) {
        List<String> members = new ArrayList<>();
        attributes.forEach((name, value) -> members.add(
                pair(spelling.apply(name), value instanceof String text ? string(text) : value.toString())));
        if (data != null) {
            members.add(pair(spelling.apply(member), data.replace(GAP, "")));
        }
        if (dice.oneIn(4)) {
            members.add(pair("unset", "null"));
        }
        Collections.shuffle(members, new Random(dice.below(1 << 30)));
        return space(true) + "{" + String.join(",", members) + "}" + space(true);
    }

    private String pair(String name, String value) {
        return space(true) + string(name) + space(true) + ":" + space(true) + value + space(true);
    }

    private void perhaps(String name, Object value) {
        if (dice.oneIn(2)) {
            attributes.put(name, value);
        }
    }

    private String value(int depth) {
        int[] keys = {0};
        return switch (dice.below(depth == 0 ? 3 : 7)) {
            case 0 -> dice.pick("true", "false", "null");
            case 1 -> dice.pick("0", "-0", "2.50", "1E+2", "1e400", "-0.0e-0", "9007199254740993", "7".repeat(1200));
            case 2 -> string(dice.text());
            case 3, 4 -> "[" + GAP + dice.some(3, "," + GAP, () -> value(depth - 1) + GAP) + "]";
            default ->
                "{" + GAP
                        + dice.some(
                                4, "," + GAP, () -> string(key(keys[0]++)) + GAP + ":" + GAP + value(depth - 1) + GAP)
                        + "}";
        };
    }

    /** Unique in its object, and often one that means something a level further up. */
    private String key(int index) {
        return dice.oneIn(3) ? List.of("data", "type", "customerid", "").get(index) : dice.text() + "/" + index;
    }

    /** Puts space, or none, between two marks at each gap. */
    private String spaced(String value, boolean lines) {
        return value.chars()
                .mapToObj(c -> c == GAP.charAt(0) ? GAP + space(lines) + GAP : String.valueOf((char) c))
                .collect(Collectors.joining());
    }

    private String space(boolean lines) {
        return dice.oneIn(4) ? dice.pick(" ", "\t ", lines ? "\r\n  " : " ", lines ? "\n" : "", lines ? "\r" : "") : "";
    }

    private String string(String text) {
        StringBuilder json = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            int brief = "\"\\/\n\t".indexOf(c);
            if (brief >= 0 && dice.oneIn(2)) {
                json.append('\\').append("\"\\/nt".charAt(brief));
            } else if (c < ' ' || c == '"' || c == '\\' || dice.oneIn(20)) {
                for (char unit : Character.toChars(c)) {
                    json.append("\\u")
                            .append(dice.anyCase(
                                    Integer.toHexString(0x10000 | unit).substring(1)));
                }
            } else {
                json.appendCodePoint(c);
            }
        });
        return json.append('"').toString();
    }
}
