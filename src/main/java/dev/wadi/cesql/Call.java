package dev.wadi.cesql;

import dev.wadi.event.Rejection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.Token;

/** A call of a built-in function, checked by name and number of arguments and charged to the expression's cost. */
record Call(Token name, List<Term> arguments, Cost cost) {
    Term resolve() {
        // A lambda that captured this call would keep its token, and so the lexer, for as long as the filter lives.
        List<Term> terms = arguments;
        return switch (name.getText().toUpperCase(Locale.ROOT)) {
            case "INT" -> scalar((value, run) -> run.integer(value));
            case "BOOL" -> scalar((value, run) -> Evaluation.bool(value));
            case "ABS" -> scalar((value, run) -> Evaluation.exact(Math.abs((long) run.integer(value))));
            case "IS_BOOL" -> scalar((value, run) -> Evaluation.parseBoolean(value.toString()) != null);
            case "IS_INT" -> measure((text, run) -> Evaluation.parseInteger(text) != null);
            case "LENGTH" -> measure((text, run) -> Texts.length(text));
            case "STRING" -> string();
            case "LOWER" -> edit(1, 1, (text, run) -> Texts.map(text, Character::toLowerCase));
            case "UPPER" -> edit(1, 1, (text, run) -> Texts.map(text, Character::toUpperCase));
            case "TRIM" -> edit(1, 1, (text, run) -> text.strip());
            case "LEFT" ->
                edit(2, 2, (text, run) -> Texts.left(text, terms.get(1).integer(run)));
            case "RIGHT" ->
                edit(2, 2, (text, run) -> Texts.right(text, terms.get(1).integer(run)));
            case "SUBSTRING" -> edit(2, 3, substring(terms));
            case "CONCAT" -> join(Term.constant(""), arguments);
            case "CONCAT_WS" -> join(first(1, Integer.MAX_VALUE), arguments.subList(1, arguments.size()));
            default ->
                throw Syntax.fault(
                        name,
                        "there is no function " + Rejection.quote(name.getText())
                                + "; use ABS, BOOL, CONCAT, CONCAT_WS, INT, IS_BOOL, IS_INT, LEFT, LENGTH, LOWER,"
                                + " RIGHT, STRING, SUBSTRING, TRIM or UPPER");
        };
    }

    /** The first argument, once their number is known to be right. */
    private Term first(int fewest, int most) {
        int count = arguments.size();
        if (count < fewest || count > most) {
            String range = fewest == most ? "" : most == Integer.MAX_VALUE ? " or more" : " or " + most;
            throw Syntax.fault(
                    name,
                    name.getText() + " takes " + fewest + range + (most == 1 ? " argument" : " arguments") + ", not "
                            + count);
        }
        return arguments.get(0);
    }

    private Term scalar(BiFunction<Object, Evaluation, Object> function) {
        Term value = first(1, 1);
        return new Term(Cost.SCALAR, run -> function.apply(value.evaluate(run), run));
    }

    private Term string() {
        Term value = first(1, 1);
        return new Term(value.size(), value::string);
    }

    private Term measure(BiFunction<String, Evaluation, Object> function) {
        return new Term(Cost.SCALAR, edit(1, 1, function).code());
    }

    /** A function that reads through its first argument and gives nothing longer. */
    private Term edit(int fewest, int most, BiFunction<String, Evaluation, Object> function) {
        Term text = first(fewest, most);
        cost.read(name, text.size());
        return new Term(text.size(), run -> function.apply(text.string(run), run));
    }

    private static BiFunction<String, Evaluation, Object> substring(List<Term> arguments) {
        return (text, run) -> Texts.substring(
                text,
                arguments.get(1).integer(run),
                arguments.size() == 3 ? arguments.get(2).integer(run) : Integer.MAX_VALUE);
    }

    private Term join(Term delimiter, List<Term> parts) {
        long size = parts.stream().mapToLong(Term::size).sum() + delimiter.size() * Math.max(0, parts.size() - 1);
        cost.join(name, size);
        return new Term(size, run -> {
            StringJoiner joined = new StringJoiner(delimiter.string(run));
            for (Term part : parts) {
                joined.add(part.string(run));
            }
            return joined.toString();
        });
    }
}
