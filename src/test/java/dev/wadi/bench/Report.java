package dev.wadi.bench;

import static dev.wadi.bench.Line.number;

import dev.wadi.bench.Result.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results as two Markdown tables, padded to be read in a terminal too: the ratios, and each side's figures. */
final class Report {
    private Report() {}

    static String markdown(List<Line> lines) {
        List<List<String>> ratios = new ArrayList<>();
        List<List<String>> sides = new ArrayList<>();
        ratios.add(
                List.of("Row", "Size:", "Tenants:", "Wadi:", "Peer:", "Unit", "Ratio:", "Target:", "", "Peer", "Work"));
        sides.add(List.of(
                "Row",
                "Size:",
                "Tenants:",
                "Side",
                "A second:",
                "p50 ms:",
                "p99 ms:",
                "Server µs:",
                "Store µs:",
                "Generator µs:"));
        for (Line line : lines) {
            Result result = line.result();
            if (line.isVoid()) {
                ratios.add(cells(line, "", "", "", "", "", line.verdict(), "", line.fault()));
                continue;
            }
            ratios.add(cells(
                    line,
                    number(result.wadi().value()),
                    number(result.peer().value()),
                    result.unit(),
                    line.ratio(),
                    line.target(),
                    line.verdict(),
                    result.peer().name(),
                    result.what()));
            Stream.of(result.wadi(), result.peer())
                    .filter(side -> !Double.isNaN(side.figures().rate()))
                    .map(side -> figures(line, side))
                    .forEach(sides::add);
        }
        return table(ratios) + (sides.size() > 1 ? "\n" + table(sides) : "");
    }

    private static List<String> figures(Line line, Side side) {
        Figures figures = side.figures();
        return cells(
                line,
                side.name(),
                number(figures.rate()),
                number(figures.p50()),
                number(figures.p99()),
                number(figures.serverCpu()),
                number(figures.storeCpu()),
                number(figures.generatorCpu()));
    }

    private static List<String> cells(Line line, String... rest) {
        return Stream.concat(Stream.of(line.name(), line.size(), line.tenants()), Stream.of(rest))
                .map(cell -> cell.replaceAll("[|\\s]+", " "))
                .toList();
    }

    /** A heading that ends in a colon has its column set to the right. */
    private static String table(List<List<String>> rows) {
        List<String> headings = rows.get(0);
        List<List<String>> padded = new ArrayList<>();
        IntStream.rangeClosed(0, rows.size()).forEach(i -> padded.add(new ArrayList<>()));
        for (int column = 0; column < headings.size(); column++) {
            int at = column;
            boolean right = headings.get(at).endsWith(":");
            int longest =
                    rows.stream().mapToInt(row -> row.get(at).length()).max().orElseThrow();
            int width = at == headings.size() - 1 && !right ? 4 : Math.max(3, longest);
            String format = "%" + (right ? "" : "-") + width + "s";
            padded.get(0).add(format.formatted(headings.get(at).replace(":", "")));
            padded.get(1).add("-".repeat(width - 1) + (right ? ":" : "-"));
            for (int row = 1; row < rows.size(); row++) {
                padded.get(row + 1).add(format.formatted(rows.get(row).get(at)));
            }
        }
        return padded.stream()
                .map(row -> "| " + String.join(" | ", row) + " |\n")
                .collect(Collectors.joining());
    }
}
