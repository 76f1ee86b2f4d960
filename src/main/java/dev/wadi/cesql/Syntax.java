package dev.wadi.cesql;

import dev.wadi.event.Rejection;
import io.cloudevents.sql.generated.CESQLParserLexer;
import io.cloudevents.sql.generated.CESQLParserParser;
import io.cloudevents.sql.generated.CESQLParserParser.ExpressionContext;
import io.cloudevents.sql.impl.parser.CaseChangingCharStream;
import java.util.Arrays;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.LexerNoViableAltException;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.LexerATNSimulator;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.misc.Interval;

/** Text to a parse tree, by the SDK's generated lexer and parser, stopping at the first fault. */
final class Syntax {
    private static final int MAX_NESTING = 64;

    private Syntax() {}

    static ExpressionContext parse(String text) {
        return new FilterParser(new FilterLexer(text)).cesql().expression();
    }

    static Rejection fault(Token at, String problem) {
        return fault(at.getLine(), at.getCharPositionInLine(), problem);
    }

    private static Rejection fault(int line, int offset, String problem) {
        return Rejection.invalid(
                "filter", "The filter is refused at line " + line + ", column " + (offset + 1) + ": " + problem + ".");
    }

    /** ANTLR's own caches are static and never shrink. These go with the parse. */
    private static DFA[] privateCache(ATN atn) {
        DFA[] cache = new DFA[atn.getNumberOfDecisions()];
        Arrays.setAll(cache, decision -> new DFA(atn.getDecisionState(decision), decision));
        return cache;
    }

    private static final class FilterLexer extends CESQLParserLexer {
        private boolean afterOperand;

        FilterLexer(String text) {
            super(new CaseChangingCharStream(CharStreams.fromString(text), true));
            setInterpreter(new LexerATNSimulator(this, _ATN, privateCache(_ATN), new PredictionContextCache()));
        }

        /** The grammar gives a sign to the number behind it, which would make {@code hop-1} a syntax error. */
        @Override
        public Token emit() {
            if (afterOperand && _type == INTEGER_LITERAL && "+-".contains(firstCharacter())) {
                _type = firstCharacter().equals("+") ? PLUS : MINUS;
                _input.seek(_tokenStartCharIndex + 1);
                _hitEOF = false;
                setCharPositionInLine(_tokenStartCharPositionInLine + 1);
            }
            afterOperand = switch (_type) {
                case IDENTIFIER, IDENTIFIER_WITH_NUMBER, INTEGER_LITERAL, TRUE, FALSE, RR_BRACKET -> true;
                default -> _type == SQUOTED_STRING_LITERAL || _type == DQUOTED_STRING_LITERAL;
            };
            return super.emit();
        }

        @Override
        public void notifyListeners(LexerNoViableAltException cause) {
            throw fault(
                    _tokenStartLine,
                    _tokenStartCharPositionInLine,
                    "unexpected " + Rejection.quote(firstCharacter()) + "; text belongs in quotes");
        }

        private String firstCharacter() {
            return _input.getText(Interval.of(_tokenStartCharIndex, _tokenStartCharIndex));
        }
    }

    private static final class FilterParser extends CESQLParserParser {
        // The precedences with which the generated parser enters an operand.
        private static final int IN_BRACKETS = 0;
        private static final int AFTER_LOGICAL = 3;
        private static final int AFTER_UNARY = 10;

        FilterParser(FilterLexer lexer) {
            super(new CommonTokenStream(lexer));
            setInterpreter(new ParserATNSimulator(this, _ATN, privateCache(_ATN), new PredictionContextCache()));
            // The grammar needs no more, and full-context prediction walks the whole stack at each operator.
            getInterpreter().setPredictionMode(PredictionMode.SLL);
        }

        /**
         * The grammar groups AND, OR and XOR from the right, the specification from the left. Entering their operand
         * one precedence higher mends that, and a chain of them no longer deepens the stack.
         */
        @Override
        public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
            super.enterRecursionRule(context, state, rule, precedence == AFTER_LOGICAL ? precedence + 1 : precedence);
            if (nesting() > MAX_NESTING) {
                throw fault(
                        getCurrentToken(),
                        "brackets, NOT and minus signs nest more than " + MAX_NESTING + " deep; flatten it");
            }
        }

        private int nesting() {
            int depth = 0;
            // The first two entries are the parser's sentinel and the whole expression.
            for (int i = 2; i < _precedenceStack.size(); i++) {
                int precedence = _precedenceStack.get(i);
                if (precedence == IN_BRACKETS || precedence >= AFTER_UNARY) {
                    depth++;
                }
            }
            return depth;
        }

        @Override
        public void notifyErrorListeners(Token at, String message, RecognitionException cause) {
            throw fault(
                    at,
                    switch (at.getType()) {
                        case Token.EOF -> "it ends too soon; an operand or a bracket is missing";
                        case SINGLE_QUOTE_SYMB, DOUBLE_QUOTE_SYMB -> "this string has no closing quote";
                        default -> "unexpected " + Rejection.quote(at.getText());
                    });
        }
    }
}
