package dev.wadi.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * Each ratio that has a target, as a bar from 1x on a scale of doublings. Where less is better the ratio is turned over,
 * so that a bar to the right always favours Wadi. It has no background, and its colours read on white and on black.
 */
final class Chart {
    private static final int WIDTH = 900;
    private static final int LEFT = 410;
    private static final int RIGHT = 770;
    private static final int TOP = 52;
    private static final int STEP = 22;
    private static final String INK = "#767d86";
    private static final String MET = "#2b8cbe";
    private static final String MISSED = "#e0701a";

    private final StringBuilder svg = new StringBuilder();
    private final List<Line> lines;
    private final int least;
    private final int most;

    private Chart(List<Line> lines) {
        this.lines = lines;
        var doublings = lines.stream()
                .flatMapToDouble(
                        line -> DoubleStream.of(lead(line, line.result().ratio()), target(line)))
                .map(Chart::doublings)
                .summaryStatistics();
        least = (int) Math.floor(Math.max(-6, Math.min(-1, doublings.getMin())));
        most = (int) Math.ceil(Math.min(6, Math.max(1, doublings.getMax())));
    }

    static String svg(List<Line> lines) {
        return new Chart(lines.stream()
                        .filter(line -> !line.isVoid() && line.result().target().exists())
                        .toList())
                .draw();
    }

    private String draw() {
        int bottom = TOP + lines.size() * STEP;
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d %2$d' width='%1$d' height='%2$d' role='img'"
                        + " font-family='system-ui, sans-serif' font-size='13' fill='%3$s'>",
                WIDTH, bottom + 10, INK);
        add("<title>How many times better Wadi does than its peer, and the target for each path</title>");
        add("<text y='16' font-weight='600'>How many times better than the peer</text>");
        add(
                "<rect x='%d' y='6' width='12' height='12' fill='%s'/><text x='%d' y='16'>met</text>",
                LEFT, MET, LEFT + 18);
        add(
                "<rect x='%d' y='6' width='12' height='12' fill='%s'/><text x='%d' y='16'>missed</text>",
                LEFT + 64, MISSED, LEFT + 82);
        marker(LEFT + 156, 12);
        add("<text x='%d' y='16'>target</text>", LEFT + 168);
        for (int doubling = least; doubling <= most; doubling++) {
            double ratio = Math.pow(2, doubling);
            add(
                    "<path d='M%.1f %dV%d' stroke='%s' opacity='%s'/>",
                    x(ratio), TOP - 4, bottom, INK, doubling == 0 ? "1" : ".25");
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
                    x(ratio), TOP - 10, doubling < 0 ? "1/" + (1 << -doubling) : (1 << doubling) + "x");
        }
        for (int i = 0; i < lines.size(); i++) {
            bar(lines.get(i), TOP + i * STEP + STEP / 2);
        }
        add("</svg>");
        return svg.toString();
    }

    private void bar(Line line, int y) {
        double lead = lead(line, line.result().ratio());
        String colour = line.fails() ? MISSED : MET;
        String tenants = line.tenants().matches("1?") ? "" : line.tenants() + " tenants";
        add("<text y='%d' font-weight='600'>%s</text>", y + 4, line.name());
        add(
                "<text x='122' y='%d'>%s</text>",
                y + 4, line.size() + (line.size().isEmpty() || tenants.isEmpty() ? "" : ", ") + tenants);
        add("<text x='264' y='%d'>%s</text>", y + 4, line.result().peer().name());
        add("<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='14'/>", x(1), y, x(lead), colour);
        marker(x(target(line)), y);
        add(
                "<text x='%d' y='%d' fill='%s' font-weight='600'>%sx%s</text>",
                RIGHT + 16, y + 4, colour, Line.number(lead), line.fails() ? " missed" : "");
    }

    private void marker(double x, int y) {
        add("<path d='M%.1f %dl6 7l-6 7l-6 -7z' fill='#fff' stroke='#24292f' stroke-width='1.5'/>", x, y - 7);
    }

    private double x(double ratio) {
        double clamped = Math.max(least, Math.min(most, doublings(ratio)));
        return LEFT + (clamped - least) / (most - least) * (RIGHT - LEFT);
    }

    private static double target(Line line) {
        return lead(line, line.result().target().ratio());
    }

    private static double lead(Line line, double ratio) {
        return line.result().target().isFloor() ? ratio : 1 / ratio;
    }

    private static double doublings(double ratio) {
        return Math.log(ratio) / Math.log(2);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
