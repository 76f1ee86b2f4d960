package dev.wadi.cesql;

import dev.wadi.event.Rejection;
import io.cloudevents.sql.generated.CESQLParserLexer;
import io.cloudevents.sql.generated.CESQLParserParser.AtomContext;
import io.cloudevents.sql.generated.CESQLParserParser.AtomExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.BooleanAtomContext;
import io.cloudevents.sql.generated.CESQLParserParser.ExistsExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.ExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.FunctionInvocationExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.InExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.IntegerAtomContext;
import io.cloudevents.sql.generated.CESQLParserParser.LikeExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.StringAtomContext;
import io.cloudevents.sql.generated.CESQLParserParser.StringLiteralContext;
import io.cloudevents.sql.generated.CESQLParserParser.SubExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.UnaryLogicExpressionContext;
import io.cloudevents.sql.generated.CESQLParserParser.UnaryNumericExpressionContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns one parse tree into a {@link Term}, and refuses what is certain to fail or could cost too much. */
final class Translator {
    private static final Pattern ESCAPE = Pattern.compile("\\\\.|''|\"\"");

    private final Cost cost = new Cost();

    /** A chain of operators becomes a loop, so only nesting, which the parser limits, deepens the stack. */
    Term translate(ExpressionContext expression) {
        Deque<ExpressionContext> chain = new ArrayDeque<>();
        ExpressionContext leftmost = expression;
        while (leftmost.getChild(0) instanceof ExpressionContext left) {
            chain.push(leftmost);
            leftmost = left;
        }
        Term first = operand(leftmost);
        if (chain.isEmpty()) {
            return first;
        }
        List<Operator> operators = new ArrayList<>();
        for (ExpressionContext link : chain) {
            operators.add(operator(link, operators.isEmpty() ? first.size() : Cost.SCALAR));
        }
        return new Term(Cost.SCALAR, evaluation -> {
            Object value = first.evaluate(evaluation);
            for (Operator operator : operators) {
                value = operator.apply(value, evaluation);
            }
            return value;
        });
    }

    private Operator operator(ExpressionContext link, long leftSize) {
        Token symbol = link.getChild(TerminalNode.class, 0).getSymbol();
        boolean negated = symbol.getType() == CESQLParserLexer.NOT;
        if (link instanceof LikeExpressionContext like) {
            LikePattern pattern = new LikePattern(unquote(like.stringLiteral()));
            cost.read(symbol, leftSize * pattern.passes());
            return (left, evaluation) -> pattern.matches(left.toString()) != negated;
        }
        if (link instanceof InExpressionContext in) {
            List<Term> set = translateAll(in.setExpression().expression());
            set.forEach(member -> cost.read(symbol, Math.min(leftSize, member.size())));
            return Operator.in(set, negated);
        }
        Term right = translate(link.getRuleContext(ExpressionContext.class, 1));
        cost.read(symbol, Math.min(leftSize, right.size()));
        return Operator.binary(symbol.getType(), right);
    }

    private Term operand(ExpressionContext expression) {
        if (expression instanceof SubExpressionContext brackets) {
            return translate(brackets.expression());
        }
        if (expression instanceof FunctionInvocationExpressionContext call) {
            return new Call(
                            call.getStart(),
                            translateAll(call.functionParameterList().expression()),
                            cost)
                    .resolve();
        }
        if (expression instanceof UnaryLogicExpressionContext not) {
            Term term = translate(not.expression());
            return new Term(Cost.SCALAR, evaluation -> !Evaluation.condition(term.evaluate(evaluation)));
        }
        if (expression instanceof UnaryNumericExpressionContext minus) {
            Term term = translate(minus.expression());
            return new Term(Cost.SCALAR, evaluation -> Evaluation.exact(-(long) term.integer(evaluation)));
        }
        if (expression instanceof ExistsExpressionContext exists) {
            String name = exists.identifier().getText().toLowerCase(Locale.ROOT);
            return new Term(Cost.SCALAR, evaluation -> evaluation.exists(name));
        }
        return atom(((AtomExpressionContext) expression).atom());
    }

    private List<Term> translateAll(List<ExpressionContext> expressions) {
        // A stream would put several more frames on the stack for each level of nesting.
        List<Term> terms = new ArrayList<>();
        for (ExpressionContext expression : expressions) {
            terms.add(translate(expression));
        }
        return terms;
    }

    private static Term atom(AtomContext atom) {
        if (atom instanceof StringAtomContext string) {
            return Term.constant(unquote(string.stringLiteral()));
        }
        String text = atom.getText().toLowerCase(Locale.ROOT);
        if (atom instanceof BooleanAtomContext) {
            return Term.constant(Boolean.valueOf(text));
        }
        if (atom instanceof IntegerAtomContext) {
            Integer number = Evaluation.parseInteger(text);
            if (number == null) {
                throw Syntax.fault(
                        atom.getStart(), Rejection.quote(text) + " does not fit a 32-bit integer; quote it as text");
            }
            return Term.constant(number);
        }
        return new Term(Cost.ATTRIBUTE, evaluation -> evaluation.attribute(text));
    }

    /** Only the string's own quote is unescaped. Other backslashes stay, for LIKE to read. */
    private static String unquote(StringLiteralContext literal) {
        String text = literal.getText();
        String quote = text.substring(0, 1);
        return ESCAPE.matcher(text.substring(1, text.length() - 1))
                .replaceAll(
                        escape -> escape.group().endsWith(quote) ? quote : Matcher.quoteReplacement(escape.group()));
    }
}
